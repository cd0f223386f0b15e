from corpus.models import parallel
from corpus.models.changes import Change
from corpus.models.corpora import Corpus, Membership, Role
from corpus.models.imports import Import
from corpus.models.instances import Instance, Sentence, Split
from corpus.models.invitations import Invitation
from corpus.models.words import Sense, StoredColumn, Word

__all__ = [
    "Change",
    "Corpus",
    "Import",
    "Instance",
    "Invitation",
    "Membership",
    "Role",
    "Sense",
    "Sentence",
    "Split",
    "StoredColumn",
    "Word",
    "parallel",
]
