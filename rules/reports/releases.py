"""The difference between two releases."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from django.http import QueryDict

from corpus.models import Corpus
from rules.engine.differences import CHANGES, Difference, Listing, differences
from rules.models.releases import Release
from rules.reports.base import Items, Report
from rules.reports.charts import Bar, BarChart
from rules.reports.study import WORD
from rules.reports.tables import Heading, Row
from wsdreview.errors import InputError

MOST_BARS = 15
RENAMED = "sense renamed"
_KINDS = (*CHANGES, RENAMED)
_RULES_KEY = ',"rules":'


class _Released(NamedTuple):
    word: str
    text: str
    sense: str
    weight: float | None


class Changes(Report):
    key = "releases"
    title = "Release changes"
    description = "The rules that one release adds, removes, moves, labels or weighs differently from another."
    empty = ("There is no difference to show. It takes two releases whose rules differ.", "Go to releases", "releases")
    choices = ("old", "new", "word")
    page_size = 50
    headings = [
        WORD,
        Heading("change", "Change", "text"),
        Heading("rule", "Rule", "code"),
        Heading("before", "Before", "text"),
        Heading("after", "After", "text"),
    ]

    def __init__(self, corpus: Corpus, query: QueryDict) -> None:
        super().__init__(corpus, query)
        self._releases = {number: key for number, *key in corpus.releases.values_list("number", "pk", "digest")}
        old, new = self.chosen["old"], self.chosen["new"]
        if missing := {old, new} - {None, *self._releases}:
            raise InputError(f"{corpus.name} has no release {min(missing)}.")
        new = new or max(self._releases, default=None)
        old = old or max((number for number in self._releases if number < (new or 0)), default=None)
        self.chosen.update(old=old, new=new)
        self.note = f"From release {old} to release {new}." if old else ""

    @cached_property
    def _differences(self) -> Sequence[Difference]:
        if not self.chosen["old"]:
            return []
        found = _between(*self._releases[self.chosen["old"]], *self._releases[self.chosen["new"]])
        if not self.chosen["word"]:
            return found
        names = {self.chosen["word"], *self.words.values_list("name", flat=True)}
        return [difference for difference in found if difference.word in names]

    def items(self) -> Items:
        return self._differences

    def rows(self, items: Sequence[Difference]) -> list[Row]:
        return list(items)

    def chart(self, items: Sequence[Difference], rows: list[Row]) -> BarChart:
        counts = Counter(difference[:2] for difference in self._differences)
        words = Counter(difference.word for difference in self._differences).most_common(MOST_BARS)
        bars = [Bar(word, [counts[word, change] for change in _KINDS]) for word, _ in words]
        return BarChart(f"{len(self._differences):,} changed rules", bars, [change.capitalize() for change in _KINDS])


@lru_cache(8)
def _between(old_id: int, old_digest: str, new_id: int, new_digest: str) -> tuple[Difference, ...]:
    """Releases never change, so their large documents are read once."""
    old, new = _rules(old_id, old_digest), _rules(new_id, new_digest)
    latest = old | new
    found = [one._replace(rule=latest[one.rule].text) for one in differences(_listing(old), _listing(new))]
    found += [
        Difference(rule.word, RENAMED, rule.text, old[key].sense, rule.sense)
        for key, rule in new.items()
        if key in old and old[key].sense != rule.sense
    ]
    return tuple(sorted(found, key=lambda difference: difference.word))


def _rules(release_id: int, digest: str) -> dict[str, _Released]:
    """By id, which outlasts the renaming of a sense as a rule's text does not."""
    document = Release.objects.get(pk=release_id, digest=digest).document
    # The words before the rules can be nearly all of it. Inside a string, the key's quotes would be escaped.
    rules, _ = json.JSONDecoder().raw_decode(document, document.rindex(_RULES_KEY) + len(_RULES_KEY))
    return {str(rule["id"]): _Released(rule["word"], rule["text"], rule["sense"], rule["weight"]) for rule in rules}


def _listing(rules: dict[str, _Released]) -> Listing:
    listing: dict[str, dict[str, float | None]] = defaultdict(dict)
    for key, rule in rules.items():
        listing[rule.word][key] = rule.weight
    return listing
