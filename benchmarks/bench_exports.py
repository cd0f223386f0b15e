"""Exports of 10,000 and of 100,000 rules in every format: growth of time, and memory held while writing."""

import io
import time
import tracemalloc
from typing import Any

from benchmarks.harness import report, start_site

#: Copies of the demo's words, which have about a thousand rules.
COPIES = (10, 100)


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


def _export(format: str, traced: bool = False) -> float:
    """CPU seconds or, if traced, the most megabytes that writing held beyond the rules that are applied."""
    from corpus.columns import forget_cached
    from corpus.models import Corpus
    from rules.services.exports import export_rules

    forget_cached()
    start = time.process_time()
    export = export_rules(corpus=Corpus.objects.get(), format=format)
    if traced:
        tracemalloc.start()
    for _ in export.chunks:
        pass
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return peak if traced else time.process_time() - start


def main() -> None:
    start_site()
    from django.core.management import call_command

    from corpus.models import Instance, Sense, Word
    from rules.exports import FORMATS
    from rules.models import Rule
    from rules.models.runs import Origin

    call_command("load_demo", stdout=io.StringIO(), stderr=io.StringIO())
    originals: list[list[Any]] = [list(model.objects.all()) for model in (Word, Sense, Instance, Rule, Origin)]
    for format in FORMATS:
        _export(format)
    times, made = [], 1
    for copies in COPIES:
        for number in range(made, copies):
            _grow(originals, number)
        made, size = copies, Rule.objects.count()
        times.append({format: _export(format) for format in FORMATS})
        report(f"Memory held while streaming {size:,} rules as JSON", _export("json", traced=True), "MB", at_most=50)
    for format, (small, large) in ((name, (one[name] for one in times)) for name in FORMATS):
        report(f"Export {size:,} rules as {format}, CPU", large, "s")
        report("… against a tenth of them", large / small, "x", at_most=12)


if __name__ == "__main__":
    main()
