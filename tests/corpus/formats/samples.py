"""A small file in each format."""

import io
import tarfile
import zipfile

import openpyxl

CSV = """sentence,word,sense,translation
"Come back, please.",come.v,voltar,"Volte, por favor."
She came here.,come.v,vir,Ela veio cá.
Look at that <head>look</head>.,look.n,olhar,Olha aquele olhar.
"""

SENSEVAL = """<lexelt item="art.n">
<instance id="art.1">
<answer instance="art.1" senseid="craft"/>
<context>It rained. The <head>art</head> of baking is old. We ate bread.</context>
</instance>
</lexelt>
"""

SEMCOR = """<contextfile concordance="brown">
<context filename="br-x01" paras="yes">
<p pnum="1"><s snum="1">
<wf cmd="ignore" pos="DT">The</wf>
<wf cmd="done" pos="NN" lemma="goat" wnsn="0" lexsn="1:05:00::">goats</wf>
<wf cmd="done" pos="VB" lemma="come_back" wnsn="1;2" lexsn="2:38:00::;2:30:00::">came_back</wf>
<wf cmd="ignore" pos="IN">with</wf>
<wf cmd="ignore" pos="PRP">them</wf>
<punc>.</punc>
</s></p>
</context>
</contextfile>
"""

ALL_WORDS = """<corpus lang="en"><text id="d000">
<sentence id="d000.s000">
<wf lemma="goat" pos="NOUN">Goats</wf>
<instance id="d000.s000.t000" lemma="give_up" pos="VERB">gave up</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d000.s001"><instance id="d000.s001.t000" lemma="hill" pos="NOUN">Hills</instance></sentence>
</text></corpus>
"""
ALL_WORDS_KEY = "d000.s000.t000 give_up%2:41:00:: give_up%2:42:00::\nd000.s001.t000 hill%1:17:00::\n"

CONLLU = """# text = Ela veio do mar.
1	Ela	ela	PRON	_	_	2	nsubj	_	_
2	veio	vir	VERB	_	_	0	root	_	Sense=come
2.1	e	e	CCONJ	_	_	_	_	_	_
3-4	do	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	5	case	_	_
4	o	o	DET	_	_	5	det	_	_
5	mar	mar	NOUN	_	_	2	obl	_	Sense=sea|SpaceAfter=No
6	.	.	PUNCT	_	_	2	punct	_	_

"""

JSONL = (
    '{"word": "come.v", "sense": "vir", "text": "She came here."}\n'
    '{"word": "come.v", "senses": ["voltar"], "tokens": ["Come", "back"], "tags": ["VB", "RB"], "target": 0, '
    '"heads": [-1, 0], "relations": ["ROOT", "advmod"], "id": "b", "split": "dev", "confidence": 0.5}\n'
)


def workbook(*sheets, formats=None, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cell, number_format in (formats or {}).items():
        sheet[cell].number_format = number_format
    for cells in merged:
        sheet.merge_cells(cells)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(files):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(text.encode())
            archive.addfile(info, io.BytesIO(text.encode()))
    return file.getvalue()


def marked(passage):
    """The sentence with its first target in brackets."""
    target, tokens = passage.targets[0], passage.tokens
    if target.span:
        start, end = target.span
        return f"{tokens.text[:start]}[{tokens.text[start:end]}]{tokens.text[end:]}"
    return " ".join(f"[{form}]" if at == target.position else form for at, form in enumerate(tokens.forms))
