"""The Discover notation of Specia, Nunes and Stevenson (2005), with the known and unknown tables."""

from collections.abc import Iterator
from typing import Any

from rules.engine.conditions import from_json
from rules.engine.counts import Counts
from rules.engine.notation import quote, write_conditions
from rules.exports.base import Caveat, Contents, Format, Written, preamble, printable

NOTES = (
    "A table is [right, wrong, rest, missed, n]: four shares of n instances. The first is over the instances where "
    "every tested feature is known; the one after ? is over the others, with an unknown test counted as met.",
    "The comment above a rule says which of its origins the tables come from. A rule that no learner found has "
    "its counts over all the training instances as its first table.",
)


def _table(counts: Counts) -> str:
    cells = (counts.right, counts.wrong, counts.rest, counts.missed)
    return f"[{', '.join(f'{cell / (counts.total or 1):.4f}' for cell in cells)}, {counts.total}]"


def _tables(rule: dict[str, Any]) -> tuple[str, Counts, Counts]:
    """The name and tables of the first origin that passes the paper's filter, or else of the first."""
    if not rule["origins"]:
        return "no origin", Counts(**rule["counts"]), Counts(0, 0, 0, 0)
    origin = max(rule["origins"], key=lambda origin: origin["selected"])
    name = "{setting}, N={min_count}, confidence {confidence:g}" if origin["setting"] else "{learner} learner"
    return name.format_map(origin), Counts(**origin["known"]), Counts(**origin["unknown"])


def write_rule(rule: dict[str, Any]) -> str:
    origin, known, unknown = _tables(rule)
    weight = "" if rule["weight"] is None else f"; evidence of weight {rule['weight']:g}"
    lines = (
        f"% {rule['word']}; {rule['status']}; {origin}{weight}",
        f"R{rule['id']} IF {write_conditions(from_json(rule['conditions']))}",
        f"THEN CLASS = {quote(rule['sense'])} {_table(known)} ?{_table(unknown)}",
    )
    return "".join(f"{printable(line)}\n" for line in lines)


def _caveats(contents: Contents) -> Iterator[Caveat]:
    for word in contents.rule_set.words.values():
        for rule in word.rules:
            if rule.weight is not None:
                yield Caveat(word.name, rule, "The notation has no weights, so its weight is in the comment above it.")
            if not rule.text.isprintable():
                yield Caveat(word.name, rule, "A character that cannot be printed is written as \\u and its code.")


def _chunks(contents: Contents, caveats: list[Caveat]) -> Iterator[str]:
    yield from (f"% {line}\n" for line in preamble(contents, NOTES, caveats))
    yield from (f"\n{write_rule(rule)}" for rule in contents.rules)


def write(contents: Contents) -> Written:
    caveats = list(_caveats(contents))
    return Written(_chunks(contents, caveats), caveats)


FORMAT = Format(
    name="discover",
    label="The paper's notation",
    description="IF … THEN CLASS = …, with the tables for known and unknown values, as the Discover system writes it.",
    suffix=".txt",
    media_type="text/plain",
    write=write,
    lossy=True,
    notes=NOTES,
)
