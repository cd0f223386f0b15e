import csv
import io
import unicodedata

import pytest

from corpus.formats.rows import csv_lines, read_rows
from corpus.formats.sources import Source
from tests.corpus.formats.samples import CSV, marked, workbook

ROWS = list(csv.reader(io.StringIO(CSV)))
CLEAN = [
    ("[Come] back, please.", "come.v", ["voltar"], "Volte, por favor."),
    ("She [came] here.", "come.v", ["vir"], "Ela veio cá."),
    ("Look at that [look].", "look.n", ["olhar"], "Olha aquele olhar."),
]


def rows_of(reading):
    assert reading.faults == []
    return [(marked(p), p.targets[0].word.name, p.targets[0].senses, p.translation) for p in reading.found]


def joined(delimiter):
    return "".join(delimiter.join(row) + "\n" for row in ROWS)


SAVED = {
    "clean": CSV,
    "semicolons": joined(";"),
    "tabs": joined("\t"),
    "title": "My verbs, 2nd try\n\n" + CSV,
    "headings": CSV.replace("sentence,word", "Sentence , WORD"),
    "blank rows": CSV.replace("\n", "\n,,,\n\n"),
    "bom and crlf": "\ufeff" + CSV.replace("\n", "\r\n"),
    "header twice": CSV.replace("She came", CSV.splitlines()[0] + "\nShe came"),
    "capital word": CSV.replace("come.v,vir", "Come.V,vir"),
    "decomposed": unicodedata.normalize("NFD", CSV),
    "utf-16": joined("\t").encode("utf-16"),
    "xlsx": workbook([["Notes"]], [["My verbs"], [], *ROWS]),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, how):
    assert rows_of(read({"verbs": SAVED[how]})) == CLEAN


def test_windows_1252_portuguese(read):
    translation = "Ela não voltará amanhã à estação, porque a reunião é às três."
    reading = read({"a.csv": f"sentence;word;sense;translation\nCome back.;come;não;{translation}".encode("cp1252")})
    assert rows_of(reading) == [("[Come] back.", "come", ["não"], translation)]


def test_a_given_encoding_is_obeyed(read):
    assert read({"a.csv": "sentence,word,sense\nGo.,go,é".encode("mac-roman")}, encoding="mac-roman").targets[
        0
    ].senses == ["é"]
    assert read({"b.csv": CSV.encode("cp1252")}, encoding="utf-8").faults[0][0] == 3


def test_values_that_look_like_something_else_stay_text(read):
    values = ["null", "NA", "n/a", "TRUE", "007", "1.10", "?"]
    reading = read({"a.csv": "sentence,word,sense\n" + "".join(f"Go {value},go,{value}\n" for value in values)})
    assert [(row[0], row[2]) for row in rows_of(reading)] == [(f"[Go] {value}", [value]) for value in values]


def test_a_workbooks_numbers_read_as_they_are_shown(read):
    rows = [["sentence", "word", "sense"], *(["Go.", "go", value] for value in (7, 1.1, True, 2.0))]
    reading = read({"a.xlsx": workbook(rows, formats={"C2": "000", "C3": "0.00"})})
    assert [target.senses for target in reading.targets] == [["007"], ["1.10"], ["TRUE"], ["2"]]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("They come and come.,come,vir", "occurs twice in the sentence. Mark the target as <head>come</head>"),
        ("They left.,come,vir", "does not occur in the sentence. Mark the target as <head>…</head>"),
        ("They <head>come.,come,vir", "mark exactly one target"),
        ("Come, please.,come,vir,x", "more cells than the header"),
        (",come,vir", "the sentence is empty"),
        ("Come.,come", "ends before its sense"),
        ('"Come.,come,vir', "quotation mark is not closed"),
    ],
)
def test_a_bad_row_is_named_by_line(read, row, reason):
    assert [(line, reason in text) for line, text in read({"a.csv": CSV + row}).faults] == [(5, True)]


@pytest.mark.parametrize(
    ("sentence", "word", "found"),
    [
        ("It took place today.", "take place", "It [took place] today."),
        ("She has gone home.", "go.v", "She has [gone] home."),
        ("He is writing home.", "write.v", "He is [writing] home."),
        ("They left early.", "leave.v", "They [left] early."),
        ("我们学习中医理论。", "中医", "我们学习[中医]理论。"),
        ("I like C++ a lot.", "c++", "I like [C++] a lot."),
        ("The <HEAD> art </HEAD>  part", "art", "The [art] part"),
    ],
)
def test_the_target_is_found(read, sentence, word, found):
    assert marked(read({"a.csv": f"sentence,word,sense\n{sentence},{word},x"}).found[0]) == found


def test_the_model_finds_what_the_dictionary_cannot(read, english, monkeypatch):
    monkeypatch.setenv("WSDREVIEW_MODELS", f"en={english}")
    assert marked(read({"a.csv": "sentence,word,sense\nIt's late.,be.v,x"}).found[0]) == "It['s] late."


