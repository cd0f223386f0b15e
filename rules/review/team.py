"""How far a corpus's annotators agree, and how much each has done."""

from typing import Any

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery

from corpus.models import Corpus, Sense
from rules.engine.agreement import agreement
from rules.models import Event, Rule, Verdict

_QUESTIONS = {
    "useful": Q(useful=True),
    "unexpected": Q(unexpected=True),
    "accepted": Q(useful=True) | Q(unexpected=True),
}


def _verdicts(corpus: Corpus) -> QuerySet[Verdict]:
    """Each judgement once, on the rule that it was given on."""
    # Rules far outnumber verdicts, and given a join PostgreSQL may read them all.
    its_corpus = Subquery(Rule.objects.filter(pk=OuterRef("rule")).values("corpus"))
    return Verdict.objects.alias(corpus_id=its_corpus).filter(corpus_id=corpus.pk).exclude(pk__in=_copies(corpus))


def _copies(corpus: Corpus) -> QuerySet[Event, Any]:
    """The ids of the verdicts that a merge of senses copied, and that their owners have not given afresh since."""
    standing = Event.objects.filter(after__has_key="verdict", undone_by=None, cause__undone_by=None)
    later = standing.filter(rule=OuterRef("rule"), actor=OuterRef("actor"), pk__gt=OuterRef("pk"))
    merges = Event.objects.filter(sense__in=Sense.objects.filter(word__corpus=corpus, merged_into__isnull=False))
    copied = standing.filter(~Exists(later.exclude(action=Event.Action.UNDO)), cause__in=merges)
    return copied.filter(action=Event.Action.FOLLOW, rule__verdicts__user=F("actor")).values("rule__verdicts")


def agreement_figures(corpus: Corpus) -> dict[str, Any]:
    """The number of rules with two or more verdicts, and the agreement on each question over them."""
    ayes = {f"says_{name}": Count("pk", filter=yes) for name, yes in _QUESTIONS.items()}
    by_rule = _verdicts(corpus).values("rule")
    rules: list[Any] = list(by_rule.annotate(given=Count("pk"), **ayes).filter(given__gt=1))
    figures = {
        name: agreement((rule[f"says_{name}"], rule["given"] - rule[f"says_{name}"]) for rule in rules)._asdict()
        for name in _QUESTIONS
    }
    return {"rules": len(rules), **figures}


def contributions(corpus: Corpus) -> list[dict[str, Any]]:
    by_user = _verdicts(corpus).values("user__username")
    return [dict(row) for row in by_user.annotate(given=Count("pk"), last=Max("updated")).order_by("-given")]
