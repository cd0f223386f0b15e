"""What a corpus holds: its words' counts, and the features that its sentences lack."""

from collections import Counter, defaultdict
from typing import Any

from corpus.models import Corpus, Instance, Sense
from corpus.models.words import after_merges


def sense_labels(corpus: Corpus) -> dict[int, str]:
    """For the id of each of the corpus's senses, the label that it counts under after merges."""
    senses = list(Sense.objects.filter(word__corpus=corpus).values_list("pk", "label", "merged_into"))
    labels = {pk: label for pk, label, _ in senses}
    return {pk: labels[current] for pk, current in after_merges({pk: merged for pk, _, merged in senses}).items()}


def word_counts(corpus: Corpus) -> dict[str, Any]:
    """The `words` of an import summary: each word's instances in every split, and how many have each sense."""
    labels = sense_labels(corpus)
    sizes: Counter[str] = Counter()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    rows = Instance.objects.visible().filter(source__corpus=corpus).values_list("word__name", "sense_ids")
    for word, sense_ids in rows.iterator():
        sizes[word] += 1
        counts[word].update(list(dict.fromkeys(labels[pk] for pk in sense_ids if pk in labels)))
    return {word: {"instances": sizes[word], "senses": dict(counts[word].most_common())} for word in sorted(sizes)}


def missing_layers(corpus: Corpus) -> dict[str, float]:
    """For "tags" and "parse" (see `Feature.needs`), the share of the corpus that lacks it, if any does."""
    imports = list(corpus.imports.visible().values_list("lacks", "size"))
    lacking: Counter[str] = Counter()
    for lacks, size in imports:
        lacking.update(dict.fromkeys(lacks, size))
    return {layer: size / sum(size for _, size in imports) for layer, size in lacking.items() if size}
