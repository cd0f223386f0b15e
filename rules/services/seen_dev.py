"""Which rules were learnt from sentences that have since been set aside as the dev split."""

from django.db.models import Exists, F, OuterRef, QuerySet

from rules.models import Rule
from rules.models.runs import Origin, Run


def words_that_saw_dev(corpus_id: int, rules: QuerySet[Rule]) -> set[int]:
    """The ids of the words where one of these rules, or one that it replaced, is from a run before the dev split.

    A later run that finds a rule again replaces its origins, which clears it.
    """
    earlier = Run.objects.filter(corpus=corpus_id, corpus__dev_split__created__gt=F("created"))
    if not (runs := list(earlier.values_list("pk", flat=True))):
        return set()
    seen = Exists(Origin.objects.visible().filter(rule=OuterRef("pk"), study__run__in=runs))
    words: set[int] = set()
    while True:
        words.update(rules.filter(seen).values_list("word", flat=True).distinct())
        if not (sources := list(Rule.objects.filter(superseded_by__in=rules).values_list("pk", flat=True))):
            return words
        rules = Rule.objects.filter(pk__in=sources)


def saw_dev(rule: Rule) -> bool:
    return bool(words_that_saw_dev(rule.corpus_id, Rule.objects.filter(pk=rule.pk)))
