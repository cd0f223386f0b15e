"""Finds a rule set's words in a sentence, however a tokenizer has cut them or a tagger has named them."""

from collections import defaultdict
from collections.abc import Iterator

from corpus.tagging.languages import UNSPACED
from corpus.tagging.locate import dictionary_spans, has_pos, positions
from corpus.tagging.text import WORD, lemmatizer
from corpus.tokens import Span, Tokens, fold
from rules.engine.ruleset import RuleSet, WordRules

#: The position of a word's token, or of its first.
Occurrence = tuple[int, WordRules]


class Lexicon:
    def __init__(self, rule_set: RuleSet) -> None:
        self.language = rule_set.language
        self.by_lemma: dict[str, list[WordRules]] = defaultdict(list)
        #: By the forms that are the word whatever lemma they are given.
        self.by_form: dict[str, list[WordRules]] = defaultdict(list)
        #: Lemmas of several words or with punctuation, by their first word.
        self._compounds: dict[str, list[str]] = defaultdict(list)
        for word in rule_set.words.values():
            self.by_lemma[fold(word.lemma)].append(word)
            # The noun data is a form of datum, but the verb saw is not the one in "I saw it".
            own = [word.lemma] if word.pos in ("n", "a", "r") else []
            for form in {fold(form) for form in (*word.aliases, *own)}:
                self.by_form[form].append(word)
        for lemma in self.by_lemma:
            if (first := WORD.search(lemma)) and first[0] != lemma:
                self._compounds[first[0]].append(lemma)
        self._longest = max(map(len, self.by_lemma), default=0)

    def cuts(self, text: str) -> list[Span]:
        """What must be a token in raw text, as it was in the corpus: e-mail, and the verb of deu-me."""
        if self.language in UNSPACED:
            return []
        spans = [span for lemma in self._compounds_in(text) for span in dictionary_spans(text, lemma, self.language)]
        for part in WORD.finditer(text) if "-" in text else ():
            free = text[part.end() : part.end() + 1] == "-" and not any(a <= part.start() < b for a, b in spans)
            if free and any(word.pos == "v" for word in self._spelt(fold(part[0]))):
                spans.append(part.span())
        return spans

    def _compounds_in(self, text: str) -> list[str]:
        firsts = self._compounds.keys() & WORD.findall(fold(text)) if self._compounds else ()
        return [lemma for first in firsts for lemma in self._compounds[first] if {" ", "_"}.isdisjoint(lemma)]

    def _spelt(self, form: str) -> list[WordRules]:
        """The words that a form can be, going by the dictionary alone."""
        lemmas = (self.by_lemma.get(lemma) for lemma in (form, lemmatizer(self.language)(form)))
        return next(filter(None, lemmas), None) or self.by_form.get(form, [])

    def resegmented(self, forms: list[str]) -> list[str]:
        """A segmenter may cut a word that the corpus has whole (动 摇), or bury it in a longer token (新天地).

        A word of one character is left buried: 使 in 使用 is part of another word.
        """
        known, joined, at = self.by_lemma, [], 0
        while at < len(forms):
            sizes = range(min(self._longest, len(forms) - at), 1, -1)
            size = next((size for size in sizes if "".join(forms[at : at + size]) in known), 1)
            form, at = "".join(forms[at : at + size]), at + size
            sizes = range(min(self._longest, len(form)), 1, -1)
            inner = (form[start : start + size] for size in sizes for start in range(len(form) - size + 1))
            word = form if form in known else next(filter(known.__contains__, inner), form)
            joined += [piece for piece in form.partition(word) if piece]
        return joined

    def occurrences(self, tokens: Tokens) -> list[Occurrence]:
        """In order."""
        found = {
            (at, word.name): word
            for at, (lemma, form) in enumerate(zip(tokens.lemma_values, tokens.form_values, strict=True))
            if lemma in self.by_lemma or form in self.by_form
            for word in self._words_at(tokens, at)
        }
        if not self._compounds:
            return [(at, word) for (at, _), word in found.items()]
        # A tagger's guess at a compound's part of speech is too poor to go by.
        taken = {at for at, _ in found}
        found |= {(at, word.name): word for at, word in self._compound_occurrences(tokens) if at not in taken}
        found |= {(at, word.name): word for at, word in self._phrases(tokens)}
        return [(at, found[at, name]) for at, name in sorted(found)]

    def _words_at(self, tokens: Tokens, at: int) -> list[WordRules]:
        """An alias gives way to a word that has the token's lemma, as 's for have does to be."""
        lemma, form = tokens.lemma_values[at], tokens.form_values[at]
        words = [word for word in self.by_lemma.get(lemma, ()) if has_pos(tokens, at, word.pos)]
        if words and form == lemma:
            return words
        others = (word for word in self.by_form.get(form, ()) if not words or word.lemma == form)
        return words + [word for word in others if has_pos(tokens, at, word.pos)]

    def _compound_occurrences(self, tokens: Tokens) -> Iterator[Occurrence]:
        for lemma in self._compounds_in(tokens.text):
            spans = dictionary_spans(tokens.text, lemma, self.language)
            yield from ((at, self.by_lemma[lemma][0]) for at, span in enumerate(tokens.spans()) if span in spans)

    def _phrases(self, tokens: Tokens) -> Iterator[Occurrence]:
        forms, lemmas = tokens.form_values, tokens.lemma_values
        for first in self._compounds.keys() & {*lemmas, *forms}:
            for lemma in self._compounds[first]:
                runs = [run for run in positions(forms, lemmas, lemma) if len(run) > 1]
                yield from ((run[0], word) for run in runs for word in self.by_lemma[lemma])

    def guess(self, tokens: Tokens, at: int) -> list[WordRules]:
        """The word, if any, at a token that a writer has marked, who knows better than the tagger that it is one."""
        return (self.by_lemma.get(tokens.lemma_values[at]) or self._spelt(tokens.form_values[at]))[:1]
