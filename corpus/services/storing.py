"""Stores tagged passages so that they appear all at once or not at all. Imports and alignment share it.

A job's `work` calls `store`, its `finish` calls `publish`, and its `discard` calls `discard`.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import F, ManyToOneRel

from corpus.features.sense_keys import definition
from corpus.formats.records import Passage
from corpus.models import Corpus, Import, Instance, Sense, Sentence, Word
from corpus.models.instances import TOKEN_FIELDS
from corpus.naming import former_labels
from corpus.services.corpora import lock_corpus
from corpus.tagging.contractions import Tally
from corpus.tagging.locate import alias_at
from wsdreview.batches import batches
from wsdreview.bulk import Insert
from wsdreview.errors import ConflictError
from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.services import storable

#: A batch holds SQLite's one write lock, so it is kept to a fraction of a second.
BATCH_INSTANCES = 600
_NAMED = 10
_LAYERS = {"tags": "tags", "parse": "heads"}
_SENTENCE_COLUMNS = ("source_id", "translation", "before", "after", *TOKEN_FIELDS)
_INSTANCE_COLUMNS = (
    *("source_id", "word_id", "sentence_id", "position"),
    *("alias", "sense_ids", "external_id", "split", "confidence"),
)
_token_columns = attrgetter(*TOKEN_FIELDS)

#: Called inside the change's transaction with words that have lost their last instance (False) or are back (True).
ON_VISIBILITY: list[Callable[[Collection[int], bool], None]] = []


@dataclass
class Stored:
    """What an attempt has written and not yet published."""

    attempt: Attempt
    corpus: Corpus
    #: The fields that its `Import` rows share.
    description: dict[str, Any]
    imports: dict[str, Import] = field(default_factory=dict)
    #: The id of each word, by name, and how many instances each id got.
    words: dict[str, int] = field(default_factory=dict)
    sizes: Counter[int] = field(default_factory=Counter)
    senses: dict[tuple[int, str], int] = field(default_factory=dict)
    #: For each split, how many instances lack each layer.
    lacking: Counter[tuple[str, str]] = field(default_factory=Counter)
    tagset: str = ""
    contractions: Tally = field(default_factory=Tally)
    #: Each label that was read as the sense that once had it.
    renamed: list[tuple[str, Sense]] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        read = [f"“{label}” as “{sense}”" for label, sense in self.renamed]
        more = f" and {len(read) - _NAMED:,} more" * (len(read) > _NAMED)
        return [f"Renamed senses were recognised: {', '.join(read[:_NAMED])}{more}."] if read else []

    @property
    def added(self) -> int:
        return sum(source.size for source in self.imports.values())

    def write(self, batch: list[Passage]) -> None:
        with self.attempt.batch():
            # Another attempt's `discard` must not delete a word or sense between its look-up and its use.
            lock_corpus(self.corpus.pk)
            self._find_words(batch)
            self._find_senses(batch)
            ids = Insert(Sentence, _SENTENCE_COLUMNS, list(map(self._sentence, batch))).run_for_ids()
            instances = [row for pair in zip(batch, ids, strict=True) for row in self._instances(*pair)]
            Insert(Instance, _INSTANCE_COLUMNS, instances).run()

    def _source(self, split: str) -> Import:
        split = split or "train"
        if split not in self.imports:
            self.imports[split] = Import.objects.create(
                corpus=self.corpus, attempt=self.attempt.tag, split=split, **self.description
            )
        return self.imports[split]

    def _find_words(self, batch: list[Passage]) -> None:
        new = {t.word.name: t.word for passage in batch for t in passage.targets if t.word.name not in self.words}
        for names in batches(new):
            found = dict(self.corpus.words.filter(name__in=names).values_list("name", "pk"))
            made = (Word(corpus=self.corpus, **new[name]._asdict()) for name in names if name not in found)
            self.words |= found | {word.name: word.pk for word in Word.objects.bulk_create(made)}

    def _find_senses(self, batch: list[Passage]) -> None:
        wanted = ((self.words[t.word.name], label) for passage in batch for t in passage.targets for label in t.senses)
        made: list[Sense] = []
        for keys in batches(dict.fromkeys(key for key in wanted if key not in self.senses)):
            words, asked = {word for word, _ in keys}, set(keys)
            near, former = Sense.objects.filter(word__in=words).values_list("word", "label", "pk"), former_labels(words)
            self.senses |= {(word, label): pk for word, label, pk in near if (word, label) in asked}
            renamed = [(label, former[word][label]) for word, label in keys if label in former[word]]
            self.senses |= {(sense.word_id, label): sense.pk for label, sense in renamed}
            self.renamed += renamed
            new = [key for key in keys if key not in self.senses]
            made += Sense.objects.bulk_create(Sense(word_id=pk, label=name, gloss=definition(name)) for pk, name in new)
        if made:
            self.senses |= {(sense.word_id, sense.label): sense.pk for sense in made}
            source = self._source(batch[0].targets[0].split)
            # A new word takes its senses with it, so only those of words that are already visible need a record.
            visible = self.corpus.words.visible().filter(pk__in={sense.word_id for sense in made})
            known = set(visible.values_list("pk", flat=True))
            if extra := [sense.pk for sense in made if sense.word_id in known]:
                source.new_senses += extra
                source.save(update_fields=["new_senses"])

    def _sentence(self, passage: Passage) -> tuple[Any, ...]:
        self.tagset = self.tagset or passage.tokens.tagset
        source, columns = self._source(passage.targets[0].split), _token_columns(passage.tokens)
        tokens = (column if isinstance(column, str) else json.dumps(column) for column in columns)
        return source.pk, passage.translation, passage.before, passage.after, *tokens

    def _instances(self, passage: Passage, sentence_id: int) -> Iterator[tuple[Any, ...]]:
        lacks = [layer for layer, column in _LAYERS.items() if not getattr(passage.tokens, column)]
        for target in passage.targets:
            source, word = self._source(target.split), self.words[target.word.name]
            source.size += 1
            self.sizes[word] += 1
            for layer in lacks:
                self.lacking[source.split, layer] += 1
            assert target.position is not None
            alias = alias_at(passage.tokens, target.position, target.word.lemma)
            senses = json.dumps(list(dict.fromkeys(self.senses[word, label] for label in target.senses)))
            place = source.pk, word, sentence_id, target.position
            yield *place, alias, senses, target.id, source.split, target.confidence


def store(
    *,
    attempt: Attempt,
    corpus: Corpus,
    passages: Iterable[Passage],
    name: str,
    digest: str,
    files: Sequence[str] = (),
    words: Sequence[str] = (),
    repeats: Mapping[str, Collection[str]] | None = None,
    progress: Callable[[int], object] = lambda done: None,
) -> Stored:
    """Write tagged passages, each with one or more placed targets, out of sight. Call it outside a transaction."""
    description = {"name": storable(name), "digest": digest, "files": list(files), "words": list(words)}
    left_out = {file: sorted(names) for file, names in (repeats or {}).items()}
    stored = Stored(attempt, corpus, description | {"repeats": left_out})
    batch: list[Passage] = []
    done = 0
    for passage in passages:
        batch.append(passage)
        stored.contractions.add(passage.tokens)
        done += len(passage.targets)
        progress(done)
        if done - stored.added >= BATCH_INSTANCES:
            stored.write(batch)
            batch = []
    if batch:
        stored.write(batch)
    return stored


@transaction.atomic
def publish(*, stored: Stored, language: str = "") -> Corpus:
    """Make what was stored visible, and return the corpus. An empty corpus takes its language and tagset."""
    corpus = lock_corpus(stored.corpus.pk)
    if not stored.added:
        return corpus
    used = corpus.imports.visible().exists()
    if used and (language not in ("", corpus.language) or len({corpus.tagset, stored.tagset} - {""}) > 1):
        raise ConflictError("Another import has just set the corpus's language or tagset. Try again.")
    corpus.language, corpus.tagset = language or corpus.language, stored.tagset or corpus.tagset
    corpus.save(update_fields=["language", "tagset"])
    for source in stored.imports.values():
        source.lacks = [layer for layer in _LAYERS if 2 * stored.lacking[source.split, layer] > source.size]
        source.done, source.new_senses, source.contractions = True, [], stored.contractions.usual()
        source.save()
    resize(stored.sizes)
    return corpus


def resize(sizes: Mapping[int, int]) -> None:
    """Add to the size of each word, by id, and raise its revision."""
    by_size = defaultdict(list)
    for word, size in sorted(sizes.items()):
        by_size[size].append(word)
    for size, words in by_size.items():
        for chunk in batches(words):
            resized = Word.objects.filter(pk__in=chunk)
            resized.update(size=F("size") + size, revision=F("revision") + 1)
            if turned := list(resized.filter(size=max(size, 0), revision__gt=1).values_list("pk", flat=True)):
                for callback in ON_VISIBILITY:
                    callback(turned, size > 0)


def discard(attempt: Attempt) -> None:
    """Delete, in short transactions, what an abandoned attempt stored."""
    sources = list(Import.objects.filter(attempt=attempt.tag, done=False))
    # Nothing else refers to rows that were never visible, so Django's cascade, which loads them, is not needed.
    for model in (Instance, Sentence):
        for ids in batches(list(model.objects.filter(source__in=sources).values_list("pk", flat=True))):
            rows = model.objects.filter(pk__in=ids)
            rows._raw_delete(rows.db)
    for source in sources:
        _delete_unused(source)
        source.delete()


def _delete_unused(source: Import) -> None:
    unused = Word.objects.filter(corpus=source.corpus_id, size=0, revision=0, instances=None)
    for ids in batches(list(unused.values_list("pk", flat=True)), 200):
        with transaction.atomic():
            lock_corpus(source.corpus_id)
            unused.filter(pk__in=ids).delete()
    for ids in batches(source.new_senses):
        with transaction.atomic():
            lock_corpus(source.corpus_id)
            delete_unused_senses(set(Sense.objects.filter(pk__in=ids).values_list("word", flat=True)), set(ids))


def delete_unused_senses(words: Collection[int], senses: set[int]) -> None:
    """Of those senses of a few hundred words, delete the ones that no instance, rule, merge or history refers to."""
    unused = senses.intersection(Sense.objects.filter(word__in=words, merged_into=None).values_list("pk", flat=True))
    unused.difference_update(*Instance.objects.filter(word__in=words).values_list("sense_ids", flat=True))
    for relation in Sense._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            name = relation.field.name
            rows = relation.field.model._base_manager.filter(**{f"{name}__word__in": words})
            unused.difference_update(rows.values_list(name, flat=True).distinct())
    for ids in batches(unused):
        Sense.objects.filter(pk__in=ids).delete()
