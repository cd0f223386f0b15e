"""The JSON document of a release or an exported rule set."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Final, Literal

from pydantic import BaseModel, Field, ValidationError

from corpus.formats.limits import MB
from corpus.tagging import language_code
from corpus.tagging.contractions import MAX_PARTS
from rules.engine.conditions import Condition, canonical
from rules.engine.ruleset import Entry, RuleSet, SenseEntry, WordRules
from wsdreview.errors import InputError

FORMAT: Final = "wsdreview-rules"
FORMAT_VERSION: Final = 1
MAX_BYTES = 500 * MB

Name = Annotated[str, Field(min_length=1)]
Weight = Annotated[float, Field(ge=-1e6, le=1e6)]


class ConditionItem(BaseModel):
    feature: str
    op: Literal["in", "not_in"] = Field(description="Neither holds where the feature is unknown.")
    values: list[str]


class RuleItem(BaseModel):
    id: int | None = None
    word: str
    sense: str
    status: str = Field("accepted", description="Only accepted and selected rules are applied.")
    conditions: list[ConditionItem]
    weight: Weight | None = Field(None, description="Null for a decisive rule.")


class SenseItem(BaseModel):
    label: Name
    prior: Weight = Field(0, description="What the weights of the sense's matching evidence rules are added to.")
    instances: int = Field(0, description="Training instances.")
    gloss: str = ""
    translations: list[str] = []


class WordItem(BaseModel):
    name: Name
    lemma: Name
    pos: str = ""
    aliases: list[str] = Field([], description="Forms that are this word, whatever lemma a tagger gives them.")
    most_frequent: str = Field(description="The answer when no rule matches.")
    senses: list[SenseItem] = Field(description="A tie goes to the most frequent sense, then to the earlier one.")


class Document(BaseModel):
    """What applying a rule set needs. Other fields, such as a rule's counts, are for people and are ignored."""

    format: Literal["wsdreview-rules"]
    format_version: Literal[1]
    language: Name
    tagset: str = ""
    wordnet: str | None = Field(None, description="The version of WordNet that the rules need, if any.")
    contractions: dict[Name, Annotated[list[Name], Field(min_length=2, max_length=MAX_PARTS)]] = Field(
        {}, description="The tokens that a lower-case word of raw text is split into, as the corpus had it."
    )
    words: list[WordItem]
    rules: list[RuleItem] = Field(description="A word's decisive rules are tried in this order.")


def load(path: str | Path) -> RuleSet:
    path = Path(path)
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1) if path.stat().st_size <= MAX_BYTES else None
        if content is None or len(content) > MAX_BYTES:
            raise InputError(f"A rule set has at most {MAX_BYTES // MB} MB.")
        return from_document(json.loads(content))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error


def from_document(data: Any) -> RuleSet:
    document = _validate(data)
    rules: dict[str, list[Entry]] = {word.name: [] for word in document.words}
    if len(rules) < len(document.words):
        raise InputError("“words” lists a word twice.")
    for number, item in enumerate(document.rules):
        if item.word not in rules:
            raise InputError(f"rules[{number}] is for “{item.word}”, which “words” does not list.")
        if item.status in ("accepted", "selected"):
            try:
                conditions = canonical(Condition(c.feature, c.op, tuple(c.values)) for c in item.conditions)
            except InputError as error:
                raise InputError(f"rules[{number}]: {error}") from error
            rules[item.word].append(Entry(conditions, item.sense, item.weight, item.id))
    words = {word.name: _word_rules(word, rules[word.name]) for word in document.words}
    return RuleSet(
        language_code(document.language), document.tagset.lower(), words, document.wordnet, document.contractions
    )


def _validate(data: Any) -> Document:
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise InputError("This is not a rule set. Download a release as JSON, or use export_rules --format json.")
    if (version := data.get("format_version")) != FORMAT_VERSION:
        raise InputError(f"The rule set has format version {version!r:.20}, but only {FORMAT_VERSION} can be read.")
    try:
        return Document.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        raise InputError(f"{place.removeprefix('.')}: {first['msg']}.") from error


def _word_rules(word: WordItem, rules: list[Entry]) -> WordRules:
    senses = {s.label: SenseEntry(s.label, s.prior, s.instances, s.gloss, tuple(s.translations)) for s in word.senses}
    if unlisted := {word.most_frequent, *(rule.sense for rule in rules)} - senses.keys():
        raise InputError(f"The senses of {word.name} do not include “{min(unlisted)}”.")
    ordered = (senses.pop(word.most_frequent), *senses.values())
    return WordRules(word.name, word.lemma, word.pos, ordered, tuple(rules), tuple(word.aliases))


def describe_words(rule_set: RuleSet, about: Mapping[str, Any]) -> dict[str, Any]:
    """All of a rule set's document but its `rules`, to which the caller adds what it knows about each."""
    words = [
        {
            "name": word.name,
            "lemma": word.lemma,
            "pos": word.pos,
            "aliases": list(word.aliases),
            "most_frequent": word.most_frequent,
            "senses": [{**sense._asdict(), "translations": list(sense.translations)} for sense in word.senses],
        }
        for word in rule_set.words.values()
    ]
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        **about,
        "language": rule_set.language,
        "tagset": rule_set.tagset,
        "wordnet": rule_set.wordnet,
        "contractions": dict(rule_set.contractions),
        "words": words,
    }
