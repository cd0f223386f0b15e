"""Starts and deletes evaluations."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from django.db import transaction

from corpus.job_access import scope_of
from corpus.models import Corpus, Word
from corpus.models.parallel import ParallelText
from corpus.naming import named_words
from evaluation.models import Evaluation, Protocol
from evaluation.models.evaluations import MAX_LABEL
from evaluation.services.questions import asked_instances, protocol_of
from evaluation.systems import PAPER_EXPERIMENT, SYSTEMS, VARIANTS
from rules.models import Status
from rules.services.releases import find_release
from wsdreview.accounts.models import User
from wsdreview.batches import batches
from wsdreview.errors import ConflictError, InputError
from wsdreview.jobs.models import Job
from wsdreview.jobs.services import Part, submit

#: A system has a part a word, up to this many parts.
MAX_PARTS = 100
_ENGLISH_ENCODER, _MULTILINGUAL_ENCODER = "google-bert/bert-base-uncased", "google-bert/bert-base-multilingual-cased"


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each system reads those that concern it."""

    release: int | None = None
    model: str = ""
    parallel: str = ""
    variants: Sequence[str] = ("plain",)


def offered_encoders(language: str) -> list[str]:
    """The models that a page or the API may ask for, with the default first. Only the site's operator adds to them."""
    listed = [name.strip() for name in os.environ.get("WSDREVIEW_ENCODERS", "").split(",") if name.strip()]
    return listed or [_ENGLISH_ENCODER] * (language == "en") + [_MULTILINGUAL_ENCODER]


def parallel_texts(corpus: Corpus, user: User | None) -> list[ParallelText]:
    """Those that the user may see and that have the corpus's language as their source."""
    texts = ParallelText.objects.visible_to(user) if user else ParallelText.objects.ready()
    return list(texts.filter(source_language=corpus.language))


def obstacle(name: str, corpus: Corpus, user: User | None) -> str:
    """Why the system cannot run on the corpus, or "" if it can."""
    if SYSTEMS[name].reviewed and protocol_of(corpus) != Protocol.TEST:
        return "It is scored only on a test split, which reviewers never see. Import some sentences as one."
    if name == "reviewed" and not corpus.rules.filter(status__in=[Status.ACCEPTED, Status.REJECTED]).exists():
        return "No rule has been reviewed yet."
    if name == "release" and not corpus.releases.exists():
        return "No release has been published yet."
    if name == "contextual" and not (find_spec("torch") and find_spec("transformers")):
        return "It needs: pip install 'wsdreview[contextual]'"
    if SYSTEMS[name].parallel and not parallel_texts(corpus, user):
        return f"It needs a parallel text that is translated from “{corpus.language}”."
    return ""


def start_evaluations(
    *, corpus: Corpus, user: User | None, systems: Sequence[str], words: Sequence[str] = (), **given: Any
) -> Job:
    """Queue one job for all the systems, with the `Options` given. Only a command has no user."""
    protocol, options = protocol_of(corpus), Options(**given)
    asked = set(asked_instances(corpus, protocol).order_by().values_list("word_id", flat=True).distinct())
    if not (chosen := [word for word in named_words(corpus, words) if word.pk in asked]):
        raise InputError(f"None of those words has {'a test' if protocol == Protocol.TEST else 'a tagged'} instance.")
    planned = [
        Evaluation(corpus=corpus, author=user, system=name, protocol=protocol, **fields)
        for name in _system_names(systems)
        for fields in _settings(name, corpus, user, options, all_variants="paper" in systems)
    ]
    with transaction.atomic():
        evaluations = Evaluation.objects.bulk_create(planned)
        ids = [evaluation.pk for evaluation in evaluations]
        job = submit(
            kind="evaluation",
            title=f"Evaluate {evaluations[0] if len(ids) == 1 else f'{len(ids)} systems'} on {corpus.name}",
            params={"evaluations": ids},
            user=user,
            scope=scope_of(corpus),
            parts=[part for evaluation in evaluations for part in _parts(evaluation, chosen)],
        )
        Evaluation.objects.filter(pk__in=ids).update(job=job)
    return job


def _system_names(systems: Sequence[str]) -> list[str]:
    names = [each for name in systems for each in (PAPER_EXPERIMENT if name == "paper" else [name])]
    if not names or set(names) - SYSTEMS.keys():
        unknown = "".join(f"There is no system “{name[:40]}”. " for name in sorted(set(names) - SYSTEMS.keys())[:1])
        raise InputError(f"{unknown}Choose from: {', '.join(SYSTEMS)}, paper.")
    return list(dict.fromkeys(names))


def _settings(
    name: str, corpus: Corpus, user: User | None, options: Options, all_variants: bool
) -> list[dict[str, Any]]:
    """The label and options of each evaluation that the system makes, once it is known that it can run."""
    label = SYSTEMS[name].label
    if reason := obstacle(name, corpus, user):
        raise InputError(f"“{label}” cannot run on {corpus.name}. {reason}")
    if name == "release":
        if not (release := find_release(corpus, "latest" if options.release is None else options.release)):
            raise InputError(f"{corpus.name} has no release {options.release}.")
        return [{"label": str(release), "options": {"release": release.number}}]
    if name == "contextual":
        model = _encoder(corpus, user, options.model)
        short = model.rstrip("/\\").replace("\\", "/").rpartition("/")[2]
        return [{"label": f"{label} ({short})"[:MAX_LABEL], "options": {"model": model}}]
    if not SYSTEMS[name].parallel:
        return [{"label": label}]
    text = _parallel_text(corpus, user, options.parallel)
    given = {"parallel": text.name, "parallel_id": text.pk}
    if name != "smt":
        return [{"label": label, "options": given}]
    return [
        {"label": VARIANTS[variant], "options": given | {"variant": variant}, "language": text.target_language}
        for variant in dict.fromkeys(VARIANTS if all_variants else options.variants or ["plain"])
    ]


def _encoder(corpus: Corpus, user: User | None, model: str) -> str:
    offered = offered_encoders(corpus.language)
    if user and model and model not in offered:
        raise InputError(f"This site offers these models: {', '.join(offered)}. WSDREVIEW_ENCODERS lists them.")
    return model or offered[0]


def _parallel_text(corpus: Corpus, user: User | None, name: str) -> ParallelText:
    texts = parallel_texts(corpus, user)
    if len(named := [text for text in texts if name in ("", text.name)]) == 1:
        return named[0]
    raise InputError(f"Name one parallel text from “{corpus.language}”: {', '.join(t.name for t in texts[:20])}.")


def _parts(evaluation: Evaluation, words: Sequence[Word]) -> list[Part]:
    size = len(words) if SYSTEMS[evaluation.system].parallel else -(-len(words) // MAX_PARTS)
    return [
        Part(
            "evaluation.words",
            f"{evaluation}: {batch[0]}" if size == 1 else evaluation.label,
            {"evaluation": evaluation.pk, "words": [word.pk for word in batch]},
        )
        for batch in batches(words, size)
    ]


def delete_evaluation(*, evaluation: Evaluation) -> None:
    if evaluation.job and evaluation.job.is_active:
        raise ConflictError("This evaluation is still running. Cancel its job first.")
    evaluation.delete()
