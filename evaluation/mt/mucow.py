"""The translation and scoring suites of MuCoW (Raganato, Scherrer and Tiedemann, 2019)."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from corpus.formats.rows import read_rows
from corpus.formats.sources import Source
from corpus.tokens import fold
from evaluation.mt.lines import exact_lines
from wsdreview.errors import InputError, Problem

# As in the suite's own scorer, a compound is one token, whether a hyphen or a lemmatiser's # joins its parts.
_TOKEN = re.compile(r"\w+(?:[-#]\w+)*")


class _Judged(NamedTuple):
    word: str
    origin: str
    outcome: str


def score_suite(suite: Source, output: Source, lemmas: Source | None = None) -> dict[str, Any]:
    """Score a system's output, overall and by `words` and `origins`. A suite in JSON is a scoring suite."""
    if suite.text().lstrip().startswith(("[", "{")):
        if lemmas:
            raise InputError(f"{suite.name} is a scoring suite, which takes costs and no lemmas.")
        kind, judged, summarise = "scoring", _judge_costs(suite, output), _accuracy
    else:
        kind, judged, summarise = "translation", _judge_translations(suite, output, lemmas), _coverage
    words, origins = defaultdict(list), defaultdict(list)
    for item in judged:
        words[item.word].append(item.outcome)
        origins[item.origin].append(item.outcome)
    return {
        "suite": kind,
        **summarise(item.outcome for item in judged),
        "words": {word: summarise(outcomes) for word, outcomes in sorted(words.items())},
        "origins": {origin: summarise(outcomes) for origin, outcomes in sorted(origins.items())},
    }


def describe_score(result: dict[str, Any]) -> str:
    if result["suite"] == "scoring":
        return f"{result['correct']:,} of {result['total']:,} correct ({result['accuracy']:.1%})."
    return "{positive:,} positive, {negative:,} negative and {unknown:,} unknown of {total:,}.".format(**result)


def _accuracy(outcomes: Iterable[str]) -> dict[str, Any]:
    counts = Counter(outcomes)
    return {"correct": counts["correct"], "total": counts.total(), "accuracy": counts["correct"] / counts.total()}


def _coverage(outcomes: Iterable[str]) -> dict[str, Any]:
    counts = Counter(outcomes)
    positive, found = counts["positive"], counts["positive"] + counts["negative"]
    return {
        **{name: counts[name] for name in ("positive", "negative", "unknown")},
        "total": counts.total(),
        "precision": positive / found if found else None,
        "accuracy": positive / counts.total(),
    }


def _read_key(key: Source) -> list[list[str]]:
    rows = []
    for line, cells, _ in read_rows(key):
        if len(cells) < 5 or not all(cells[2:5]) or any(cells[5:]):
            reason = "expected five fields separated by tabs: id, corpus, source word, correct words and wrong words"
            raise InputError(f"{key.name} is not a MuCoW key.", [Problem(key.name, line, reason)])
        rows.append(cells[:5])
    if not rows:
        raise InputError(f"{key.name} is empty.")
    return rows


def _judge_translations(key: Source, output: Source, lemmas: Source | None) -> list[_Judged]:
    rows = _read_key(key)
    versions = [exact_lines(text, len(rows), f"items in {key.name}") for text in (output, lemmas) if text]
    return [
        _Judged(word, origin, _outcome(lines, set(fold(correct).split()), set(fold(wrong).split())))
        for (_, origin, word, correct, wrong), *lines in zip(rows, *versions, strict=True)
    ]


def _outcome(versions: list[str], correct: set[str], wrong: set[str]) -> str:
    for line in versions:
        tokens = set(_TOKEN.findall(fold(line)))
        if tokens & wrong:
            return "negative"
        if tokens & correct:
            return "positive"
    return "unknown"


def _read_contrastive(suite: Source) -> list[tuple[str, str, int]]:
    """Each item's word, origin and number of contrastive translations."""
    try:
        items = json.loads(suite.text())
        read = [(item["ambig word"], item.get("origin", ""), item["errors"]) for item in items]
    except json.JSONDecodeError as error:
        raise InputError(f"{suite.name} is not JSON.", [Problem(suite.name, error.lineno, error.msg)]) from None
    except KeyError, TypeError, ValueError, RecursionError:
        read = []
    if not read or not all(isinstance(errors, list) for _, _, errors in read):
        raise InputError(f"{suite.name} is not a MuCoW scoring suite: a list of items with “ambig word” and “errors”.")
    return [(_printable(word), _printable(origin), len(errors)) for word, origin, errors in read]


def _printable(value: object) -> str:
    """JSON can spell a NUL or half a surrogate pair, which neither a terminal nor a database takes."""
    return "".join(filter(str.isprintable, str(value)))


def _judge_costs(suite: Source, output: Source) -> list[_Judged]:
    items = _read_contrastive(suite)
    expected = sum(1 + contrastive for _, _, contrastive in items)
    lines = exact_lines(output, expected, f"references and contrastives in {suite.name}")
    costs = (_cost(line, output.name, number) for number, line in enumerate(lines, 1))
    judged = []
    for word, origin, contrastive in items:
        reference, *others = islice(costs, 1 + contrastive)
        judged.append(_Judged(word, origin, "correct" if all(reference < other for other in others) else "wrong"))
    return judged


def _cost(line: str, file: str, number: int) -> float:
    try:
        cost = float(line)
    except ValueError:
        cost = math.nan
    if math.isnan(cost):
        raise InputError(f"{file} must have one cost a line.", [Problem(file, number, f"“{line[:40]}” is no number")])
    return cost
