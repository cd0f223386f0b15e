"""Starting a run, and making all that it found visible at once."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from corpus.job_access import scope_of
from corpus.models import Corpus, Instance, Sense, Split, Word
from corpus.models.words import after_merges
from corpus.naming import named_words
from rules.learners import DEFAULT_LEARNER, get_learner
from rules.models.review import Verdict
from rules.models.rules import Kind, Rule, Status
from rules.models.runs import Origin, Run, Study, Tree
from rules.services.history import lock_words
from rules.services.stamps import restamp
from wsdreview.accounts.models import User
from wsdreview.batches import batches
from wsdreview.errors import InputError
from wsdreview.jobs.services import Part, submit
from wsdreview.wording import counted

RUN_JOB, WORD_JOB = "induce", "induce-word"


def start_run(
    *,
    corpus: Corpus,
    user: User | None = None,
    learner: str = DEFAULT_LEARNER,
    words: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
) -> Run:
    """Queue a run on the named words, or on all. If the same run is already under way, that one is returned."""
    chosen = get_learner(learner)
    run = Run(corpus=corpus, author=user, learner=learner, words=list(words), options=chosen.options(options or {}))
    studied = _words_to_study(run, chosen.min_sense_count(run.options))
    content = json.dumps([learner, run.options, [(word.pk, word.revision) for word in studied]], sort_keys=True)
    what = studied[0].name if len(studied) == 1 else f"{len(studied):,} words"
    with transaction.atomic():
        run.save()
        job = submit(
            kind=RUN_JOB,
            title=f"Induce rules for {what} in {corpus.name}",
            params={"run": run.pk},
            user=user,
            scope=scope_of(corpus),
            parts=[Part(WORD_JOB, word.name, {"run": run.pk, "word": word.pk}) for word in studied],
            key=f"run:{hashlib.sha256(content.encode()).hexdigest()}",
        )
        if job.params["run"] != run.pk:
            run.delete()
            return Run.objects.get(job=job)
        run.job = job
        run.save(update_fields=["job"])
    return run


def _words_to_study(run: Run, min_sense_count: int) -> list[Word]:
    """Largest first, so that workers finish together. Most words of an all-words corpus can give nothing."""
    words = named_words(run.corpus, run.words)
    if not words:
        raise InputError(f"{run.corpus.name} has no sentences yet. Upload some first.")
    candidates = [word.pk for word in words if word.size >= 2 * min_sense_count]
    wanted = _ambiguous(run.corpus, candidates, min_sense_count)
    # A word that has stopped being ambiguous is still studied, which takes its old rules out of the queue.
    current = Study.objects.filter(run__corpus=run.corpus, run__learner=run.learner, state=Study.State.CURRENT)
    wanted.update(current.filter(selected__gt=0).values_list("word_id", flat=True))
    if studied := [word for word in words if word.pk in wanted]:
        return sorted(studied, key=lambda word: (-word.size, word.name))
    raise InputError(
        "There is nothing to learn: a word needs two senses with at least "
        f"{counted(min_sense_count, 'training sentence')} each. Add sentences, or lower the number that a sense needs."
    )


def _ambiguous(corpus: Corpus, word_ids: list[int], min_sense_count: int) -> set[int]:
    merged = Sense.objects.filter(word__corpus=corpus).exclude(merged_into=None)
    counts_as = after_merges(dict(merged.values_list("pk", "merged_into")))
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    for batch in batches(word_ids):
        instances = Instance.objects.visible().filter(word__in=batch, split=Split.TRAIN)
        for word_id, sense_ids, count in instances.values_list("word_id", "sense_ids").annotate(Count("pk")):
            if sense_ids:
                counts[word_id][counts_as.get(sense_ids[0], sense_ids[0])] += count
    return {pk for pk, senses in counts.items() if sum(count >= min_sense_count for count in senses.values()) > 1}


@transaction.atomic
def finish_run(*, run: Run) -> Run:
    """Show the run's rules, and let it decide which rules of its words are selected. Verdicts and edits stand."""
    written = run.studies.filter(state=Study.State.WRITTEN)
    lock_words(written.values_list("word_id", flat=True))
    found = Origin.objects.filter(study__in=written)
    # The rules of a merged sense stay as they are, for when the merge is undone.
    merged = Sense.objects.filter(word__corpus=run.corpus_id).exclude(merged_into=None)
    rules = Rule.objects.filter(word__in=written.values("word")).exclude(sense__in=merged, status=Status.SUPERSEDED)
    if get_learner(run.learner).proposes:
        _propose(rules, found)
    else:
        _set_flag(rules, "passes_filter", found.filter(selected=True))
        _set_flag(rules, "passes_evidence", found.filter(evident=True))
    Rule.objects.filter(pk__in=found.values("rule"), pending=True).update(pending=False)
    restamp(written.values_list("word_id", flat=True))

    earlier = Study.objects.filter(
        run__learner=run.learner, word__in=written.values("word"), state__in=[Study.State.CURRENT, Study.State.PAST]
    )
    if earlier.update(state=Study.State.PAST):
        Origin.objects.filter(study__in=earlier, rule__in=found.values("rule")).delete()
        unreachable = earlier.filter(~Exists(Origin.objects.filter(study=OuterRef("pk"))))
        Tree.objects.filter(study__in=unreachable).exclude(structure=b"").update(structure=b"")
    sums = {"trees": "tree_count", "branches": "branches", "rules": "rules", "selected": "selected"}
    totals = written.aggregate(**{f"all_{name}": Coalesce(Sum(field), 0) for name, field in sums.items()})
    run.totals = {"words": written.update(state=Study.State.CURRENT), **dict(zip(sums, totals.values(), strict=True))}
    run.finished = timezone.now()
    run.save(update_fields=["totals", "finished"])
    return run


def _set_flag(rules: QuerySet[Rule], flag: str, origins: QuerySet[Origin]) -> None:
    passing = Q(pk__in=origins.values("rule"))
    # A flagged rule is never a dropped one, and saying so lets an index pass over nearly all.
    rules.filter(~passing, status__in=set(Status) - {Status.DROPPED}, **{flag: True}).update(**{flag: False})
    Rule.objects.filter(passing, **{flag: False}).update(**{flag: True})


def _propose(rules: QuerySet[Rule], found: QuerySet[Origin]) -> None:
    """A rule that a person wrote, accepted or ordered keeps its kind, as does one that is proposed once more."""
    accepting = Verdict.objects.filter(Q(useful=True) | Q(unexpected=True), rule=OuterRef("pk"))
    undecided = rules.filter(~Exists(accepting), author=None, rank=None).exclude(outcome=Status.ACCEPTED)
    again = Q(pk__in=found.values("rule"))
    undecided.filter(again, proposed=False).update(kind=Kind.EVIDENCE)
    from_a_tree = Q(passes_filter=True) | Q(passes_evidence=True)
    undecided.filter(~again, from_a_tree, proposed=True).update(kind=Kind.DECISIVE)
    _set_flag(rules, "proposed", found)
