"""Prolog clauses, with the training instances as facts for inductive logic programming."""

from collections.abc import Iterable, Iterator

from corpus.features import FEATURES
from corpus.features.paper import PAPER_FEATURES
from corpus.table import Table
from rules.engine.conditions import Condition
from rules.engine.ruleset import Entry, WordRules
from rules.exports.base import Contents, Format, Written, preamble, printable

NOTES = ("sense(Instance, Sense, Rules) applies the rules to instances described by facts such as bwr_1(i1, 'back').",)
_ESCAPES = {ord("\\"): "\\\\", ord("'"): "\\'"}
_TABLES = ("decisive/4", "evidence/5", "prior/3", "instance/2", "example/2", "empty/2")

_PROGRAM = """
% sense(?Instance, ?Sense, -RuleIds). RuleIds is [] for the fallback.
sense(I, Sense, Rules) :-
    instance(I, Word),
    (   decisive(Word, Rule, Choice, I)
    ->  Rules = [Rule]
    ;   findall(Rule, evidence(Word, Rule, _, _, I), Rules),
        once(weighed(Rules, Word, I, Choice))
    ),
    Sense = Choice.

% A word's priors start with its most frequent sense, and keysort leaves ties in that order.
weighed([], Word, _, Sense) :-
    prior(Word, Sense, _).
weighed([_|_], Word, I, Sense) :-
    findall(Key-S, (total(Word, I, S, Total), Key is -round(Total * 1.0e9)), Pairs),
    keysort(Pairs, [_-Sense|_]).

total(Word, I, Sense, Total) :-
    prior(Word, Sense, Prior),
    findall(Weight, evidence(Word, _, Sense, Weight, I), Weights),
    sum_list([Prior|Weights], Total).

one_of(Feature, I, Values) :-
    once((call(Feature, I, Value), member(Value, Values))).

% A feature with no fact is unknown, and then "is not" fails too. empty/2 marks a set that is known to be empty.
none_of(Feature, I, Values) :-
    once((call(Feature, I, _) ; empty(I, Feature))),
    \\+ one_of(Feature, I, Values).

counterexample(I, Sense) :-
    instance(I, Word),
    once(example(I, _)),
    prior(Word, Sense, _),
    \\+ example(I, Sense).
"""


def atom(text: str) -> str:
    """Always quoted, since a bare `I` would be a variable and `007` a number."""
    text = text.translate(_ESCAPES)
    if not text.isprintable():
        text = "".join(char if char.isprintable() else f"\\x{ord(char):x}\\" for char in text)
    return f"'{text}'"


def _number(value: float) -> str:
    """Standard Prolog wants a digit after the point, and has no `1e-05`."""
    digits = f"{value:.12f}".rstrip("0")
    return f"{digits}0" if digits.endswith(".") else digits


def _goal(condition: Condition) -> str:
    feature, op, values = condition
    if op == "in" and len(values) == 1:
        return f"{feature}(I, {atom(values[0])})"
    return f"{'one_of' if op == 'in' else 'none_of'}({feature}, I, [{', '.join(map(atom, values))}])"


def _clause(word: WordRules, rule: Entry) -> str:
    about = f"{atom(word.name)}, {rule.id or 0}, {atom(rule.sense)}"
    head = f"decisive({about}, I)" if rule.weight is None else f"evidence({about}, {_number(rule.weight)}, I)"
    return f"{head} :- {', '.join(map(_goal, rule.conditions))}.\n"


def facts(word: str, table: Table) -> Iterator[str]:
    """Each instance's facts, as one chunk."""
    # Each distinct value is quoted once.
    columns = [
        (name, [atom(value) for value in column.vocabulary], column.sizes.tolist(), iter(column.codes.tolist()))
        for name, column in [("example", table.senses), *sorted(table.columns.items())]
    ]
    for row, number in enumerate(table.ids.tolist()):
        lines = [f"\ninstance(i{number}, {atom(word)}).\n"]
        for name, atoms, sizes, codes in columns:
            lines += (f"{name}(i{number}, {atoms[next(codes)]}).\n" for _ in range(sizes[row]))
            if not sizes[row] and name != "example":
                lines.append(f"empty(i{number}, {name}).\n")
        yield "".join(lines)


def _declarations(predicates: Iterable[str]) -> Iterator[str]:
    """A predicate may have no clause, have them scattered, and get more from another file."""
    listed = ", ".join(predicates)
    yield from (f":- {declaration}(({listed})).\n" for declaration in ("dynamic", "discontiguous", "multifile"))


def _chunks(contents: Contents) -> Iterator[str]:
    yield ":- encoding(utf8).\n"
    yield from (f"% {line}\n" for line in preamble(contents, NOTES, []))
    yield from _declarations([*_TABLES, *(f"({name})/2" for name in FEATURES)])
    yield _PROGRAM
    for word in contents.rule_set.words.values():
        yield f"\n% {printable(word.name)}\n"
        yield from (f"prior({atom(word.name)}, {atom(s.label)}, {_number(s.prior)}).\n" for s in word.senses)
        yield from (_clause(word, rule) for rule in word.rules)
    if contents.training:
        yield "\n% The training instances, with the paper's features and any others that their word's rules test.\n"
        for word in contents.rule_set.words.values():
            if table := contents.training(word.name, {feature.name for feature in PAPER_FEATURES} | word.features):
                yield from facts(word.name, table)


FORMAT = Format(
    name="prolog",
    label="Prolog",
    description="Clauses that choose a sense, with the training instances as facts and examples for ILP systems.",
    suffix=".pl",
    media_type="text/x-prolog",
    write=lambda contents: Written(_chunks(contents), []),
    program=True,
    notes=NOTES,
)
