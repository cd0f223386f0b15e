"""The relational learner: a few weighted, readable rules that stand in for a much larger classifier.

A word has too few sentences to choose 40 rules well from them alone. So a teacher with a weight for every feature
value is trained first, it labels new instances made by recombining the real ones, and the rules are chosen on both.
"""

from collections.abc import Collection, Sequence

import numpy as np

from corpus.table import Rows, Table, to_indices
from rules.engine.assembly import credit_of, senses_of, undecided
from rules.engine.conditions import Conditions, features_of
from rules.engine.relational.atoms import Atoms, learner_features
from rules.engine.relational.lessons import make_lessons
from rules.engine.relational.search import Search
from rules.engine.relational.teacher import Teacher
from rules.engine.ruleset import Entry

__all__ = ["learn", "learner_features"]

#: Rules are chosen on a sample of at most this many sentences. Publishing fits their weights on all.
MAX_ROWS = 8_000


def learn(
    table: Table,
    train: Rows,
    max_rules: int = 40,
    *,
    background: Sequence[Entry] = (),
    banned: Collection[tuple[Conditions, str]] = (),
    seed: int = 0,
) -> list[Entry]:
    """New evidence rules for what the `background` rules miss, the heaviest first. None is one of `banned`.

    The table needs the columns of `learner_features`, and those that the background rules test.
    """
    random = np.random.default_rng(seed)
    table = table.take(_sample(train, random))
    everything = (1 << len(table)) - 1
    labels = [sense.label for sense in senses_of(table, everything, background)]
    open_rows = np.array(to_indices(undecided(background, table, everything)), np.intp)
    atoms = Atoms.of(table)
    if len(labels) < 2 or not len(open_rows) or not len(atoms):
        return []
    credit, present = credit_of(table, labels), atoms.matrix(table.columns, len(table))
    teacher = Teacher.trained(present, credit)
    evidence = [rule for rule in background if rule.weight is not None]
    used = {*atoms.features, *features_of(*(rule.conditions for rule in evidence))}
    columns = {name: column for name, column in table.columns.items() if name in used}
    lessons = make_lessons(columns, credit, open_rows, atoms, teacher, random)
    search = Search(atoms.take(teacher.best_atoms(present, credit)), lessons, labels)
    for conditions, sense in [*banned, *(rule[:2] for rule in background)]:
        search.forbid(conditions, sense)
    return search.run(evidence, max_rules)


def _sample(rows: Rows, random: np.random.Generator) -> Rows:
    if rows.bit_count() <= MAX_ROWS:
        return rows
    return sum(1 << row for row in random.choice(to_indices(rows), MAX_ROWS, replace=False).tolist())
