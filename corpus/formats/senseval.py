"""Senseval and SemEval lexical-sample XML, plain or pre-tagged."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from lxml import etree

from corpus.formats import limits
from corpus.formats.markup import Element, elements, inherited, text_of, without_controls
from corpus.formats.records import Hints, Item, Passage, Target, lexeme
from corpus.formats.sources import Source
from corpus.tagging.text import WORD, sentence_spans
from corpus.tokens import Span, Tokens, fold
from wsdreview.errors import Problem

# Pedersen's own files put each tag after its token, in a form that is not XML.
_TRAILING_TAG = re.compile(r'(?<![^\s>])([^\s<>]++)\s*+<p="([^"<]*)"/>')
_BLOCKS = {"p", "br", "div", "li", "s"}
_FULL_STOPS = {".", "!", "?", "。", "！", "？"}
_CLOSERS = {"''", "”", "’", "」", "』", ")", "）", *_FULL_STOPS}


class _Token(NamedTuple):
    start: int
    end: int
    tag: str = ""
    lemma: str = ""


@dataclass
class _Context:
    """A `<context>` as one text with single spaces, and where its markup was."""

    pieces: list[str] = field(default_factory=list)
    size: int = 0
    tokens: list[_Token] = field(default_factory=list)
    head: Span | None = None
    sentence: Span | None = None
    tagged: bool = False

    def add(self, text: str | None, split: bool = True) -> None:
        for index, piece in enumerate(re.split(r"\s+", text or "")):
            if index and self.size and self.pieces[-1] != " ":
                self.pieces.append(" ")
                self.size += 1
            if piece:
                self.pieces.append(piece)
                self.size += len(piece)
                if split:
                    self.tokens.append(_Token(self.size - len(piece), self.size))

    def walk(self, element: Element) -> None:
        first, had_head = len(self.tokens), self.head
        if element.tag == "wf" or (element.tag == "head" and element.get("pos") and not len(element)):
            if form := text_of(element):
                self.add(form, split=False)
                tag, lemma = element.get("pos", "").strip(), element.get("lemma", "").strip()
                self.tokens.append(_Token(self.size - len(form), self.size, tag, lemma))
                self.tagged = self.tagged or element.tag == "wf"
            if element.tag == "wf" and element.find("head") is not None and form and not self.head:
                self.head = self.tokens[-1][:2]
        else:
            self.add(element.text)
            for child in element:
                gap = " " if child.tag in _BLOCKS else ""
                self.add(gap)
                self.walk(child)
                self.add(gap + (child.tail or ""))
        if len(self.tokens) > first and not had_head:
            span = self.tokens[first].start, self.tokens[-1].end
            if element.tag == "head":
                self.head = span
            elif element.tag == "s" and self.head and not self.sentence:
                self.sentence = span


def read(source: Source, text: str, hints: Hints) -> Iterator[Item]:
    if '<p="' in text:
        text = _TRAILING_TAG.sub(r'<wf pos="\2">\1</wf>', text)
    for instance in elements(source.name, text, "instance"):
        hints.language = hints.language or inherited(instance, "lang")
        found = _passage(instance)
        yield Problem(source.name, instance.sourceline, found) if isinstance(found, str) else found


def _passage(instance: Element) -> Passage | str:
    name, element = inherited(instance, "item"), instance.find("context")
    if not name:
        return 'the instance is not inside a <lexelt item="…">'
    if element is None:
        return "the instance has no <context>"
    if sum(map(len, element.itertext())) > 2 * limits.CONTEXT_CHARACTERS + limits.SENTENCE_CHARACTERS:
        return f"the context is longer than {limits.CONTEXT_CHARACTERS:,} characters on a side"
    context = _Context()
    context.walk(element)
    if not context.head:
        return "the context has no target. Mark it as <head>…</head>"
    text = "".join(context.pieces).rstrip()
    answers = [
        (answer.get("senseid") or answer.get("sense") or text_of(answer)).strip() for answer in instance.iter("answer")
    ]
    target = Target(
        lexeme(name), list(filter(None, answers)), id=instance.get("id", "").strip(), split=instance.get("split", "")
    )
    if words := instance.findall("postagging/word"):
        passage = _segmented(words, text, context.head, target)
    elif context.tagged:
        passage = _tagged(text, context.tokens, context.head, context.sentence, target)
    else:
        passage = _plain(text, context.head, context.sentence, target)
    passage.translation, passage.line = " ".join(instance.get("translation", "").split()), instance.sourceline
    return passage


def _around(text: str, sentence: Span, tokens: Tokens, target: Target) -> Passage:
    return Passage(tokens, [target], before=text[: sentence[0]].strip(), after=text[sentence[1] :].strip())


def _plain(text: str, head: Span, sentence: Span | None, target: Target) -> Passage:
    if not sentence:
        touched = [(start, end) for start, end in sentence_spans(text) if start < head[1] and end > head[0]]
        sentence = touched[0][0], touched[-1][1]
    start, end = sentence
    target.span = head[0] - start, head[1] - start
    return _around(text, sentence, Tokens(text[start:end], []), target)


def _tagged(text: str, tokens: list[_Token], head: Span, sentence: Span | None, target: Target) -> Passage:
    position = next(index for index, token in enumerate(tokens) if token.end > head[0])
    if sentence:
        first = next(index for index, token in enumerate(tokens) if token.end > sentence[0])
        last = sum(token.start < sentence[1] for token in tokens)
    else:
        first, last = _sentence_of([text[token.start : token.end] for token in tokens], position)
    own = tokens[first:last]
    start, end = own[0].start, own[-1].end
    lemmas, tags = [token.lemma for token in own], [token.tag for token in own]
    forms = [text[token.start : token.end] for token in own]
    target.position = position - first
    found = Tokens(text[start:end], forms, lemmas if any(lemmas) else [], tags if any(tags) else [])
    return _around(text, (start, end), found, target)


def _sentence_of(forms: list[str], position: int) -> tuple[int, int]:
    """The range of tokens in the sentence at the position. Closing marks stay with the full stop before them."""
    first, ended, quoted = 0, False, False
    for index, form in enumerate(forms):
        if ended and form not in _CLOSERS and not (form == '"' and quoted):
            if index > position:
                return first, index
            first, ended = index, False
        ended = ended or form in _FULL_STOPS
        quoted ^= form == '"'
    return first, len(forms)


def _segmented(words: list[Element], text: str, head: Span, target: Target) -> Passage:
    """The tokens of `<postagging>`, which does not mark the target. A token that holds the target is split there."""

    def token(word: Element) -> tuple[str, str]:
        return "".join((word.findtext("token") or "").split()), word.get("pos", "").strip()

    offsets = [at for at, character in enumerate(text) if character != " "]
    wanted, near = text[head[0] : head[1]].replace(" ", ""), head[0] - text.count(" ", 0, head[0])
    joined = "".join(token(word)[0] for word in words)
    places = [match.start() for match in re.finditer(f"(?={re.escape(wanted)})", joined)]
    if not places:
        return _plain(text, head, None, target)
    start = min(places, key=lambda place: abs(place - near))
    end, at, pieces = start + len(wanted), 0, []
    for word in words:
        form, tag = token(word)
        parts = [token(part) for part in word.findall("subword")]
        inside = at < start < at + len(form) or at < end < at + len(form)
        pieces += parts if inside and "".join(form for form, _ in parts) == form else [(form, tag)]
        at += len(form)
    ends = list(accumulate(len(form) for form, _ in pieces))
    tags = {(stop - len(form), stop): tag for stop, (form, tag) in zip(ends, pieces, strict=True)}
    bounds = sorted({0, start, end, *(stop for stop in ends if not start < stop < end)})
    if joined != text.replace(" ", ""):
        text, offsets = joined, list(range(len(joined)))
    tokens = [
        _Token(offsets[left], offsets[right - 1] + 1, tags.get((left, right), "")) for left, right in pairwise(bounds)
    ]
    passage = _tagged(text, tokens, (offsets[start], offsets[end - 1] + 1), None, target)
    low, high = len(passage.before), len(text) - len(passage.after)
    outside = (fold(text[token.start : token.end]) for token in tokens if not low <= token.start < high)
    passage.tokens.context = list(dict.fromkeys(filter(WORD.match, outside)))
    return passage


def write(passages: Iterable[Passage], language: str) -> Iterator[str]:
    """The passages have one target each, and come word by word."""
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n{_opening("corpus", lang=language)}\n'
    for name, group in groupby(passages, lambda passage: passage.targets[0].word.name):
        yield _opening("lexelt", item=name) + "\n"
        yield from map(_instance, group)
        yield "</lexelt>\n"
    yield "</corpus>\n"


def _element(tag: str, parent: Element | None = None, text: str = "", /, **attributes: str) -> Element:
    element = etree.Element(tag, {name: without_controls(value) for name, value in attributes.items() if value})
    element.text = without_controls(text) or None
    if parent is not None:
        parent.append(element)
    return element


def _opening(tag: str, **attributes: str) -> str:
    return etree.tostring(_element(tag, None, **attributes), encoding="unicode").removesuffix("/>") + ">"


def _instance(passage: Passage) -> str:
    target, tokens = passage.targets[0], passage.tokens
    instance = _element("instance", None, "\n", id=target.id, split=target.split, translation=passage.translation)
    for sense in target.senses:
        _element("answer", instance, instance=target.id, senseid=sense).tail = "\n"
    context = _element("context", instance, f"\n{passage.before} " if passage.before else "\n")
    context.tail = "\n"
    sentence = _element("s", context)
    sentence.tail = without_controls(f" {passage.after}\n" if passage.after else "\n")
    blank = [""] * len(tokens.forms)
    columns = zip(tokens.forms, tokens.lemmas or blank, tokens.tags or blank, tokens.spaces(), strict=True)
    for index, (form, lemma, tag, spaced) in enumerate(columns):
        head = _element("head", sentence) if index == target.position else None
        token = _element("wf", sentence if head is None else head, form, pos=tag, lemma=lemma)
        (token if head is None else head).tail = " " if spaced else None
    return etree.tostring(instance, encoding="unicode") + "\n"
