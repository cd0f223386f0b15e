"""Exports of up to 100,000 rules: how time and memory grow with ten times as many."""

from collections import deque
from typing import Any

from benchmarks.harness import cpu_seconds, peak_mb, report, run
from benchmarks.sites import command, start_site

#: Copies of the demo's words, which have about a thousand rules: for JSON, and for the other formats.
LARGE, SMALL = (10, 100), (2, 20)


def _copied(rows: list[Any], **changes: Any) -> dict[int, int]:
    """Stores a copy of each row, with fields mapped or set, and returns the new id for each old one."""
    model = type(rows[0])
    names = [field.attname for field in model._meta.concrete_fields if not field.primary_key and not field.generated]

    def value(row: Any, name: str) -> Any:
        return changes[name](getattr(row, name)) if name in changes else getattr(row, name)

    copies = model.objects.bulk_create(model(**{name: value(row, name) for name in names}) for row in rows)
    return {row.pk: copy.pk for row, copy in zip(rows, copies, strict=True)}


def _grow(originals: list[list[Any]], number: int) -> None:
    """Adds the demo's words again, with their instances, rules and origins."""
    words, senses, instances, rules, origins = originals
    word = _copied(words, name=lambda name: f"{name}{number}").get
    sense = _copied(senses, word_id=word).get
    _copied(instances, word_id=word, sense_ids=lambda ids: [*map(sense, ids)])
    _copied(origins, rule_id=_copied(rules, word_id=word, sense_id=sense).get)


def _export(format: str) -> float:
    """CPU seconds, with no feature column in memory."""
    from corpus.columns import forget_cached
    from corpus.models import Corpus
    from rules.services.exports import export_rules

    forget_cached()
    return cpu_seconds(lambda: deque(export_rules(corpus=Corpus.objects.get(), format=format).chunks, 0))


def main() -> None:
    start_site()
    from corpus.models import Instance, Sense, StoredColumn, Word
    from rules.exports import FORMATS
    from rules.models import Rule
    from rules.models.runs import Origin

    command("load_demo")
    # The copies have no stored columns, so the originals must not either, or the small corpus would be the easier one.
    StoredColumn.objects.all().delete()
    originals: list[list[Any]] = [list(model.objects.all()) for model in (Word, Sense, Instance, Rule, Origin)]
    # Each time is the better of two, since a word's first export also extracts and stores its columns.
    earlier = {}
    for copies in range(2, LARGE[1] + 1):
        _grow(originals, copies)
        for format in FORMATS:
            small, large = LARGE if format == "json" else SMALL
            if copies == small:
                earlier[format] = min(_export(format) for _ in range(2))
            elif copies == large:
                before, took = peak_mb(), min(_export(format) for _ in range(2))
                report(f"Export {Rule.objects.count():,} rules as {format}, CPU", took, "s")
                report("… against a tenth of them", took / earlier[format], "×", at_most=12)
                report("… rise in peak memory", peak_mb() - before, "MB", at_most=100)


if __name__ == "__main__":
    run(main)
