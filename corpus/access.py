"""Every page and endpoint gets its corpus or word here, so that membership is checked in one place."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404
from django.shortcuts import get_object_or_404

from corpus.models import Corpus, Role, Word
from wsdreview.accounts.access import AnyRequest, user_of


def find_corpus(request: AnyRequest, where: Q, role: Role = Role.READER) -> Corpus:
    """404 for a non-member, who must not learn that the corpus exists; 403 for a member whose role is too low."""
    corpus = Corpus.objects.visible_to(user_of(request)).filter(where).first()
    if corpus is None:
        # With no message, like the answer for a rule that does not exist.
        raise Http404
    if corpus.role < role:
        raise PermissionDenied(f"This needs the {role.label.lower()} role in {corpus.name}.")
    return corpus


def get_corpus(request: AnyRequest, name: str, role: Role = Role.READER) -> Corpus:
    return find_corpus(request, Q(name=name), role)


def get_word(request: AnyRequest, name: str, word_id: int, role: Role = Role.READER) -> Word:
    """A word of the named corpus. Its `corpus` carries the user's role."""
    word = get_object_or_404(get_corpus(request, name, role).words, pk=word_id)
    if not word.size:
        raise Http404(f"{word} is no longer in {name}, because the import of its sentences has been removed.")
    return word
