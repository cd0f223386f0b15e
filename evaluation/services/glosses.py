"""Adds glosses to senses. A gloss is kept as one of its sense's translations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import transaction
from django.urls import reverse

from corpus.columns import current_senses
from corpus.formats.records import lexeme
from corpus.models import Corpus, Sense, Word
from corpus.services.changes import lock
from corpus.services.tags import MAX_LABEL, MAX_LABELS, describe_sense
from corpus.tokens import fold
from evaluation.mt.dictionaries import Entry, read_glosses
from evaluation.mt.glossary import Glossary, glosses_of
from evaluation.scoring.answers import MAX_PROBLEMS
from evaluation.services.files import Commit, Delivery
from evaluation.services.inventory import Inventory
from evaluation.services.questions import one_line
from wsdreview.accounts.models import User
from wsdreview.errors import InputError, Problem

_LISTED = 1000
_GLOSS = re.compile(rf"[^\x00-\x1f\x7f-\x9f]{{1,{MAX_LABEL}}}")


@transaction.atomic
def add_glosses(*, sense: Sense, glosses: Iterable[str], actor: User | None) -> int:
    """Returns how many were new. Evaluations of translations follow at once."""
    lock(sense)
    known = {fold(gloss) for gloss in [sense.label.replace("_", " "), *sense.translations]}
    given = {fold(gloss): gloss for gloss in map(one_line, glosses) if gloss}
    new = [gloss for folded, gloss in given.items() if folded not in known]
    # Exports select the first translation, so a label that is one must stay ahead of its synonyms.
    own = [sense.label] if new and glosses_of(sense.label, "", ()) else []
    translations = [*(sense.translations or own), *new]
    if len(translations) > MAX_LABELS or not all(map(_GLOSS.fullmatch, new)):
        raise InputError(
            f"{sense.word} “{sense}” can have at most {MAX_LABELS} glosses, of {MAX_LABEL} printable characters."
        )
    if actor:
        describe_sense(sense=sense, actor=actor, translations=translations)
    else:
        # A sense's history names users, and a command has none.
        sense.translations = translations
        sense.save(update_fields=["translations"])
    return len(new)


def _entries_by_word(corpus: Corpus, entries: Iterable[Entry]) -> dict[Word, list[Entry]]:
    words = defaultdict(list)
    for word in corpus.words.visible().prefetch_related("senses"):
        words[lexeme(word.name).lemma].append(word)
    found = defaultdict(list)
    for entry in entries:
        wanted = lexeme(entry.word)
        for word in words.get(wanted.lemma, ()):
            if lexeme(word.name).matches(wanted):
                found[word].append(entry)
    return found


def _placed(word: Word, entries: Sequence[Entry], language: str) -> Iterator[tuple[Entry, Sense | None]]:
    """A dictionary's synonyms go to the one sense whose own glosses share words with them."""
    inventory, senses = Inventory.of(word), current_senses(word)
    glossary = Glossary(inventory.glosses, language)
    for entry in entries:
        labels = {entry.sense}
        if not entry.sense:
            labels = set().union(*map(glossary.whole, entry.glosses)) or glossary.partly(" ".join(entry.glosses))
        yield entry, senses.get(inventory.find(labels.pop()) or 0) if len(labels) == 1 else None


def import_glosses(delivery: Delivery) -> Commit:
    corpus, file = delivery.corpus, delivery.file
    if not (by_word := _entries_by_word(corpus, read_glosses(file))):
        raise InputError(f"{file.name} has no gloss for any word of {corpus.name}.")
    wanted: dict[Sense, list[str]] = defaultdict(list)
    placed, left = set(), []
    for word, entries in by_word.items():
        for entry, sense in _placed(word, entries, delivery.language or "en"):
            if sense:
                wanted[sense] += entry.glosses
                placed.add(entry.line)
            else:
                left.append((word, entry))
    # A row for "look" is meant for whichever of look.n and look.v has its sense.
    left = [(word, entry) for word, entry in left if not entry.sense or entry.line not in placed]
    unknown = [Problem(file.name, e.line, f"{word} has no sense “{e.sense[:80]}”") for word, e in left if e.sense]
    if unknown:
        raise InputError(f"{file.name} names senses that {corpus.name} does not have.", unknown[:MAX_PROBLEMS])

    def commit() -> dict[str, Any]:
        senses = sorted(wanted, key=lambda sense: sense.word_id)
        added = sum(add_glosses(sense=sense, glosses=wanted[sense], actor=delivery.user) for sense in senses)
        rest = f" {len(left):,} entries fit no single sense and were left out." if left else ""
        return {
            "summary": f"Added {added:,} glosses.{rest}",
            "url": reverse("evaluations", args=[corpus.name]),
            "added": added,
            "unplaced": [{"word": word.name, "glosses": entry.glosses} for word, entry in left[:_LISTED]],
        }

    return commit
