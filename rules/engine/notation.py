"""The paper's notation: `IF bwr_1 = back AND obj not in {it, "a, b"} THEN voltar`."""

import re
from collections.abc import Iterable
from typing import Literal

from rules.engine.conditions import Condition, Conditions, canonical
from wsdreview.errors import InputError

MAX_LENGTH = 20_000
_BARE = r'[^\s{},="“”≠]+?(?=!=|[\s{},="“”≠]|$)'
_TOKEN = re.compile(rf'\s*(?:"(?P<quoted>(?:[^"\\]|\\.)*)"|“(?P<curly>[^”]*)”|(?P<plain>!=|[{{}},=≠]|{_BARE}))', re.S)
_RESERVED = {"if", "and", "then", "class"}
_SYMBOLS = {"!=", "{", "}", ",", "=", "≠"}


def quote(value: str) -> str:
    if re.fullmatch(r'[^\s{},="“”≠!]+', value) and value.lower() not in _RESERVED:
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def write_conditions(conditions: Iterable[Condition]) -> str:
    return " AND ".join(map(_write_condition, conditions))


def write_rule(conditions: Iterable[Condition], sense: str) -> str:
    return f"IF {write_conditions(conditions)} THEN {quote(sense)}"


def _write_condition(condition: Condition) -> str:
    feature, op, values = condition
    if len(values) == 1:
        return f"{feature} {'=' if op == 'in' else '!='} {quote(values[0])}"
    return f"{feature} {op.replace('_', ' ')} {{{', '.join(map(quote, values))}}}"


def parse_rule(text: str) -> tuple[Conditions, str | None]:
    """The canonical conditions and the sense. `IF`, `CLASS =` and the whole `THEN` part may be left out."""
    reader = _Reader(text)
    reader.accept("if")
    conditions = [_condition(reader)]
    while reader.accept("and"):
        conditions.append(_condition(reader))
    sense = None
    if reader.accept("then"):
        reader.accept("class", "=")
        sense = reader.value("a sense after THEN")
    if reader.tokens:
        raise reader.expected("AND or THEN" if sense is None else "nothing after the sense (quote one that has spaces)")
    return canonical(conditions), sense


class _Reader:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"A rule has at most {MAX_LENGTH:,} characters.")
        #: Each token's text and whether it was quoted, last token first.
        self.tokens: list[tuple[str, bool]] = []
        text, at = text.strip(), 0
        while at < len(text):
            if not (found := _TOKEN.match(text, at)):
                raise InputError(f"A quotation mark has no partner in: {text[at : at + 30].strip()}")
            if found["quoted"] is not None:
                self.tokens.append((re.sub(r"\\(.)", r"\1", found["quoted"], flags=re.S), True))
            else:
                self.tokens.append((found["plain"] or found["curly"], found["plain"] is None))
            at = found.end()
        self.tokens.reverse()

    def accept(self, *words: str) -> bool:
        upcoming = [(text.lower(), quoted) for text, quoted in self.tokens[: -len(words) - 1 : -1]]
        if upcoming != [(word, False) for word in words]:
            return False
        del self.tokens[-len(words) :]
        return True

    def value(self, what: str) -> str:
        if not self.tokens or (not self.tokens[-1][1] and self.tokens[-1][0] in _SYMBOLS):
            raise self.expected(what)
        return self.tokens.pop()[0]

    def expected(self, what: str) -> InputError:
        found = f"“{self.tokens[-1][0][:40]}”" if self.tokens else "the end of the rule"
        return InputError(f"Expected {what}, but found {found}.")


def _condition(reader: _Reader) -> Condition:
    feature = reader.value("a feature such as bwr_1")
    op: Literal["in", "not_in"]
    if reader.accept("!=") or reader.accept("≠") or reader.accept("not", "in") or reader.accept("is", "not"):
        op = "not_in"
    elif reader.accept("=") or reader.accept("in") or reader.accept("is"):
        op = "in"
    else:
        raise reader.expected(f"=, !=, in or not in after {feature[:40]}")
    what = f"a value for {feature[:40]} (punctuation goes in quotes)"
    if not reader.accept("{"):
        return Condition(feature, op, (reader.value(what),))
    values = [reader.value(what)]
    while not reader.accept("}"):
        if not reader.accept(","):
            raise reader.expected("a comma or }")
        values.append(reader.value(what))
    return Condition(feature, op, tuple(values))
