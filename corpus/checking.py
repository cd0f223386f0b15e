"""The queue of automatic tags that nobody has confirmed, and what helps a person to judge one."""

from django.db.models import Q, QuerySet

from corpus.concordance import Piece
from corpus.inventory import inventory
from corpus.models import Change, Corpus, Instance, Split
from corpus.tagging.text import WORD, lemmatizer
from corpus.tokens import fold
from wsdreview.accounts.models import User

#: One for each of the keys 1 to 9.
CHOICES = 9


def unchecked(corpus: Corpus, word: str = "") -> QuerySet[Instance]:
    """Least certain first."""
    instances = Instance.objects.visible().filter(source__corpus=corpus, confidence__isnull=False)
    return instances.exclude(split=Split.TEST).filter(Q(word__name=word) if word else Q()).order_by("confidence", "pk")


def place_of(instance: Instance, queue: QuerySet[Instance]) -> int:
    before = Q(confidence__lt=instance.confidence) | Q(confidence=instance.confidence, pk__lt=instance.pk)
    return queue.filter(before).count()


def last_check(corpus: Corpus, user: User) -> Change | None:
    """The user's latest decision on an automatic tag that still stands."""
    changes = Change.objects.filter(word__corpus=corpus, actor=user, instance__isnull=False, undone_by=None)
    decisions = changes.exclude(action=Change.Action.UNDO).exclude(before__confidence=None)
    return decisions.exclude(instance__split=Split.TEST).select_related("word").first()


class Reading:
    """An instance's translation, searched for the labels of senses."""

    def __init__(self, instance: Instance, language: str) -> None:
        self._instance, self._text = instance, instance.sentence.translation
        lemma = lemmatizer(language) if language else fold
        self._words = [(word, lemma(fold(word[0]))) for word in WORD.finditer(self._text)]

    def _span(self, label: str) -> tuple[int, int] | None:
        wanted = fold(label).partition(" ")[0]
        # The dictionary takes some forms for lemmas, so a form that differs only in its ending counts too.
        exact = (word for word, lemma in self._words if lemma == wanted)
        alike = (word for word, _ in self._words if len(wanted) > 4 and fold(word[0]).startswith(wanted[:-2]))
        if found := next(exact, None) or next(alike, None):
            return found.span()
        start = -1 if wanted.isascii() else self._text.find(wanted)
        return (start, start + len(wanted)) if start >= 0 else None

    def pieces(self, labels: list[str]) -> list[Piece]:
        """The translation, with the word that the tag seems to come from marked."""
        start, end = (labels and self._span(labels[0])) or (0, 0)
        pieces = [Piece(self._text[:start]), Piece(self._text[start:end], marked=True), Piece(self._text[end:])]
        return [piece for piece in pieces if piece.text]

    def other_senses(self, labels: list[str]) -> list[tuple[str, bool]]:
        """The word's other senses and whether the translation holds each: those that it does, then the commonest."""
        others = [entry.sense.label for entry in inventory(self._instance.word) if entry.sense.label not in labels]
        return sorted(((label, bool(self._span(label))) for label in others), key=lambda other: not other[1])

    def lemmas(self) -> list[str]:
        return [lemma for _, lemma in self._words]
