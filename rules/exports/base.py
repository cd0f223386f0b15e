"""What every writer is given, and what it gives back."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corpus.table import Table
from rules.engine.ruleset import Entry, RuleSet, WordRules


@dataclass(frozen=True)
class Contents:
    #: The rules that are applied.
    rule_set: RuleSet
    #: The JSON document without its rules.
    head: Mapping[str, Any] = field(default_factory=dict)
    #: Every listed rule as JSON, the applied ones first and in order. It can be read once.
    rules: Iterable[dict[str, Any]] = ()
    #: A word's tagged training instances with the named features, or None to export no facts.
    training: Callable[[str, Collection[str]], Table | None] | None = None

    @property
    def title(self) -> str:
        corpus, release = self.head.get("corpus", "a corpus"), self.head.get("release")
        return f"Release {release} of {corpus}" if release else f"The current rules of {corpus}"


class Caveat(NamedTuple):
    """Something that a format cannot say about a rule, or about a word when there is no rule."""

    word: str
    rule: Entry | None
    reason: str
    #: False when the rule is in the file, with the difference that `reason` gives.
    left_out: bool = False

    def __str__(self) -> str:
        if self.rule is None:
            return printable(f"{self.word}: {self.reason}")
        verdict = "Left out" if self.left_out else "Differs"
        return printable(f"{verdict}: R{self.rule.id} of {self.word}, {self.rule.text}. {self.reason}")

    def to_json(self) -> dict[str, Any]:
        rule = {"rule": self.rule and self.rule.id, "text": self.rule and self.rule.text}
        return {"word": self.word, **rule, "left_out": self.left_out, "reason": self.reason}


class Written(NamedTuple):
    #: Nothing is read or formatted until these are.
    chunks: Iterable[str]
    caveats: list[Caveat]


@dataclass(frozen=True, kw_only=True)
class Format:
    name: str
    label: str
    description: str
    suffix: str
    media_type: str
    write: Callable[[Contents], Written]
    #: Whether the file is run by a program, and so holds only the rules that are applied.
    program: bool = False
    #: Whether it can have caveats.
    lossy: bool = False
    #: What holds for every export in the format.
    notes: tuple[str, ...] = ()


class Inexpressible(Exception):
    """Raised, with the reason, for a rule that a format has no way to say."""


def expressed[T](word: WordRules, translate: Callable[[Entry], T], caveats: list[Caveat]) -> list[tuple[Entry, T]]:
    """Each rule that can be translated, with its translation. The others are added to `caveats`."""
    kept = []
    for rule in word.rules:
        try:
            kept.append((rule, translate(rule)))
        except Inexpressible as reason:
            caveats.append(left_out(word, rule, str(reason)))
    return kept


def left_out(word: WordRules, rule: Entry, reason: str) -> Caveat:
    effect = (
        "Where it would have decided, a later rule or the fallback answers."
        if rule.weight is None
        else f"Where it matches, its sense's total lacks {rule.weight:+g}; the other weights are not refitted."
    )
    return Caveat(word.name, rule, f"{reason} {effect}", left_out=True)


def printable(text: str) -> str:
    """The text on one line, with escapes for what could end a comment or steer a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else f"\\u{ord(char):04x}" for char in text)


def preamble(contents: Contents, notes: Iterable[str], caveats: Iterable[Caveat]) -> Iterator[str]:
    """The lines of a file's opening comment."""
    yield printable(f"{contents.title}, exported by wsdreview.")
    yield from notes
    yield from map(str, caveats)
