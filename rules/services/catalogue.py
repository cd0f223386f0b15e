"""Makes `Rule` rows from content, with their plain counts."""

from corpus.models import Sense, Word
from corpus.table import Table
from rules.engine.conditions import Conditions, match, to_json
from rules.engine.counts import Counts
from rules.engine.notation import write_conditions
from rules.models.rules import Rule, rule_key


def count_fields(conditions: Conditions, sense: str, table: Table) -> dict[str, int]:
    """The values of a rule's count fields."""
    train, dev = table.tagged("train"), table.tagged("dev")
    matched, of_sense = match(conditions, table.columns, train | dev), table.senses.having(sense)
    held_out = Counts.of(matched, of_sense, dev)
    return {**Counts.of(matched, of_sense, train)._asdict(), "dev_right": held_out.right, "dev_wrong": held_out.wrong}


def build_rule(word: Word, conditions: Conditions, sense: Sense, table: Table) -> Rule:
    """An unsaved rule with these canonical conditions. A rule of the word with the same `key` is the same rule."""
    notation = write_conditions(conditions)
    return Rule(
        corpus_id=word.corpus_id,
        word=word,
        sense=sense,
        conditions=to_json(conditions),
        notation=notation,
        key=rule_key(notation, sense.pk),
        **count_fields(conditions, sense.label, table),
    )
