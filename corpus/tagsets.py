"""Word classes of the tags in each supported tagset."""

from enum import StrEnum


class WordClass(StrEnum):
    NOUN = "noun"
    VERB = "verb"
    ADJECTIVE = "adjective"
    ADVERB = "adverb"
    PREPOSITION = "preposition"
    PARTICLE = "particle"


def _classes(**tags: str) -> dict[str, WordClass]:
    return {tag: WordClass(name) for name, listed in tags.items() for tag in listed.split()}


# Tagset, then lower-case tag. A tag that is absent (a determiner, punctuation) has no class that features ask for.
WORD_CLASSES: dict[str, dict[str, WordClass]] = {
    "penn": _classes(
        noun="nn nns nnp nnps np nps",
        verb="vb vbd vbg vbn vbp vbz",
        adjective="jj jjr jjs",
        adverb="rb rbr rbs",
        preposition="in",
        particle="rp to",
    ),
    "ud": _classes(noun="noun propn", verb="verb aux", adjective="adj", adverb="adv", preposition="adp"),
    "pku": _classes(
        noun="n ng nr ns nt nx nz vn an s t tg j",
        verb="v vg vd",
        adjective="a ag b z",
        adverb="d dg ad",
        preposition="p",
        particle="u",
    ),
    # The Penn Chinese Treebank's tags, which spaCy's Chinese models give.
    "ctb": _classes(
        noun="nn nr nt", verb="vv vc ve", adjective="va jj", adverb="ad", preposition="p ba lb sb", particle="as msp"
    ),
}
