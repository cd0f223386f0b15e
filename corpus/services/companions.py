"""Applies a sense dictionary, or a key that comes after its corpus file, to what is already stored."""

from collections.abc import Iterable, Mapping

from corpus.columns import relabelled
from corpus.features import sense_keys
from corpus.formats.keys import Definition
from corpus.formats.records import lexeme
from corpus.models import Corpus, Instance, Sense, Word
from corpus.naming import former_labels
from wsdreview.batches import batches


def apply_definitions(*, corpus: Corpus, definitions: Iterable[Definition]) -> int:
    """Gloss the senses that have no gloss yet, or only WordNet's, and return how many they were."""
    entries: dict[tuple[str, str], list[Definition]] = {}
    for definition in definitions:
        entries.setdefault((lexeme(definition.word).lemma, definition.sense), []).append(definition)
    changed = []
    for lemmas in batches({lemma for lemma, _ in entries}):
        words = corpus.words.filter(lemma__in=lemmas).values_list("pk", flat=True)
        former = former_labels(words)
        for sense in Sense.objects.filter(word__in=words).select_related("word"):
            word = lexeme(sense.word.name)
            labels = sense.label, *(label for label, renamed in former[sense.word_id].items() if renamed == sense)
            near = (entry for label in labels for entry in entries.get((word.lemma, label), ()))
            entry = next((entry for entry in near if word.matches(lexeme(entry.word))), None)
            if entry and sense.gloss in ("", sense_keys.definition(sense.label)):
                sense.gloss, sense.translations = entry.gloss or sense.gloss, sense.translations or entry.translations
                changed.append(sense)
    Sense.objects.bulk_update(changed, ["gloss", "translations"], batch_size=200)
    return len(changed)


def join_late_answers(*, corpus: Corpus, answers: Mapping[tuple[int, str, str], list[str]]) -> int:
    """Tag the instances, named by import, word and id, that are still untagged. Returns how many they were."""
    rows = Instance.objects.filter(source__in={source for source, _, _ in answers}, sense_ids=[], changes=None)
    senses: dict[tuple[int, str], int] = {}
    former, tagged = former_labels(rows.values_list("word", flat=True)), []
    for pk, word, *identity in list(rows.values_list("pk", "word", "source", "word__name", "external_id")):
        labels = answers.get(tuple(identity), [])  # type: ignore[arg-type]
        for label in labels:
            if (word, label) not in senses:
                described = {"gloss": sense_keys.definition(label)}
                sense = former[word].get(label) or Sense.objects.get_or_create(described, word_id=word, label=label)[0]
                senses[word, label] = sense.pk
        if labels:
            tagged.append(Instance(pk=pk, sense_ids=[senses[word, label] for label in labels]))
    Instance.objects.bulk_update(tagged, ["sense_ids"], batch_size=200)
    for changed in Word.objects.filter(corpus=corpus, pk__in={word for word, _ in senses}):
        relabelled(changed)
    return len(tagged)
