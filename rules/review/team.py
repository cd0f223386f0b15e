"""How far a corpus's annotators agree, and how much each has done."""

from typing import Any

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery

from corpus.models import Corpus
from rules.engine.agreement import agreement
from rules.models import Rule, Verdict

_QUESTIONS = {
    "useful": Q(useful=True),
    "unexpected": Q(unexpected=True),
    "accepted": Q(useful=True) | Q(unexpected=True),
}


def _verdicts(corpus: Corpus) -> QuerySet[Verdict]:
    """Rules far outnumber verdicts, and given a join PostgreSQL may read them all."""
    its_corpus = Subquery(Rule.objects.filter(pk=OuterRef("rule")).values("corpus"))
    return Verdict.objects.alias(corpus_id=its_corpus).filter(corpus_id=corpus.pk)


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
