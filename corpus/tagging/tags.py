"""Recognises a file's tagset, and converts tags so that a corpus has only one."""

from collections.abc import Iterable

#: A reader's tag for a token that the reader itself split off. The tagger replaces it; "" would stay unknown.
ASK = "<ask>"

# Each tagset's tags under their Universal Dependencies tag. The first of each stands for the UD tag in that tagset.
_BY_UD = {
    "penn": "NOUN NN NNS|PROPN NNP NNPS NP NPS|VERB VB VBD VBG VBN VBP VBZ|AUX MD|ADJ JJ JJR JJS AFX|ADV RB RBR RBS WRB"
    "|ADP IN RP|SCONJ IN|PART TO POS|PRON PRP PRP$ WP WP$ EX|DET DT PDT WDT|CCONJ CC|NUM CD|INTJ UH|SYM SYM $ #"
    "|PUNCT . , : `` '' \" ( ) -LRB- -RRB- HYPH NFP|X FW LS ADD GW XX",
    "pku": "NOUN n Ng vn an s t Tg j f q|PROPN nr ns nt nx nz|VERB v Vg vd i l|AUX v|ADJ a Ag b z|ADV d Dg ad|ADP p"
    "|PART u y h k|PRON r|DET r|CCONJ c|SCONJ c|NUM m|INTJ e o|PUNCT w|SYM w|X x g",
    "ctb": "NOUN NN NT M|PROPN NR|VERB VV VC VE|AUX VV|ADJ JJ VA|ADV AD|ADP P LC BA LB SB|PRON PN|DET DT|CCONJ CC"
    "|PART DEG DEC DER DEV AS MSP SP ETC|SCONJ CS|NUM CD OD|INTJ IJ ON|PUNCT PU|SYM PU|X FW URL",
}
_GROUPS = {tagset: [group.split() for group in groups.split("|")] for tagset, groups in _BY_UD.items()}
_FROM_UD = {tagset: {ud: first for ud, first, *_ in groups} for tagset, groups in _GROUPS.items()}
_FROM_UD["ud"] = {ud: ud for ud in _FROM_UD["penn"]}
_TO_UD = {
    tagset: {tag.lower(): ud for ud, *tags in reversed(groups) for tag in tags} for tagset, groups in _GROUPS.items()
}
_TO_UD["ud"] = {ud.lower(): ud for ud in _FROM_UD["ud"]}
# Distinctions that both Chinese tagsets make and UD does not.
_DIRECT = {
    ("ctb", "pku"): {"nt": "t", "m": "q", "lc": "f", "sp": "y", "jj": "b"},
    ("pku", "ctb"): {"t": "NT", "q": "M", "f": "LC", "y": "SP", "a": "VA"},
}

TAGSETS = tuple(_TO_UD)
#: The tagset of a corpus whose files have tags of their own kind. No model can give them.
OTHER = "other"


def guess_tagset(tags: Iterable[str]) -> str:
    """The tagset that most of the tags belong to, `OTHER` if there is none, or "" without tags."""
    seen = [tag.lower() for tag in tags if tag and tag != ASK]
    if not seen:
        return ""
    known = {tagset: sum(tag in _TO_UD[tagset] for tag in seen) for tagset in TAGSETS}
    best = max(known, key=known.__getitem__)
    return best if known[best] >= 0.75 * len(seen) else OTHER


def convert(tags: list[str], source: str, target: str) -> list[str]:
    """The nearest tags of the target tagset, with "" where there is none."""
    if source == target:
        return tags
    to_ud, from_ud, direct = _TO_UD.get(source, {}), _FROM_UD.get(target, {}), _DIRECT.get((source, target), {})
    return [direct.get(tag) or from_ud.get(to_ud.get(tag, ""), "") for tag in map(str.lower, tags)]
