"""A rule as JSON, the same in the API, in releases and in exports."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rules.engine.conditions import to_json
from rules.engine.measures import all_measures
from rules.models import Kind, Rule
from rules.models.runs import ORIGIN_FIELDS, Origin, origin_row_json

# Many rules of a word have the same counts.
_measures = lru_cache(1024)(all_measures)


def rules_json(rules: Sequence[Rule]) -> list[dict[str, Any]]:
    """A page or batch of rules, whose `word` and `sense` are loaded, in one more query."""
    origins = defaultdict(list)
    found = Origin.objects.visible().filter(rule__in=[rule.pk for rule in rules])
    for rule_id, *row in found.values_list("rule", *ORIGIN_FIELDS):
        origins[rule_id].append(origin_row_json(row))
    return [_rule_json(rule, origins[rule.pk]) for rule in rules]


def _rule_json(rule: Rule, origins: list[dict[str, Any]]) -> dict[str, Any]:
    learnt = [origin["weight"] for origin in origins if origin["weight"] is not None] or [0.0]
    return {
        "id": rule.pk,
        "word": rule.word.name,
        "sense": rule.sense.label,
        "text": rule.text,
        "status": rule.status,
        "conditions": to_json(rule.tests),
        "weight": learnt[-1] if rule.kind == Kind.EVIDENCE else None,
        "counts": rule.counts._asdict(),
        "dev": {"right": rule.dev_right, "wrong": rule.dev_wrong},
        "measures": dict(_measures(rule.counts)),
        "passes": {"filter": rule.passes_filter, "evidence": rule.passes_evidence},
        "origins": origins,
    }
