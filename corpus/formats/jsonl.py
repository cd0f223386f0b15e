"""JSON Lines: an object for each instance, as `export_corpus` writes it or with the fields of a table."""

import json
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from corpus.formats.markup import without_controls
from corpus.formats.options import ROLES
from corpus.formats.records import Hints, Item, Passage, Target, lexeme, split_senses
from corpus.formats.sources import Source, lines_of
from corpus.formats.table import marked_passage
from corpus.tagging.tags import TAGSETS
from corpus.tokens import Tokens, fold
from wsdreview.errors import Problem


class _BadField(Exception):
    pass


# Numbers stay as typed, since a sense 1.10 is not the sense 1.1.
_decode = json.JSONDecoder(parse_float=str, parse_constant=str).decode


def read(source: Source, text: str, hints: Hints) -> Iterator[Item]:
    for line, value in _values(source.name, text):
        try:
            if not isinstance(value, dict):
                raise _BadField(value if isinstance(value, _BadField) else "expected a JSON object")
            fields = {name.strip().lower(): entry for name, entry in value.items() if entry is not None}
            passage = _passage(fields)
            hints.language = hints.language or _text(fields, "language")
        except _BadField as fault:
            yield Problem(source.name, line, str(fault))
        else:
            passage.line = line
            yield passage


def _parsed(text: str) -> object:
    try:
        return _decode(text)
    except RecursionError:
        return _BadField("the JSON is nested too deeply")
    except ValueError as error:
        return _BadField(f"the line is not JSON: {getattr(error, 'msg', 'a number is too long')}")


def _values(file: str, text: str) -> Iterator[tuple[int | None, object]]:
    """Each line's value, or the entries of a file that is one JSON array."""
    if text.lstrip().startswith("[") and isinstance(whole := _parsed(text), list):
        return ((None, value) for value in whole)
    return ((number, _parsed(line)) for number, line in enumerate(lines_of(text, file), 1) if not line.isspace())


def _clean(value: Any, name: str) -> str:
    if isinstance(value, str) and value.isascii() and value.isalnum():
        return value
    if not isinstance(value, str | int):
        raise _BadField(f"“{name}” must hold text")
    text = json.dumps(value) if isinstance(value, int) else value
    return " ".join(unicodedata.normalize("NFC", without_controls(text)).split())


def _text(fields: dict[str, Any], name: str) -> str:
    return _clean(fields.get(name, ""), name)


def _texts(fields: dict[str, Any], name: str, size: int | None = None) -> list[str]:
    values = fields.get(name, [])
    if not isinstance(values, list) or (values and size is not None and len(values) != size):
        raise _BadField(f"“{name}” must be a list" + ("" if size is None else " with an entry for each token"))
    return ["" if value is None else _clean(value, name) for value in values]


def _key(fields: dict[str, Any], role: str) -> str:
    """The field for a role, by the headings that a table may give it. “target” is a position here."""
    names = (spelling for name in ROLES[role] if name != "target" for spelling in (name, name.replace(" ", "_")))
    return next((name for name in names if name in fields), role)


def _passage(fields: dict[str, Any]) -> Passage:
    if not (name := _text(fields, _key(fields, "word"))):
        raise _BadField("“word” is missing")
    key, forms = _key(fields, "sense"), _texts(fields, "tokens")
    senses = _texts(fields, key) if isinstance(fields.get(key), list) else split_senses(_text(fields, key))
    # An export, which has tokens, keeps the names of Senseval's items as they were written.
    word = lexeme(name if forms else fold(name))
    target = Target(word, list(filter(None, senses)), id=_text(fields, "id"), split=_text(fields, "split"))
    target.confidence = _confidence(_text(fields, "confidence"))
    text = _text(fields, "text" if "text" in fields else "sentence")
    if forms:
        passage = Passage(_tokens(fields, text, forms), [target])
        target.position = fields.get("target")
        if "target" in fields and (type(target.position) is not int or not 0 <= target.position < len(forms)):
            raise _BadField(f"“target” must be a token's position, from 0 to {len(forms) - 1}")
    elif not text:
        raise _BadField("“text” is missing")
    elif isinstance(found := marked_passage(text, target), str):
        raise _BadField(found)
    else:
        passage = found
    passage.translation, passage.before, passage.after = (_text(fields, n) for n in ("translation", "before", "after"))
    return passage


def _confidence(text: str) -> float | None:
    try:
        if not text or 0 <= float(text) <= 1:
            return float(text) if text else None
    except ValueError:
        pass
    raise _BadField("“confidence” must be a number from 0 to 1")


def _tokens(fields: dict[str, Any], text: str, forms: list[str]) -> Tokens:
    if not all(forms):
        raise _BadField("“tokens” holds an empty token")
    size, heads, tagset = len(forms), fields.get("heads", []), _text(fields, "tagset")
    fit = isinstance(heads, list) and all(type(head) is int and -1 <= head < size for head in heads)
    if not fit or len(heads) not in (0, size):
        raise _BadField("“heads” must give each token's head as a position, or -1 for a root")
    lemmas, tags, relations = (_texts(fields, name, size) for name in ("lemmas", "tags", "relations"))
    tagset = tagset if tagset in TAGSETS else ""
    return Tokens(text or " ".join(forms), forms, lemmas, tags, heads, relations, tagset, _texts(fields, "context"))


def write(passages: Iterable[Passage], language: str) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for passage in passages:
        tokens = passage.tokens
        for target in passage.targets:
            fields = {
                "id": target.id,
                "word": target.word.name,
                "senses": target.senses,
                "split": target.split,
                "text": tokens.text,
                "translation": passage.translation,
                "tokens": tokens.forms,
                "lemmas": tokens.lemmas,
                "tags": tokens.tags,
                "target": target.position,
                "features": target.features or {},
                "heads": tokens.heads,
                "relations": tokens.relations,
                "language": language,
                "tagset": tokens.tagset,
                "confidence": target.confidence,
                "before": passage.before,
                "after": passage.after,
                "context": tokens.context,
            }
            yield encode(fields) + "\n"
