from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

#: Each format that can be read, with its name for people.
FORMAT_LABELS = {
    "table": "Table (CSV, TSV or xlsx)",
    "senseval": "Senseval lexical-sample XML",
    "allwords": "All-words XML",
    "semcor": "SemCor",
    "conllu": "CoNLL-U",
    "jsonl": "JSON Lines",
}
FORMAT_ALIASES = {"csv": "table", "tsv": "table", "xlsx": "table", "all-words": "allwords", "json": "jsonl"}

#: What a table's columns can hold, and the headings that are taken for each, best first.
ROLES = {
    "sentence": ("sentence", "sentences", "text", "example", "context"),
    "word": ("word", "words", "lemma", "target word", "target", "lexelt", "verb"),
    "sense": ("sense", "senses", "sense id", "senseid", "sense label", "label", "meaning"),
    "translation": ("translation", "translations"),
    "id": ("id", "instance id", "instance"),
    "split": ("split",),
    "before": ("before",),
    "after": ("after",),
}
REQUIRED_ROLES = ("sentence", "word", "sense")


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user may say about an upload. Each is found out or has a default when left empty."""

    words: Sequence[str] = ()
    #: For a table: the heading, or number from 1, of the column for each of `ROLES`. "" means that it has none.
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str = ""
    format: str = ""
    language: str = ""
    split: str = ""
    skip_invalid: bool = False