def test_near_twins_among_senses_and_words_are_pointed_out(read):
    notes = read({"a.csv": CSV + "Come on.,come.v,Vir\nCome in.,come,entrar"}).notes
    assert notes[1:] == [
        "These count as different senses: “vir” and “Vir” (come.v). "
        "If they are one, correct the file, or use Merge senses on the word's page afterwards.",
        "come and come.v count as different words. Name them alike if they are one.",
    ]


def test_rows_after_an_unclosed_quotation_mark_are_still_read(read):
    reading = read(
        {"a.csv": CSV.replace("\n", '\n"Come.,come,vir\nSit.,come,vir\n', 1) + '"Come\non.",come,vir\nGo.,come,x'}
    )
    assert ([line for line, _ in reading.faults], [passage.line for passage in reading.found]) == (
        [2, 3, 9],
        [4, 5, 6, 7],
    )


def test_columns_can_be_mapped(read):
    text = CSV.replace("sentence,word,sense", "Frase,Palavra,Sentido")
    refused = read({"a.csv": text})
    assert "no column is named sentence or word or sense" in refused.fatal[0].reason
    assert refused.files[0].hints.headings == ["Frase", "Palavra", "Sentido", "translation"]
    assert rows_of(read({"a.csv": text}, columns={"sentence": "frase", "word": "2", "sense": "Sentido"})) == CLEAN


def test_numbered_columns_need_no_header(read):
    columns = {"sentence": "1", "word": "2", "sense": "3", "translation": "4"}
    assert rows_of(read({"a.csv": CSV.partition("\n")[2]}, columns=columns)) == CLEAN


def test_quotation_marks_in_a_tab_separated_corpus_are_text():
    rows = read_rows(Source.of("a.tsv", b'"Go\tVai\nhome," I said.\tcasa"\n'))
    assert [row.cells for row in rows] == [['"Go', "Vai"], ['home," I said.', 'casa"']]


def test_a_spreadsheets_quoted_cell_may_hold_a_tab():
    rows = read_rows(Source.of("a.tsv", b'Go.\tVai.\n"Go\thome."\t"Vai ""logo""."\nStay.\tFica.\n'))
    assert [row.cells for row in rows] == [["Go.", "Vai."], ["Go\thome.", 'Vai "logo".'], ["Stay.", "Fica."]]


def test_a_quotation_may_open_in_one_cell_and_close_in_the_next():
    rows = read_rows(Source.of("a.tsv", b'Go.\tVai.\n"Go home.\tVai para casa."\nStay.\tFica.\n'))
    assert [row.cells for row in rows][1] == ['"Go home.', 'Vai para casa."']


def test_a_problem_in_a_workbook_names_its_sheet(read):
    header = ["sentence", "word", "sense"]
    reading = read({"a.xlsx": workbook([header, ["Go.", "go", "ir"]], [header, ["Stay.", "go", "ir"]])})
    ((line, reason),) = reading.faults
    assert line == 2
    assert reason.endswith("(sheet Sheet1)")


def test_formulas_stay_text_and_survive_a_round_trip():
    cells = ["=1+1", "+x", "-x", "@x", "'=x", "'tis"]
    text = "".join(csv_lines([[*cells, -1.5]]))
    assert text == "'=1+1,'+x,'-x,'@x,''=x,'tis,-1.5\r\n"
    assert next(read_rows(Source.of("a.csv", text.encode()))).cells == [*cells, "-1.5"]


def test_sheets_columns_and_senses_that_are_left_out_are_named(read):
    good = [["sentence", "word", "sense", "Set"], ["Go.", "go", "ir", "test"], ["Go on.", "go", "", "test"]]
    reading = read({"a.xlsx": workbook(good, [["sentence", "word", "sence"], ["Go.", "go", "ir"]])}, language="en")
    assert reading.notes == [
        "These columns of a.xlsx are not used: Set.",
        "Sheet Sheet1 of a.xlsx is not read: no column is named sense.",
        "There is no sense for 1 instance, which learning passes over.",
    ]


def test_a_cell_merged_over_rows_counts_for_each(read):
    rows = [["Verbs"], ["sentence", "word", "sense"], ["Go.", "go", "ir"], ["Go on."], [], ["Go up.", None, "subir"]]
    reading = read({"a.xlsx": workbook([*rows, ["Go by.", "go"]], merged=["A1:C1", "B3:B6", "C3:C5"])})
    assert reading.faults == []
    assert [target.senses for target in reading.targets] == [["ir"], ["ir"], ["subir"], []]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word,sense,sentence,\ncome.v,vir,He came, too\n", "more cells than the header"),
        ("sentence,word,sense\nHe came.,come.v,#N/A\n", "the sense is #N/A"),
    ],
)
def test_a_cut_sentence_and_a_failed_formula_are_refused(read, text, cause):
    ((line, reason),) = read({"a.csv": text}).faults
    assert line == 2
    assert cause in reason
