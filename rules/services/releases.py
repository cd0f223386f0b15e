"""Publishing releases and reading them back."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.http import Http404
from django.utils import timezone

from corpus.models import Corpus
from corpus.services.corpora import lock_corpus
from rules.engine.assembly import Score, held_out
from rules.engine.ruleset import RuleSet
from rules.models.releases import Release
from rules.services.rulesets import APPLIED, Built, build_words, to_document
from rules.services.seen_dev import words_that_saw_dev
from wsdreview.accounts.models import User
from wsdreview.errors import InputError
lazy from rules.engine.disambiguation import Answer, Disambiguator
lazy from rules.engine.document import from_document

MAX_NOTE = 500
#: What one request may have disambiguated. The tagger takes a few seconds over this much.
MAX_TEXTS = 1_000
MAX_CHARACTERS = 100_000


def publish(*, corpus: Corpus, user: User | None, status: str = "accepted", note: str = "") -> Release:
    """Freeze the corpus's rules of that status as its next release, with their weights fitted afresh."""
    if len(note) > MAX_NOTE:
        raise InputError(f"A release's note has at most {MAX_NOTE} characters.")
    summary: list[dict[str, Any]] = []
    saw_dev = words_that_saw_dev(corpus.pk, corpus.rules.filter(status__in=APPLIED[status]))
    document = to_document(corpus, status, _summarised(build_words(corpus, status), summary, saw_dev))
    if not document["rules"]:
        raise InputError(_nothing_to_publish(corpus))
    with transaction.atomic():
        # The lock hands out numbers one at a time.
        lock_corpus(corpus.pk)
        number, now = (corpus.releases.aggregate(last=Max("number"))["last"] or 0) + 1, timezone.now()
        stamp = {"release": number, "created": now.isoformat(timespec="seconds"), "note": note}
        text = json.dumps(document | stamp, ensure_ascii=False, separators=(",", ":"))
        return corpus.releases.create(
            number=number,
            status=status,
            note=note,
            publisher=user,
            created=now,
            rule_count=len(document["rules"]),
            word_count=len(summary),
            summary=summary,
            digest=hashlib.sha256(text.encode()).hexdigest(),
            document=text,
        )


def _nothing_to_publish(corpus: Corpus) -> str:
    if corpus.rules.visible().filter(status__in=APPLIED["selected"]).exists():
        return f"{corpus} has no accepted rule yet. Review some, or publish the selected rules (--status selected)."
    return f"{corpus} has no rule to publish. Induce some first."


def _summarised(words: Iterable[Built], summary: list[dict[str, Any]], saw_dev: set[int]) -> Iterator[Built]:
    """Scores each word as it passes, so that only one word's table is held at a time."""
    for built in words:
        rule_set, table = built.rule_set, built.table
        split, rows = held_out(table)
        decisive = sum(rule.weight is None for rule in rule_set.rules)
        score = Score.of(rule_set.decide(table.columns, rows), table, rows)
        baseline = (rows & table.senses.having(rule_set.most_frequent)).bit_count()
        sizes = {"decisive": decisive, "evidence": len(rule_set.rules) - decisive}
        measured = {"split": split, "saw_dev": split == "dev" and built.word.pk in saw_dev}
        summary.append({"word": rule_set.name, **sizes, **measured, **score._asdict(), "baseline": baseline})
        yield built


def find_release(corpus: Corpus, number: int | str) -> Release | None:
    """A release by its number or as "latest"."""
    if number == "latest":
        return corpus.releases.brief().first()
    return corpus.releases.brief().filter(number=number).first() if re.fullmatch("[0-9]{1,9}", str(number)) else None


def get_release(corpus: Corpus, number: int | str) -> Release:
    if release := find_release(corpus, number):
        return release
    raise Http404(f"{corpus} has no release yet." if number == "latest" else f"{corpus} has no such release.")


def apply_release(release: Release, texts: str | Sequence[str]) -> tuple[list[Answer], list[str]]:
    """The answers for one request's texts, or the lines of one text, and notices about how they were read."""
    lines = re.split(r"\r\n?|\n", texts.removesuffix("\n")) if isinstance(texts, str) else texts
    if len(lines) > MAX_TEXTS or sum(map(len, lines)) > MAX_CHARACTERS:
        raise InputError(
            f"Send at most {MAX_TEXTS:,} lines and {MAX_CHARACTERS:,} characters at a time. "
            "For more, download the release and use the disambiguate command."
        )
    disambiguator = _disambiguator(release.pk, release.digest)
    notices = disambiguator.notices
    return list(disambiguator.disambiguate(lines, notices.append)), notices


def rule_set_of(release: Release) -> RuleSet:
    return _rule_set(release.pk, release.digest)


@lru_cache(8)
def _disambiguator(release_id: int, digest: str) -> Disambiguator:
    return Disambiguator(_rule_set(release_id, digest))


@lru_cache(8)
def _rule_set(release_id: int, digest: str) -> RuleSet:
    return from_document(json.loads(Release.objects.get(pk=release_id, digest=digest).document))
