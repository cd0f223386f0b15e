"""Streams a corpus in any export format."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from corpus.features import SETTINGS
from corpus.formats.records import SPLITS, Lexeme, Passage, Target, parse_words
from corpus.models import Corpus, Instance, Sentence
from corpus.models.instances import TOKEN_FIELDS
from corpus.services.summaries import sense_labels
from corpus.tokens import Tokens
from wsdreview.batches import batches, joined
from wsdreview.errors import InputError
lazy from corpus.formats import conllu, jsonl, senseval, table
lazy from corpus.formats.featuretables import (
    PAPER_NAMES,
    Files,
    feature_values,
    file_stem,
    nominal_table,
    table_files,
    word_files,
    zipped,
)


class ExportFormat(NamedTuple):
    label: str
    suffix: str
    content_type: str


EXPORT_FORMATS = {
    "jsonl": ExportFormat("JSON Lines", "jsonl", "application/jsonl; charset=utf-8"),
    "csv": ExportFormat("CSV", "csv", "text/csv; charset=utf-8"),
    "conllu": ExportFormat("CoNLL-U", "conllu", "text/plain; charset=utf-8"),
    "senseval": ExportFormat("Senseval XML", "xml", "application/xml"),
    "arff": ExportFormat("ARFF feature table", "arff", "text/plain; charset=utf-8"),
    "c45": ExportFormat("C4.5 feature tables", "zip", "application/zip"),
}
_ZIP = EXPORT_FORMATS["c45"]


class Export(NamedTuple):
    filename: str
    content_type: str
    chunks: Iterator[bytes]


class Selection:
    """The instances to export. Only a manager may ask for the test split."""

    def __init__(self, corpus: Corpus, words: Sequence[str] = (), splits: Sequence[str] = SPLITS) -> None:
        self.corpus, self.splits = corpus, splits
        rows = corpus.words.visible().values_list("pk", "name", "lemma", "pos")
        self.words = {pk: Lexeme(*word) for pk, *word in rows}
        if wanted := parse_words(words):
            if absent := [word.name for word in wanted if not any(w.matches(word) for w in self.words.values())]:
                raise InputError(f"{corpus.name} has no word {', '.join(absent)}.")
            self.words = {pk: word for pk, word in self.words.items() if any(map(word.matches, wanted))}
        self._narrowed = bool(wanted)

    def passages(self, by_word: bool = False) -> Iterator[Passage]:
        """In the order of import or, with one target each, word by word. A few hundred are in memory at a time."""
        rows = Instance.objects.visible().filter(source__corpus=self.corpus, split__in=self.splits)
        if self._narrowed:
            rows = rows.filter(word__in=self.words)
        rows = rows.order_by("word", "pk") if by_word else rows.order_by("pk")
        order = [pk for pk, word in rows.values_list("pk", "word").iterator() if word in self.words]
        labels, used = sense_labels(self.corpus), set[tuple[int, str, str]]()
        fields = ("pk", "sentence", "word", "position", "sense_ids", "external_id", "split", "confidence")
        for ids in batches(order):
            found = {row.pk: row for row in Instance.objects.filter(pk__in=ids).values_list(*fields, named=True)}
            sentences = _sentences({row.sentence for row in found.values()})
            ordered = (found[pk] for pk in ids if pk in found)
            for _, group in groupby(ordered, lambda row: row.pk if by_word else row.sentence):
                targets = []
                for row in group:
                    if not labels.keys() >= set(row.sense_ids):  # Retagged since the export began.
                        labels = sense_labels(self.corpus)
                    senses = list(dict.fromkeys(labels[pk] for pk in row.sense_ids))
                    # Two imports may use one id, which a single file cannot.
                    name = row.external_id or str(row.pk)
                    while (row.word, row.split, name) in used:
                        name = f"{name[:180]}-{row.pk}"
                    used.add((row.word, row.split, name))
                    word = self.words[row.word]
                    targets.append(Target(word, senses, row.position, None, name, row.split, row.confidence))
                tokens, translation, before, after = sentences[row.sentence]
                yield Passage(tokens, targets, translation, before, after)


def _sentences(ids: set[int]) -> dict[int, tuple[Tokens, str, str, str]]:
    rows = Sentence.objects.filter(pk__in=ids).values_list("pk", "translation", "before", "after", *TOKEN_FIELDS)
    return {pk: (Tokens(*columns), translation, before, after) for pk, translation, before, after, *columns in rows}


def feature_files(*, selection: Selection, format: str, setting: str = "", together: bool = False) -> Files:
    """ARFF or C4.5 files for each word or, `together`, one table that has the word as an attribute."""
    if setting and setting not in SETTINGS:
        raise InputError(f"There is no setting “{setting}”. Choose from {', '.join(SETTINGS)}.")
    features = SETTINGS[setting] if setting else PAPER_NAMES
    if not together:
        return word_files(selection.passages(by_word=True), features, format)
    several = len(selection.words) != 1
    table = nominal_table(selection.passages(), features, with_word=several)
    if not table.target.values:
        raise InputError("There is no tagged instance to make a feature table of.")
    return table_files(selection.corpus.name if several else next(iter(selection.words.values())).name, table, format)


def export_corpus(*, selection: Selection, format: str, setting: str = "", together: bool = False) -> Export:
    """Feature tables come as a zip, except for one ARFF table: that of a single word, or of all `together`."""
    if format not in EXPORT_FORMATS:
        raise InputError(f"There is no export format “{format}”. Choose from {', '.join(EXPORT_FORMATS)}.")
    corpus, kind = selection.corpus, EXPORT_FORMATS[format]
    if format == "arff" and (together or len(selection.words) == 1):
        name, lines = next(feature_files(selection=selection, format=format, setting=setting, together=True))
        return Export(name, kind.content_type, map(str.encode, joined(lines)))
    if format in ("arff", "c45"):
        files = feature_files(selection=selection, format=format, setting=setting, together=together)
        return Export(f"{file_stem(corpus.name)}-{format}.{_ZIP.suffix}", _ZIP.content_type, zipped(files))

    def passages() -> Iterator[Passage]:
        for passage in selection.passages(by_word=format == "senseval"):
            for target in passage.targets if format == "jsonl" else ():
                target.features = feature_values(passage.tokens, target.position or 0)
            yield passage

    writer = {"jsonl": jsonl, "csv": table, "conllu": conllu, "senseval": senseval}[format]
    lines = writer.write(passages(), corpus.language)
    return Export(f"{file_stem(corpus.name)}.{kind.suffix}", kind.content_type, map(str.encode, joined(lines)))
