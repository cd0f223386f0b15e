"""What a system is given and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from corpus.columns import load_table
from corpus.models import Instance, Word
from corpus.table import Rows, Table, to_indices
from evaluation.classifiers.folds import Fold, cross_validation
from evaluation.models import Evaluation, Protocol
from evaluation.mt.glossary import Rendering
from evaluation.scoring.answers import Answer

#: Called with the share of the work that is done.
Progress = Callable[[float], None]


@dataclass
class Outcome:
    """A system's work on one word, by instance id. A system that translates gives renderings instead of answers."""

    word: Word
    answers: dict[int, Answer] = field(default_factory=dict)
    renderings: dict[int, Rendering] = field(default_factory=dict)
    occurrences: int | None = None


Runner = Callable[[Evaluation, Sequence[Word], Progress], Iterable[Outcome]]
#: Gives a sense for each test row of a fold, or nothing at all if it cannot answer.
Answerer = Callable[[Fold], Sequence[str]]
#: Loads a word's table, and does once what all its folds need.
Preparer = Callable[[Evaluation, Word], tuple[Table, Answerer]]


def ids_of(table: Table, rows: Rows) -> list[int]:
    return table.ids[to_indices(rows)].tolist()


def instances_of(table: Table, rows: Rows) -> list[Instance]:
    ids = ids_of(table, rows)
    return list(map(Instance.objects.select_related("sentence").in_bulk(ids).__getitem__, ids))


def asked_rows(evaluation: Evaluation, table: Table) -> Rows:
    """Test instances are answered even without senses, since their key may come later."""
    return table.splits.having("test") if evaluation.protocol == Protocol.TEST else table.tagged("train")


def folds_of(evaluation: Evaluation, word: Word, table: Table) -> list[Fold]:
    if evaluation.protocol == Protocol.TEST:
        return [Fold(table.tagged("train"), asked_rows(evaluation, table))]
    texts = dict(word.instances.values_list("pk", "sentence__text"))
    return cross_validation(asked_rows(evaluation, table), [texts[pk] for pk in table.ids.tolist()])


def word_by_word(prepare: Preparer) -> Runner:
    def run(evaluation: Evaluation, words: Sequence[Word], progress: Progress) -> Iterator[Outcome]:
        for done, word in enumerate(words):
            progress(done / len(words))
            table, answer = prepare(evaluation, word)
            answers: dict[int, Answer] = {pk: {} for pk in ids_of(table, asked_rows(evaluation, table))}
            for fold in folds_of(evaluation, word, table):
                if fold.test and (senses := answer(fold)):
                    answers |= {pk: {sense: 1.0} for pk, sense in zip(ids_of(table, fold.test), senses, strict=True)}
            yield Outcome(word, answers)

    return run


def table_of(word: Word, features: Iterable[str] = ()) -> Table:
    """An evaluation reads each word once, so storing its many columns would cost more than it saves."""
    return load_table(word, features, store=False)


def trained(answer: Answerer) -> Answerer:
    """A word without training instances is not attempted."""
    return lambda fold: answer(fold) if fold.train else ()
