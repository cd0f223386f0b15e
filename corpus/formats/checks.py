"""What every passage must satisfy whatever its format, and the search for targets that a file does not mark."""

from collections import defaultdict

from corpus.formats import limits
from corpus.formats.records import SPLITS, Lexeme, Passage, Target, lexeme, loosely
from corpus.tagging import Tagger
from corpus.tagging.languages import UNSPACED
from corpus.tagging.locate import dictionary_spans, model_spans, positions
from corpus.tagging.text import lemmatizer
from corpus.tokens import ROUGH_TOKEN

_SPLIT_NAMES = {"training": "train", "development": "dev", "validation": "dev", "val": "dev", "testing": "test"}
#: After the model has failed this often to find what the dictionary missed, it is no longer asked.
_MODEL_MISSES = 300
_NOTES = 10


def passage_fault(passage: Passage) -> str | None:
    tokens = passage.tokens
    if len(tokens.text) > limits.SENTENCE_CHARACTERS or sum(map(len, tokens.forms)) > limits.SENTENCE_CHARACTERS:
        return f"the sentence is longer than {limits.SENTENCE_CHARACTERS:,} characters"
    might_be_long = not tokens.forms and len(tokens.text) > limits.SENTENCE_TOKENS
    if len(ROUGH_TOKEN.findall(tokens.text) if might_be_long else tokens.forms) > limits.SENTENCE_TOKENS:
        return f"the sentence has more than {limits.SENTENCE_TOKENS:,} tokens"
    if max(len(passage.translation), len(passage.before), len(passage.after)) > limits.CONTEXT_CHARACTERS:
        return f"the translation or the context is longer than {limits.CONTEXT_CHARACTERS:,} characters"
    return None


def target_fault(target: Target) -> str | None:
    """Also brings the target's split and senses to their plain form."""
    split = target.split.strip().lower()
    target.split = _SPLIT_NAMES.get(split, split)
    if target.split and target.split not in SPLITS:
        return f"the split must be train, dev or test, not “{split[:40]}”"
    if len(target.senses) > 1:
        target.senses = list(dict.fromkeys(target.senses))
    if len(target.senses) > limits.SENSES_AN_INSTANCE:
        return f"the instance has more than {limits.SENSES_AN_INSTANCE} senses"
    if max(map(len, (target.word.name, target.word.lemma, target.id, *target.senses))) > limits.NAME_CHARACTERS:
        return f"the word, a sense or the id is longer than {limits.NAME_CHARACTERS} characters"
    return None


class Finder:
    """Places unmarked targets. The dictionary finds nearly all, so the model is loaded only for the rest."""

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger
        self.misses = 0

    def place(self, passage: Passage, target: Target) -> str | None:
        """Set the target's position or span, or say why it cannot be set."""
        if target.position is not None or target.span:
            return None
        tokens, lemma, language = passage.tokens, target.word.lemma, self.tagger.language
        if tokens.forms:
            lemmas = tokens.lemma_values if tokens.lemmas else [lemmatizer(language)(form) for form in tokens.forms]
            runs = positions(tokens.form_values, lemmas, lemma)
            target.position = runs[0][0] if runs else None
            return _fault(lemma, len(runs), "Give its position as “target”")
        spans = dictionary_spans(tokens.text, lemma, language)
        undecided = len(spans) > 1 if language in UNSPACED else not spans
        if undecided and self.tagger.model and self.misses < _MODEL_MISSES:
            spans = model_spans(tokens.text, lemma, self.tagger) or spans
            self.misses += len(spans) != 1
        target.span = spans[0] if spans else None
        example = tokens.text[slice(*spans[0])] if spans else "…"
        return _fault(lemma, len(spans), f"Mark the target as <head>{example}</head>")


def _fault(lemma: str, count: int, remedy: str) -> str | None:
    if count == 1:
        return None
    found = "does not occur" if not count else "occurs twice" if count == 2 else f"occurs {count} times"
    return f"“{lemma}” {found} in the sentence. {remedy}"


class Twins:
    """Notices the words and senses of a typed table that are probably one, spelled in two ways."""

    def __init__(self) -> None:
        self.senses: dict[Lexeme, dict[str, None]] = defaultdict(dict)

    def add(self, target: Target) -> None:
        self.senses[target.word].update(dict.fromkeys(target.senses))

    def notes(self) -> list[str]:
        pairs, notes = [], []
        for word, labels in self.senses.items():
            first: dict[str, str] = {}
            twins = ((first.setdefault(loosely(label), label), label) for label in labels)
            pairs += [f"“{twin}” and “{label}” ({word.name})" for twin, label in twins if twin != label]
            if word.pos and lexeme(word.lemma) in self.senses:
                notes.append(f"{word.lemma} and {word.name} count as different words. Name them alike if they are one.")
        if pairs:
            listed = ", ".join(pairs[:_NOTES]) + f" and {len(pairs) - _NOTES:,} more" * (len(pairs) > _NOTES)
            remedy = "If they are one, correct the file, or use Merge senses on the word's page afterwards."
            notes.insert(0, f"These count as different senses: {listed}. {remedy}")
        return notes[:_NOTES]
