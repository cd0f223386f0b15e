"""Members see an evaluation's figures. Its sentences and answers are for managers: reviewers must not see the test."""

from django.shortcuts import get_object_or_404

from corpus.access import get_corpus
from corpus.models import Role
from evaluation.models import Evaluation
from wsdreview.accounts.access import AnyRequest


def get_evaluation(request: AnyRequest, name: str, evaluation_id: int, role: Role = Role.READER) -> Evaluation:
    """Its `corpus` carries the user's role."""
    return get_object_or_404(get_corpus(request, name, role).evaluations, pk=evaluation_id)


def get_finished(request: AnyRequest, name: str, evaluation_id: int, role: Role = Role.READER) -> Evaluation:
    return get_object_or_404(get_corpus(request, name, role).evaluations, pk=evaluation_id, done=True)
