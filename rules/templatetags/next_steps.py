"""How far a corpus has come, for its front page. The corpus app cannot ask this itself."""

from typing import Any

from django import template
from django.db.models import Count

from corpus.models import Corpus
from rules.models.rules import UNDER_REVIEW, Status

register = template.Library()


@register.inclusion_tag("rules/next_steps.html")
def next_steps(corpus: Corpus) -> dict[str, Any]:
    # Dropped rules, which are most of them, need no counting.
    counts = dict(
        corpus.rules.visible().filter(status__in=UNDER_REVIEW).values_list("status").annotate(number=Count("*"))
    )
    runs = corpus.runs.filter(finished__isnull=False).count()
    release = corpus.releases.order_by("-number").values_list("number", flat=True).first()
    if counts.get(Status.SELECTED) or counts.get(Status.DISPUTED):
        step = "review"
    else:
        step = "publish" if counts.get(Status.ACCEPTED) else "induce"
    return {"corpus": corpus, "runs": runs, "counts": counts, "release": release, "step": step}
