"""Senseval answer files, keys and sense maps."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from corpus.formats.keys import ALL_WORDS_ID, loose_id, unweighted
from corpus.formats.records import lexeme
from corpus.formats.sources import lines_of
from wsdreview.errors import InputError, Problem

#: An item, such as `art.n`, and the id of one of its instances.
Reference = tuple[str, str]
#: Senses with shares that add up to 1. It is empty when the instance was not attempted.
Answer = dict[str, float]


MAX_PROBLEMS = 20
_WEIGHTED = re.compile(r"(.+)/([-+]?(?:\d{1,99}(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d{1,2}|[eE]-\d+)?)%?")


def as_field(text: str) -> str:
    """A name as one field of a line, in which white space would start the next field and `!!` a comment."""
    return "_".join(text.split()).replace("!!", "!_")


def read_answers(text: str, file: str) -> dict[Reference, Answer]:
    """Lines of `item id sense[/weight]… [!! comment]`. As in Senseval, an instance's first line counts."""
    answers: dict[Reference, Answer] = {}
    for number, fields in _records(text, file):
        answer = _answer(fields[2:], file, number)
        answers.setdefault((fields[0], fields[1]), answer)
    return answers


def read_key(text: str, file: str) -> dict[Reference, list[str]]:
    """Lines of `item id sense…`, of which any sense is right. A line without a sense is not scored."""
    key: dict[Reference, list[str]] = {}
    for _, (item, instance, *senses) in _records(text, file):
        if senses:
            key.setdefault((item, instance), []).extend(map(unweighted, senses))
    if not key:
        raise InputError(f"{file} gives no senses. A key has lines of “item id sense”.")
    return key


def read_sense_map(text: str, file: str) -> dict[str, list[tuple[str, int]]]:
    """For each sense, its ancestors from the nearest up, each with its number of children."""
    ancestors = {}
    for number, (sense, *rest) in _lines(text, file):
        if len(rest) % 2 or not all(re.fullmatch(r"[1-9]\d{0,8}", count) for count in rest[::2]):
            reason = "expected a sense, then the number of children and the name of each of its ancestors"
            raise InputError(f"{file} is not a sense map.", [Problem(file, number, reason)])
        ancestors[sense] = [(parent, int(count)) for count, parent in zip(rest[::2], rest[1::2], strict=True)]
    if not ancestors:
        raise InputError(f"{file} is empty.")
    return ancestors


def write_answers(answers: Iterable[tuple[Reference, Mapping[str, float]]]) -> Iterator[str]:
    for reference, answer in answers:
        # A lone sense needs no weight, unless its own name ends like one.
        plain = len(answer) == 1 and not _WEIGHTED.fullmatch(next(iter(answer)))
        senses = [as_field(sense) + ("" if plain else f"/{share:.6g}") for sense, share in answer.items()]
        yield " ".join([*map(as_field, reference), *senses]) + "\n"


def join[Value](
    given: Mapping[Reference, Value],
    known: Collection[Reference],
    file: str,
    where: str,
    *,
    skip_unknown: bool = False,
) -> dict[Reference, Value]:
    """A file's entries under the known references. One that is spelled differently joins if only one can be meant."""
    alike = defaultdict(list)
    for reference in known:
        if reference not in given:
            alike[_loose(reference)].append(reference)
    joined, unknown = {}, []
    for reference, value in given.items():
        fitting = [reference] if reference in known else alike[_loose(reference)]
        item = reference[0]
        fitting = [each for each in fitting if not (item and each[0]) or lexeme(each[0]).matches(lexeme(item))]
        if len(fitting) == 1 and fitting[0] not in joined:
            joined[fitting[0]] = value
        else:
            unknown.append(" ".join(reference).strip()[:200])
    if unknown and not skip_unknown:
        problems = [Problem(file, None, f"unknown id “{each}”") for each in unknown[:MAX_PROBLEMS]]
        raise InputError(f"{file} has ids that are not in {where}: {len(unknown):,} of {len(given):,}.", problems)
    return joined


def _loose(reference: Reference) -> str:
    item, instance = reference
    return loose_id("" if ALL_WORDS_ID.fullmatch(instance) else item, instance)


def _lines(text: str, file: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines_of(text, file), 1):
        if fields := line.partition("!!")[0].split():
            yield number, fields


def _records(text: str, file: str) -> list[tuple[int, list[str]]]:
    """An all-words line has no item, since its id alone names the instance."""
    records = [(n, ["", *fields] if ALL_WORDS_ID.fullmatch(fields[0]) else fields) for n, fields in _lines(text, file)]
    if not records:
        raise InputError(f"{file} is empty.")
    reason = "expected an item, an id and senses, separated by spaces"
    if short := [Problem(file, number, reason) for number, fields in records if len(fields) < 2]:
        raise InputError(f"{file} is not in Senseval's answer format.", short[:MAX_PROBLEMS])
    return records


def _answer(fields: list[str], file: str, line: int) -> Answer:
    parts = [_WEIGHTED.fullmatch(field) for field in fields]
    senses = [part[1] if part else field for part, field in zip(parts, fields, strict=True)]
    weights = [float(part[2].replace(",", ".")) for part in parts if part]
    if any(weight < 0 for weight in weights):
        raise InputError("A sense's weight cannot be negative.", [Problem(file, line, "give probabilities or counts")])
    if len(weights) < len(senses):
        # The format's rule: if any sense lacks a weight, none is used.
        weights = [1.0] * len(senses)
    answer: Answer = {}
    total = sum(weights)
    for sense, weight in zip(senses, weights, strict=True):
        if weight:
            answer[sense] = answer.get(sense, 0) + weight / total
    return answer
