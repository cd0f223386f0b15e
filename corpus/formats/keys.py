"""Answer keys and sense dictionaries, which come beside a corpus file."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from corpus.formats import limits
from corpus.formats.records import Target, lexeme
from corpus.formats.sources import lines_of
from wsdreview.errors import Problem

ALL_WORDS_ID = re.compile(r"(?:\S+\.)?d\d+\.s\d+\.t\d+")
_WEIGHT = re.compile(r"(?<=.)/\d{0,9}\.?\d{1,20}$")
_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")
# Senseval-3's dictionary has bare quotation marks inside its glosses, so no XML parser reads it.
_ENTRY = re.compile(r"<(lexelt|sense)\s((?:[^<>\"]++|\"[^\"<]*+\"|\")*+)>")
_ATTRIBUTE = re.compile(r"""\b([\w:-]{1,40})\s*=\s*(["'])(.{0,5000}?)\2(?=\s++[\w:-]++\s*=\s*["']|\s*/?$)""", re.DOTALL)


def looks_like_key(lines: list[list[str]]) -> bool:
    """Whether each line starts with an all-words id, or with a word and then an id that starts like the word."""
    return bool(lines) and all(
        len(fields) > 1 and (ALL_WORDS_ID.fullmatch(fields[0]) or _word_then_id(fields)) for fields in lines
    )


def _word_then_id(fields: list[str]) -> bool:
    return len(fields) > 2 and bool(re.match(rf"{re.escape(lexeme(fields[0]).lemma)}[.-]\S*\d", fields[1].lower()))


@dataclass(slots=True)
class _Answer:
    line: int
    word: str
    id: str
    senses: list[str]
    used: bool = False


class Key:
    """The answers of one key file. `with_words` says whether its lines start with the word, as Senseval's do."""

    def __init__(self, file: str, text: str, with_words: bool) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self._by_id: dict[str, list[_Answer]] = defaultdict(list)
        for number, line in enumerate(lines_of(text, file), 1):
            fields = line.partition("!!")[0].split()
            if not fields or len(self.problems) >= limits.PROBLEMS:
                continue
            word = fields.pop(0) if with_words else ""
            if len(fields) < 2:
                expected = "a word, an id" if with_words else "an id"
                self.problems.append(Problem(file, number, f"expected {expected} and one or more senses"))
                continue
            senses = list(map(unweighted, fields[1:]))
            self._by_id[loose_id(word, fields[0])].append(_Answer(number, word, fields[0], senses))

    def join(self, target: Target) -> str | None:
        """Give the target its answer, if the key has one. Returns what is wrong when the join is ambiguous."""
        word = target.word
        near = (self._by_id.get(loose_id(name, target.id), ()) for name in (word.name, ""))
        fitting = [answer for answer in chain(*near) if not answer.word or word.matches(lexeme(answer.word))]
        if not fitting:
            return None
        same_id = [answer for answer in fitting if answer.id == target.id] or fitting
        best = [answer for answer in same_id if answer.word in ("", word.name)] or same_id
        exact = best[0].id == target.id and best[0].word in ("", word.name)
        if any(answer.senses != best[0].senses for answer in best):
            return f"{self.file} has different answers for {target.id} on lines {best[0].line} and {best[-1].line}"
        if best[0].used and not exact:
            return f"line {best[0].line} of {self.file} fits another instance as well as {target.id}"
        for answer in best:
            answer.used = True
        target.senses = list(best[0].senses)
        return None

    @property
    def joined(self) -> bool:
        return any(answer.used for answers in self._by_id.values() for answer in answers)

    def left_over(self) -> list[Problem]:
        unused = [answer for answers in self._by_id.values() for answer in answers if not answer.used]
        unused.sort(key=lambda answer: answer.line)
        return [Problem(self.file, answer.line, f"no instance has the id {answer.id[:200]}") for answer in unused]


def unweighted(sense: str) -> str:
    """A key may weigh its senses, but any of them is right."""
    return _WEIGHT.sub("", sense)


def loose_id(word: str, instance_id: str) -> str:
    """Keys write art for art.n, and 中医.01 for 中医.1."""
    return f"{lexeme(word).lemma} {_ZEROS.sub('', instance_id)}"


class Definition(NamedTuple):
    word: str
    sense: str
    gloss: str
    translations: list[str]


def read_dictionary(text: str) -> Iterator[Definition]:
    word = ""
    for entry in _ENTRY.finditer(text):
        pairs = _ATTRIBUTE.findall(entry[2][:20_000])
        values = {name: " ".join(html.unescape(value).split()) for name, _, value in pairs}
        if entry[1] == "lexelt":
            word = values.get("item", "")
        elif word and values.get("id"):
            translations = [part.strip() for part in re.split("[,;|]", values.get("translation", "")) if part.strip()]
            yield Definition(word, values["id"], values.get("gloss") or values.get("synset", ""), translations)
