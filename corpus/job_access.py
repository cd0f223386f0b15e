"""A corpus's members see its jobs, and its managers control them."""

from corpus.models import Corpus
from wsdreview.accounts.models import User
from wsdreview.jobs.access import Place


def scope_of(corpus: Corpus) -> str:
    return f"corpus:{corpus.pk}"


def find_place(user: User, corpus_id: int) -> Place | None:
    corpus = Corpus.objects.visible_to(user).filter(pk=corpus_id).first()
    return Place(corpus.name, corpus.get_absolute_url(), corpus.can_manage) if corpus else None
