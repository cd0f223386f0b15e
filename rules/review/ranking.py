"""Filters and sorts rules by any measure.

Measures are functions of the four counts, and rules share few distinct tables of counts. So the database groups rules
by their counts, and each measure is computed once a group.
"""

import math
import operator
import re
from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple, Self

from django.db.models import Count, QuerySet

from rules.engine.counts import Counts
from rules.engine.measures import MEASURES
from rules.models import Rule
from rules.services.stamps import Reading
from wsdreview.errors import InputError

#: What rules can be filtered and sorted by: the counts, and every measure.
QUANTITIES: dict[str, Callable[[Counts], float | None]] = {
    **{name: operator.attrgetter(name) for name in Counts._fields},
    **MEASURES,
}
LABELS = {**{name: name.capitalize() for name in Counts._fields}, **{key: one.label for key, one in MEASURES.items()}}
COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


class Threshold(NamedTuple):
    quantity: str
    comparison: str
    limit: float

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(r"\s*(\w+)\s*([<>]=?)\s*(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*", text[:100])
        if not found or found[1] not in QUANTITIES:
            raise InputError(f"A threshold is a measure, a comparison and a number, like error<0.2, not “{text[:40]}”.")
        return cls(found[1], found[2], float(found[3]))

    def __str__(self) -> str:
        return f"{self.quantity}{self.comparison}{self.limit:.12g}"

    @property
    def label(self) -> str:
        return f"{LABELS[self.quantity]} {self.comparison.replace('>=', '≥').replace('<=', '≤')} {self.limit:g}"

    def passes(self, counts: Counts) -> bool:
        value = QUANTITIES[self.quantity](counts)
        return value is not None and COMPARISONS[self.comparison](value, self.limit)


@dataclass(frozen=True)
class Ranking:
    thresholds: tuple[Threshold, ...]
    quantity: str
    descending: bool

    def passes(self, row: Sequence[int]) -> bool:
        """`row` starts with the four counts."""
        return all(threshold.passes(Counts._make(row[:4])) for threshold in self.thresholds)

    def rank[Row: Sequence[int]](self, rows: Iterable[Row]) -> list[Row]:
        """The rows that pass, in order. An undefined value comes last."""
        measure, sign = QUANTITIES[self.quantity], -1 if self.descending else 1

        def place(row: Row) -> tuple[bool, float, int, Row]:
            value = measure(Counts._make(row[:4]))
            return value is None, sign * (value or 0), -row[0], row

        return sorted(filter(self.passes, rows) if self.thresholds else rows, key=place)

    def ids(self, rows: Iterable[Sequence[int]], by_counts: bool) -> list[int]:
        """The last items of the rows that pass, in this ranking's order or else in their own."""
        passing = self.rank(rows) if by_counts else filter(self.passes, rows) if self.thresholds else rows
        return [row[-1] for row in passing]


#: Rows that `PassingRules` reads before it looks whether they fill the page.
_FIRST_READ = 2000


@lru_cache(8)
def kept_ids(ranking: Ranking, reading: Reading, by_counts: bool) -> Sequence[int]:
    return array("q", ranking.ids(reading.rows(), by_counts))


@lru_cache(8)
def _ranked(ranking: Ranking, groups: Reading) -> list[tuple[int, ...]]:
    """From each corpus's counts and their numbers of rules, the passing counts with their totals, in order."""
    sizes = Counter[tuple[int, ...]]()
    for group in groups.rows():
        sizes[group[:4]] += group[4]
    return ranking.rank((*counts, size) for counts, size in sizes.items())


@dataclass
class RankedRules:
    """A queryset's ids in a ranking's order, with the length and slices that paging needs."""

    rules: QuerySet[Rule]
    ranking: Ranking
    state: Hashable

    @cached_property
    def _groups(self) -> list[tuple[Any, ...]]:
        # The index starts with the corpus, so grouping by it too spares the database a sort.
        groups = self.rules.order_by().values_list("corpus", *Counts._fields).annotate(size=Count("*"))
        return _ranked(self.ranking, Reading.of(groups.values_list(*Counts._fields, "size"), self.state))

    def __len__(self) -> int:
        return sum(map(operator.itemgetter(-1), self._groups))

    def __getitem__(self, part: slice) -> list[int]:
        start, stop = part.start or 0, math.inf if part.stop is None else part.stop
        wanted, skipped, seen = [], 0, 0
        for *counts, size in self._groups:
            if seen >= stop:
                break
            seen += size
            if seen <= start:
                skipped = seen
            else:
                wanted.append(tuple(counts))
        places = {counts: place for place, counts in enumerate(wanted)}
        # These few lists select the wanted groups and some others, by an index.
        alike = {f"{name}__in": {counts[at] for counts in wanted} for at, name in enumerate(Counts._fields[:3])}
        rows = self.rules.filter(**alike).order_by().values_list(*Counts._fields, "pk")
        ids = [pk for _, pk in sorted((places[row[:4]], row[-1]) for row in rows if row[:4] in places)]
        return ids[start - skipped : None if part.stop is None else part.stop - skipped]


class PassingRules(RankedRules):
    """The ids that pass the ranking's thresholds, in the queryset's own order, read only as far as a page needs."""

    def __getitem__(self, part: slice) -> list[int]:
        passes, rows = cache(self.ranking.passes), self.rules.values_list(*Counts._fields, "pk")
        wanted, ids, start, stop = len(self) if part.stop is None else part.stop, list[int](), 0, _FIRST_READ
        while len(ids) < wanted and (read := list(rows[start:stop])):
            ids += [row[-1] for row in read if passes(row[:4])]
            start, stop = stop, 8 * stop
            # Where few rules pass, counting them shows when to stop.
            wanted = wanted if len(ids) >= wanted else min(wanted, len(self))
        return ids[part]
