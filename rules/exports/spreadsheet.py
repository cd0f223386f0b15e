"""CSV, with a row for each rule."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from corpus.formats.rows import csv_lines
from rules.engine.counts import Counts
from rules.engine.measures import MEASURES
from rules.exports.base import Contents, Format, Written


def _rows(contents: Contents) -> Iterator[list[object]]:
    about = ["id", "word", "sense", "text", "status"]
    yield [*about, "kind", "order", "weight", *Counts._fields, "dev_right", "dev_wrong", *MEASURES, "origins"]
    places: Counter[str] = Counter()
    for rule in contents.rules:
        ordered = rule["weight"] is None and rule["status"] in ("accepted", "selected")
        places[rule["word"]] += ordered
        yield [
            *(rule[name] for name in about),
            "decisive" if rule["weight"] is None else "evidence",
            places[rule["word"]] if ordered else None,
            rule["weight"],
            *(rule["counts"][name] for name in Counts._fields),
            rule["dev"]["right"],
            rule["dev"]["wrong"],
            *(rule["measures"].get(name) for name in MEASURES),
            len(rule["origins"]),
        ]


FORMAT = Format(
    name="csv",
    label="CSV",
    description="A row for each rule, with its counts and measures, for a spreadsheet.",
    suffix=".csv",
    media_type="text/csv",
    # Without the byte order mark, Excel misreads accents.
    write=lambda contents: Written(chain("\ufeff", csv_lines(_rows(contents))), []),
    notes=("The senses' priors and each word's fallback are not in the table. The JSON export has them.",),
)
