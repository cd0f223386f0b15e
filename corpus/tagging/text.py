"""What can be told of a text without a model: its sentences, rough words and their dictionary lemmas."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import pairwise

lazy import simplemma

from corpus.tagging.languages import UNSPACED
from corpus.tokens import Span, fold

WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])*")
_BREAK = re.compile(r"(?<![.!?…])[.!?…]++(?:[\"'”’»)\]]| [”’»)\]]| '')*+\s+|[。！？]++[”’」』）]*+\s*|\n\s*\n")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[^\W\d_]|Mrs?|Ms|Dra?|Sra?|Jr|St|Prof|Gen|Gov|Sen|Rep|Rev|Lt|Col|Capt|Sgt|Mt|Nos?|[Ff]igs?|[Vv]ol|vs|cf|pp"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec))$"
)
_PRONOUN = "me|te|se|nos|vos|lhes?|[ln]?[oa]s?"
#: Where a verb ends and its pronouns begin, in the languages whose tokenizer leaves them joined: dá-me, dá-lo-ei.
CLITICS = {"pt": re.compile(rf"(?<=\w)(?:-(?:{_PRONOUN})){{1,2}}(?:-(?:ei|ás?|emos|ão|ias?|íamos|iam))?(?![\w-])")}
# simplemma gives a dialect's "gan".
_CORRECTIONS = {("en", "gone"): "go"}


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence starts and ends, without the white space around it."""
    starts = [0]
    for stop in _BREAK.finditer(text):
        following = text[stop.end() : stop.end() + 1]
        continues = stop[0][0] in ".!?…" and (following.islower() or following in ",;:")
        abbreviated = stop[0].rstrip() == "." and _ABBREVIATION.search(text, max(stop.start() - 5, 0), stop.start())
        if not continues and not abbreviated:
            starts.append(stop.end())
    return list(_trimmed(text, [*starts, len(text)]))


def _trimmed(text: str, bounds: list[int]) -> Iterator[Span]:
    for start, end in pairwise(bounds):
        piece = text[start:end]
        if piece.strip():
            yield end - len(piece.lstrip()), start + len(piece.rstrip())


@cache
def lemmatizer(language: str) -> Callable[[str], str]:
    """A form's folded dictionary lemma. In a language that simplemma lacks, each form is its own lemma."""
    if language in UNSPACED:
        return fold
    try:
        simplemma.lemmatize("a", language)
    except ValueError:
        return fold

    @lru_cache(maxsize=200_000)
    def lemma(form: str) -> str:
        if language == "tr":
            form = form.replace("I", "ı").replace("İ", "i")
        found = fold(simplemma.lemmatize(form, language)) if form.strip() else form
        return _CORRECTIONS.get((language, form.lower()), found)

    return lemma
