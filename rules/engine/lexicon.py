"""Finds a rule set's words in a sentence, however a tokenizer has cut them or a tagger has named them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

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
        self._spellings = {*self.by_lemma, *(form for form in self.by_form if len(form) > 1)}
        self._longest = max(map(len, self._spellings), default=0)

    def compound_spans(self, text: str) -> dict[Span, WordRules]:
        """Where a word such as e-mail is, which must be one token, as it was in the corpus."""
        lemmas = () if self.language in UNSPACED else self._compounds_in(text)
        return {
            span: self.by_lemma[lemma][0]
            for lemma in lemmas
            for span in dictionary_spans(text, lemma, self.language)
            if " " not in text[slice(*span)]
        }

    def _compounds_in(self, text: str) -> list[str]:
        firsts = self._compounds.keys() & WORD.findall(fold(text)) if self._compounds else ()
        return [lemma for first in firsts for lemma in self._compounds[first] if {" ", "_"}.isdisjoint(lemma)]

    def resegmented(self, forms: list[str]) -> list[str]:
        """A segmenter may cut a word that the corpus has whole (动 摇), or bury it in a longer token (新天地).

        A word of one character is left buried: 使 in 使用 is part of another word.
        """
        known, joined, at = self._spellings, [], 0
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
        """In order. A word inside a phrase that is found is not found by itself."""
        places = [at for at, lemma in enumerate(tokens.lemma_values) if lemma in self.by_lemma]
        if self.by_form:
            places += [at for at, form in enumerate(tokens.form_values) if form in self.by_form]
        if not places and not self._compounds:
            return []
        found = {at: words for at in places if (words := self._words_at(tokens, at))}
        if self._compounds:
            if spans := self.compound_spans(tokens.text):
                # A tagger's guess at a compound's part of speech is too poor to go by.
                found = {at: [spans[span]] for at, span in enumerate(tokens.spans()) if span in spans} | found
            for run, words in self._phrases(tokens):
                found = {at: own for at, own in found.items() if at not in run} | {run[0]: words}
        return [(at, word) for at in sorted(found) for word in found[at]]

    def _words_at(self, tokens: Tokens, at: int) -> list[WordRules]:
        """A form counts only where the lemma leads to no word: 's is be before it is have."""
        lemma = tokens.lemma_values[at]
        words = _fitting(self.by_lemma.get(lemma, ()), tokens, at)
        if not self.by_form or (form := tokens.form_values[at]) not in self.by_form:
            return words
        others = [word for word in self.by_form[form] if not words or word.lemma == form != lemma]
        return words + _fitting(others, tokens, at)

    def _phrases(self, tokens: Tokens) -> Iterator[tuple[range, list[WordRules]]]:
        """The shortest first. A hyphen may stand between the words, as in high-school."""
        forms, lemmas = tokens.form_values, tokens.lemma_values
        wanted = [lemma for first in self._compounds.keys() & {*lemmas, *forms} for lemma in self._compounds[first]]
        if not wanted:
            return
        kept = [at for at, form in enumerate(forms) if form != "-"]
        forms, lemmas = [forms[at] for at in kept], [lemmas[at] for at in kept]
        for lemma in sorted(wanted, key=lambda lemma: (len(lemma), lemma)):
            runs = (run for run in positions(forms, lemmas, lemma) if len(run) > 1)
            yield from ((range(kept[run[0]], kept[run[-1]] + 1), self.by_lemma[lemma]) for run in runs)

    def guess(self, tokens: Tokens, at: int) -> list[WordRules]:
        """The word, if any, at a token that a writer has marked, who knows better than the tagger that it is one."""
        form = tokens.form_values[at]
        forms = form, *WORD.findall(form)[:1]
        spellings = tokens.lemma_values[at], *forms, *map(lemmatizer(self.language), forms)
        known = (self.by_lemma.get(spelling) or self.by_form.get(spelling) for spelling in spellings)
        return next(filter(None, known), [])[:1]


def _fitting(words: Iterable[WordRules], tokens: Tokens, at: int) -> list[WordRules]:
    """A word with no part of speech has the uses that none of its namesakes has."""
    fitting = [word for word in words if has_pos(tokens, at, word.pos)]
    return [word for word in fitting if word.pos] or fitting if len(fitting) > 1 else fitting
