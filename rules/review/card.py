"""Everything that a rule's card says."""

from typing import Any

from rules.engine.conditions import from_json
from rules.models import Event, Rule, Status, Verdict
from rules.review.desk import Desk
from rules.review.evidence import GROUPS, Evidence
from rules.services.editing import replacement_notice
from rules.services.effects import effect
from rules.services.seen_dev import saw_dev
from rules.services.verdicts import visible_verdicts
from wsdreview.accounts.models import User

VARIANTS_LISTED = 30
CONFLICTS_LISTED = 3


def evidence_tabs(evidence: Evidence) -> list[tuple[str, str, int]]:
    names = [name for name in GROUPS if name != "dev" or evidence.held_out]
    return [(name, GROUPS[name], evidence.group(name).bit_count()) for name in names]


def offered_comment(rule: Rule, user: User, own: Verdict | None) -> str:
    """The user's comment, or that of a verdict just undone, so that a wrong key costs no typing."""
    kept = own.comment if own else ""
    given = rule.events.filter(actor=user, after__has_key="verdict").exclude(action=Event.Action.UNDO)
    after, undo = given.order_by("-pk").values_list("after", "undone_by").first() or ({}, None)
    if not undo or not (undone := after["verdict"]):
        return kept
    comment_alone = own and (own.useful, own.unexpected) == (undone["useful"], undone["unexpected"])
    return kept if comment_alone else undone["comment"] or kept


def card_context(desk: Desk, rule: Rule) -> dict[str, Any]:
    queue, corpus = desk.queue, desk.word.corpus
    matched = queue.matched(rule)
    holder = queue.card_holding(rule.pk)
    is_head = holder is not None and holder.rule.id == rule.pk
    variants = [(variant, variant.refines(matched)) for variant in holder.variants] if holder and is_head else []
    evidence = Evidence(desk.word, rule.tests, rule.sense.label)
    verdicts = visible_verdicts(rule, corpus, desk.user)
    own = next((verdict for verdict in verdicts if verdict.user_id == desk.user.pk), None)
    conflicts = queue.conflicts(rule)
    return {
        "rule": rule,
        "clauses": [((test,), test.op == "not_in") for test in rule.tests],
        "card": holder if is_head else queue.card(matched),
        "head": None if is_head or not holder else holder.rule,
        "rejected_head": queue.rejected_head(rule.pk) if is_head else None,
        "variants": sorted(variants, key=lambda pair: not pair[1])[:VARIANTS_LISTED],
        "refinements": sum(refines for _, refines in variants),
        "evidence": evidence,
        "saw_dev": evidence.held_out and saw_dev(rule),
        "effect": effect(desk.word, rule),
        "overview": evidence.overview(),
        "tabs": evidence_tabs(evidence),
        "trees": rule.origins.visible().exclude(setting="").count(),
        "conflicts": conflicts[:CONFLICTS_LISTED],
        "more_conflicts": max(0, len(conflicts) - CONFLICTS_LISTED),
        "own": own,
        "comment": offered_comment(rule, desk.user, own),
        "others": [verdict for verdict in verdicts if verdict.user_id != desk.user.pk],
        "disagree": len({verdict.accepts for verdict in verdicts}) > 1,
        "disputes": corpus.rules.visible().filter(status=Status.DISPUTED),
        "sources": [
            (pk, from_json(tests), sense)
            for pk, tests, sense in rule.sources.values_list("pk", "conditions", "sense__label")
        ],
        "replaced": replacement_notice(rule) if rule.status == Status.SUPERSEDED else "",
    }
