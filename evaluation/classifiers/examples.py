"""Feature columns as the sparse matrices that the classifiers read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corpus.table import Column, Rows, Table, to_flags

#: A row an instance and a column a sense. Each row adds up to 1.
Shares = NDArray[np.float64]

#: The features that the classifiers read, with their weights, which were chosen by cross-validation.
#: Position-sensitive, syntactic and collocational features count most, and single words far from the target least.
WEIGHTS: dict[str, float] = {
    name: weight
    for weight, names in (
        (2.0, "form tag case"),
        (1.5, "bwl_1 bwr_1"),
        (1.0, "subj_class obj_class head_class pobj_class"),
        (0.7, "bwl_2 bwr_2 pbwl_1 pbwr_1 gram_l2 gram_r2 gram_lr"),
        (0.7, "subj obj head head_prep prt iobj comp det mod prep pobj prep_obj"),
        (0.5, "cwl_1 cwr_1 col_5 col_6 col_7 col_8 col_9 col_10 col_11 left_3 right_3 pgram_l2 pgram_r2 pgram_lr"),
        (0.5, "deps rel phead dep_rels"),
        (0.3, "bwl_3 bwr_3 pbwl_2 pbwr_2 pbwl_3 pbwr_3 gram_l3 gram_r3 near_5 near_10 sentence context"),
        (0.3, "subj_isa obj_isa head_isa pobj_isa near_class"),
        (0.1, "near_isa"),
    )
    for name in names.split()
}
#: A model has a weight for each value and sense. Past this many the rarest values are left out, which bounds memory.
MAX_WEIGHTS = 1_500_000


def _matrix(column: Column) -> sparse.csr_matrix:
    shape = (len(column.sizes), len(column.vocabulary))
    return sparse.csr_matrix((np.ones(len(column.codes)), column.codes, column.starts), shape, copy=True)


@dataclass(eq=False)
class Examples:
    """One word's training instances and the instances to answer, as flags for the values seen in training."""

    train: sparse.csr_matrix
    test: sparse.csr_matrix
    #: The weight of each value's feature.
    weights: NDArray[np.float64]
    #: An instance with several senses shares its weight among them.
    shares: Shares
    #: Commonest first, so that a tie goes to the commoner sense.
    senses: list[str]

    @classmethod
    def of(cls, table: Table, train: Rows, test: Rows) -> Self:
        learnt, asked = to_flags(train, len(table)), to_flags(test, len(table))
        # A constant keeps instances that have no known feature from being empty vectors.
        columns = [(Column.of([[""]] * len(table)), 0.01)]
        columns += [(table.columns[name], weight) for name, weight in WEIGHTS.items() if name in table.columns]
        values = sparse.hstack([_matrix(column) for column, _ in columns], "csr")
        weights = np.concatenate([np.full(len(column.vocabulary), weight) for column, weight in columns])
        labels = _matrix(table.senses)[learnt].toarray()
        order = np.argsort(-labels.sum(axis=0), kind="stable")[: labels.any(axis=0).sum()]
        shares = labels[:, order] / labels.sum(axis=1, keepdims=True)
        senses = [table.senses.vocabulary[code] for code in order]
        counts = values[learnt].getnnz(axis=0)
        seen = np.sort(np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MAX_WEIGHTS // len(senses))])
        values = values[:, seen]
        return cls(values[learnt], values[asked], weights[seen], shares, senses)

    @cached_property
    def priors(self) -> NDArray[np.float64]:
        return self.shares.mean(axis=0)

    def labelled(self, train: Any) -> tuple[Any, NDArray[np.intp], NDArray[np.float64]]:
        """A matrix of the training rows as scikit-learn fits it: row, sense and weight, for each of a row's senses."""
        rows, senses = np.nonzero(self.shares)
        return train[rows], senses, self.shares[rows, senses]

    def scaled(self, scales: NDArray[np.float64]) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
        """The training and test matrices, with each value's flag multiplied by its scale."""
        return self.train @ sparse.diags(scales), self.test @ sparse.diags(scales)

    def choose(self, shares: Shares) -> list[str]:
        return [self.senses[best] for best in shares.argmax(axis=1)]
