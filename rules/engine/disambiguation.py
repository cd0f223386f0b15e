"""Applies a rule set to text. It needs no database and no Django."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from corpus.features import FEATURES, wordnet
from corpus.formats.completion import completed
from corpus.formats.limits import CONTEXT_CHARACTERS, SENTENCE_CHARACTERS
from corpus.formats.records import Passage
from corpus.tagging import Tagger, get_tagger
from corpus.tagging.contractions import expanded
from corpus.tagging.languages import UNSPACED, model_remedy
from corpus.tagging.text import sentence_spans
from corpus.tokens import Span, Tokens
from rules.engine.conditions import to_json
from rules.engine.lexicon import Lexicon, Occurrence
from rules.engine.ruleset import Entry, RuleSet
from rules.engine.screening import Screen, make_screen
from wsdreview.batches import batches
from wsdreview.errors import InputError
lazy from rules.engine.document import load

MAX_TEXT_CHARACTERS = CONTEXT_CHARACTERS
#: Each occurrence reads its whole sentence, so their number is bounded too.
MAX_OCCURRENCES = 250
#: Texts are tagged and answered this many at a time, so memory does not grow with the input.
_BATCH = 200
#: Sentences on each side that make the wider context.
_NEIGHBOURS = 2
_SATELLITE = re.compile(r"</?sat(?:\s[^<>]{0,200})?>", re.IGNORECASE)
_MARKED = re.compile(r"<head(?:\s[^<>]{0,200})?>\s*+([^<>\s]++(?:\s++[^<>\s]++)*+)\s*+</head>", re.IGNORECASE)

Notify = Callable[[str], object]


def _ignore(notice: str) -> None:
    pass


@dataclass(slots=True)
class Answer:
    """The sense of one occurrence of a word."""

    #: Which text, counting from 1.
    line: int
    word: str
    sense: str
    #: The decisive rule, or all the evidence that was weighed, the winning sense's first. Empty for a fallback.
    rules: list[Entry]
    tokens: Tokens = field(repr=False)
    position: int = field(repr=False)
    #: Where the sentence starts in its text.
    offset: int = field(default=0, repr=False)

    @property
    def fallback(self) -> bool:
        return not self.rules

    @property
    def form(self) -> str:
        return self.tokens.forms[self.position]

    @property
    def span(self) -> Span:
        start, end = self.tokens.spans()[self.position]
        return self.offset + start, self.offset + end

    def to_json(self) -> dict[str, Any]:
        rules = [
            {"id": r.id, "text": r.text, "sense": r.sense, "weight": r.weight, "conditions": to_json(r.conditions)}
            for r in self.rules
        ]
        start, end = self.span
        place = {"line": self.line, "start": start, "end": end, "form": self.form}
        return place | {"word": self.word, "sense": self.sense, "rules": rules, "fallback": self.fallback}


class _Sentence(NamedTuple):
    line: int
    offset: int
    tokens: Tokens
    #: The tokens that the writer marked, or None if the text has no marks.
    marked: list[int] | None = None


class Disambiguator:
    """`model` is a spaCy model's name or path, in place of the language's configured one."""

    def __init__(self, rule_set: RuleSet, model: str | None = None) -> None:
        self.rule_set = rule_set
        self._needs = {FEATURES[name].needs for word in rule_set.words.values() for name in word.features}
        self._layers = {"tags", "parse"} if "wordnet" in self._needs else self._needs & {"tags", "parse"}
        if "wordnet" in self._needs and rule_set.wordnet not in (None, found := wordnet.load().version):
            raise InputError(f"These rules test classes of WordNet {rule_set.wordnet}, but {found} is installed.")
        # A corpus with no tagset was read without a model, and its lemmas are the dictionary's.
        self._model = "" if model is None and not rule_set.tagset and self._needs <= {"tokens"} else model
        self._lexicon = Lexicon(rule_set)
        self._wider = any("context" in word.features for word in rule_set.words.values())

    @classmethod
    def load(cls, path: str | Path, model: str | None = None) -> Self:
        """From a release's JSON file."""
        return cls(load(path), model)

    @cached_property
    def _any_tagger(self) -> Tagger:
        tagger = get_tagger(self.rule_set.language, self.rule_set.tagset, self._model)
        if self._model and not tagger.model:
            raise InputError(f"There is no spaCy model “{self._model}”.")
        return tagger

    @cached_property
    def tagger(self) -> Tagger:
        """Raises if it cannot give what the rules test, since they would then never match."""
        tagger = self._any_tagger
        if what := self._lacking(tagger.layers):
            if tagger.model:
                raise InputError(f"These rules test {what} that {tagger.model} cannot give. They need tagged text.")
            raise InputError(f"These rules test {what}, which needs a spaCy model. {model_remedy(tagger.language)}")
        return tagger

    def _lacking(self, layers: Set[str]) -> str:
        return " and ".join({"tags": "tags", "parse": "dependencies"}[name] for name in sorted(self._layers - layers))

    @cached_property
    def _screen(self) -> Screen:
        return make_screen(self.tagger, self._lexicon.by_lemma, self._lexicon.by_form)

    @property
    def notices(self) -> list[str]:
        """Ways in which raw text is read differently from the corpus that the rules come from."""
        if self._model != "" and not self.tagger.model:
            difference = "Without a spaCy model, lemmas come from a dictionary and parts of speech are not checked."
            return [f"{difference} {model_remedy(self.rule_set.language)}"]
        if self.rule_set.tagset == "pku" and "tags" in self._needs:
            return ["The rules test PKU tags. New text gets the PKU tags nearest to the model's own."]
        return []

    def disambiguate(self, texts: str | Iterable[str], notify: Notify = _ignore) -> Iterator[Answer]:
        """An answer for each occurrence of the rule set's words in raw texts, in order.

        A text may have several sentences. If it marks words as <head>came</head>, only those are answered, and
        `notify` is told of each mark on a word that the rule set lacks.
        """
        tagger, numbered = self.tagger, enumerate([texts] if isinstance(texts, str) else texts, 1)
        for batch in batches(numbered, _BATCH):
            split = [sentence for line, text in batch for sentence in self._sentences(tagger, line, text)]
            tagged = tagger.complete(sentence.tokens for sentence in split)
            sentences = [one._replace(tokens=tokens) for one, tokens in zip(split, tagged, strict=True)]
            yield from self._answer(sentences, notify)

    def disambiguate_tagged(self, sentences: Iterable[Tokens]) -> Iterator[Answer]:
        """The same for sentences that have their lemmas, and the tags and parse that the rules test."""
        numbered = (_Sentence(line, 0, tokens) for line, tokens in enumerate(sentences, 1))
        for batch in batches(numbered, 50 * _BATCH):
            yield from self._answer(batch)

    def disambiguate_passages(self, passages: Iterable[Passage]) -> Iterator[Answer]:
        """The same for a treebank's sentences, which are completed as an import would complete them."""

        def checked(number: int, tokens: Tokens) -> Tokens:
            layers = {name for name, column in [("tags", tokens.tags), ("parse", tokens.heads)] if column}
            if what := self._lacking(layers):
                raise InputError(f"These rules test {what}, which sentence {number} lacks or gives in another tagset.")
            return tokens

        whole = enumerate(completed(passages, self._any_tagger), 1)
        return self.disambiguate_tagged(checked(number, passage.tokens) for number, passage in whole)

    def _sentences(self, tagger: Tagger, line: int, text: str) -> Iterator[_Sentence]:
        if len(text) > MAX_TEXT_CHARACTERS:
            raise InputError(f"Line {line} has more than {MAX_TEXT_CHARACTERS:,} characters. Split it.")
        text, marks = _without_marks(unicodedata.normalize("NFC", text))
        spans = sentence_spans(text)
        for number, (start, end) in enumerate(spans):
            if end - start > SENTENCE_CHARACTERS:
                raise InputError(f"Line {line} has a sentence of more than {SENTENCE_CHARACTERS:,} characters.")
            own = [(first - start, min(last, end) - start) for first, last in marks if start <= first < end]
            if marks and not own:
                continue
            tokens = tagger.split(text[start:end], own or list(self._lexicon.compound_spans(text[start:end])))
            if not own and self.rule_set.language in UNSPACED:
                tokens.forms = self._lexicon.resegmented(tokens.forms)
            starts = [first for first, _ in tokens.spans()] if own else []
            marked = [starts.index(first) for first, _ in own]
            if self.rule_set.contractions:
                tokens.forms, marked = expanded(tokens.forms, marked, self.rule_set.contractions)
            if not own and not any(map(self._screen, tokens.forms)):
                continue
            if self._wider:
                first, last = spans[max(number - _NEIGHBOURS, 0)], spans[min(number + _NEIGHBOURS, len(spans) - 1)]
                tokens.context = tagger.context(f"{text[first[0] : start]} {text[end : last[1]]}")
            yield _Sentence(line, start, tokens, marked or None)

    def _targets(self, sentence: _Sentence, notify: Notify) -> list[Occurrence]:
        tokens = sentence.tokens
        found = self._lexicon.occurrences(tokens)
        if sentence.marked is None:
            return found
        targets = []
        for at in sentence.marked:
            words = [word for position, word in found if position == at] or self._lexicon.guess(tokens, at)
            if not words:
                notify(f"Line {sentence.line} marks “{tokens.forms[at]}”, which is none of the rules' words.")
            targets += [(at, word) for word in words]
        return targets

    def _answer(self, sentences: Sequence[_Sentence], notify: Notify = _ignore) -> list[Answer]:
        answers, by_word = [], defaultdict(list)
        for sentence in sentences:
            if len(targets := self._targets(sentence, notify)) > MAX_OCCURRENCES:
                raise InputError(f"Line {sentence.line} has over {MAX_OCCURRENCES} words to answer in one sentence.")
            for at, word in targets:
                answers.append(Answer(sentence.line, word.name, "", [], sentence.tokens, at, sentence.offset))
                by_word[word.name].append(answers[-1])
        for name, group in by_word.items():
            choices = self.rule_set.words[name].apply([(one.tokens, one.position) for one in group])
            for answer, choice in zip(group, choices, strict=True):
                answer.sense, answer.rules = choice
        return answers


def _without_marks(text: str) -> tuple[str, list[Span]]:
    """The text without its <head> marks, and where the marked words are in what is left."""
    plain, marks = "", []
    for number, part in enumerate(_MARKED.split(_SATELLITE.sub("", text))):
        if number % 2:
            marks.append((len(plain), len(plain) + len(part)))
        plain += part
    return plain, marks
