"""Rules as the plain data that exports, releases and the API give."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rules.engine.measures import all_measures
from rules.models import Kind, Rule
from rules.models.runs import Origin, origin_json

#: Rules whose origins are read in one query. Databases limit a query's parameters.
_BATCH = 10_000
# Most of a large run's rules have the same few small tables.
_measures = lru_cache(20_000)(all_measures)


def rule_dicts(rules: Sequence[Rule]) -> list[dict[str, Any]]:
    """Fetch the rules with `select_related("word", "sense")`.

    An evidence rule's weight is the one that its learner gave it, or 0. A rule set has fitted weights of its own.
    """
    origins = defaultdict(list)
    for start in range(0, len(rules), _BATCH):
        for origin in Origin.objects.visible().filter(rule__in=[rule.pk for rule in rules[start : start + _BATCH]]):
            origins[origin.rule_id].append(origin_json(origin))
    return [_rule_dict(rule, origins[rule.pk]) for rule in rules]


def _rule_dict(rule: Rule, origins: list[dict[str, Any]]) -> dict[str, Any]:
    learned = next((origin["weight"] for origin in reversed(origins) if origin["weight"] is not None), 0.0)
    return {
        "id": rule.pk,
        "word": rule.word.name,
        "sense": rule.sense.label,
        "text": rule.text,
        "status": rule.status,
        "conditions": rule.conditions,
        "weight": learned if rule.kind == Kind.EVIDENCE else None,
        "counts": rule.counts._asdict(),
        "measures": dict(_measures(rule.counts)),
        "origins": origins,
    }
