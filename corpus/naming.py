"""Finds a corpus, its words and their senses by the names that a user gave."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from corpus.models import Change, Corpus, Sense, Word
from corpus.tokens import fold
from wsdreview.errors import InputError


def corpus_named(name: str) -> Corpus:
    """For commands, which run with the site's own rights."""
    if corpus := Corpus.objects.filter(name=name).first():
        return corpus
    names = ", ".join(Corpus.objects.values_list("name", flat=True)[:10])
    raise InputError(f"There is no corpus “{name[:80]}”. " + (f"There are: {names}." if names else "Import one first."))


def named_words(corpus: Corpus, names: Sequence[str]) -> list[Word]:
    """The words with these names, or with these lemmas in any part of speech. With no names, every word."""
    words = corpus.words.visible().order_by("name")
    wanted = {fold(name.strip()): name for name in names}
    if not wanted:
        return list(words)
    # Compared here, since SQLite folds the case of ASCII letters only.
    ids, seen = [], set[str]()
    for pk, name, lemma in words.values_list("pk", "name", "lemma"):
        if spellings := wanted.keys() & (fold(name), fold(lemma)):
            ids.append(pk)
            seen |= spellings
    if missing := wanted.keys() - seen:
        name = wanted[min(missing)][:60]
        raise InputError(f"{corpus.name} has no word “{name}”. Give lemmas or names with commas between: come,get.v")
    return list(map(words.in_bulk(ids).__getitem__, ids))


def former_labels(word_ids: Iterable[int]) -> dict[int, dict[str, Sense]]:
    """For each word's id, its renamed senses by the labels that they had, which files made earlier still use.

    A label that a sense has now is left out, and so is a renaming that was undone.
    """
    renamings = Change.objects.filter(word__in=word_ids, before__has_key="label", undoes=None, undone_by=None)
    former: dict[int, dict[str, Sense]] = defaultdict(dict)
    for change in renamings.select_related("sense").order_by("pk"):
        assert change.sense is not None
        former[change.word_id][change.before["label"]] = change.sense
    for word_id, label in Sense.objects.filter(word__in=list(former)).values_list("word", "label"):
        former[word_id].pop(label, None)
    return former
