"""The .lrx file."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from math import inf
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from corpus.tagging.locate import POS_CLASSES
from corpus.tokens import fold
from rules.engine.ruleset import Entry, RuleSet, WordRules
from rules.exports.base import Caveat, Contents, Format, Inexpressible, Written, expressed, left_out, preamble
from rules.exports.lrx.runs import Sum, differences, run, sum_of
from rules.exports.lrx.tokens import Dialect, Match, Token, both, spelt
from rules.exports.lrx.weights import weigh

NOTES = (
    "The rules see Apertium's tokens and lemmas, in sentences that end at . ? or !. Where its dictionary joins words "
    "(come# back), skips quotation marks or has another lemma, they do not match as they would here; nor do they "
    "reach across a token with <, > or a backslash.",
    "A rule selects its sense's first translation, or else the sense's label. The bilingual dictionary must offer "
    "that lemma; if it does not, the next best sense is chosen.",
    "The weights carry the order of the decisive rules, and negative ones carry “is not”. "
    "Removing or reweighting some of a rule's parts changes its meaning.",
)
#: lrx-comp takes about 4 kB for each <match>. Rules of a few are written however many there are.
MAX_MATCHES = 120_000
_SMALL = 20
#: Characters that Apertium's stream escapes, which a `<select>` then fails to find.
_RESERVED = "<>\\/^$@[]{}"
_OUTRANKED = "Adding weights cannot keep this many overlapping rules in order, so the last ones are dropped."


class _Rule(NamedTuple):
    comment: str
    lemma: str
    weight: int
    runs: Sum


def _lemmas(word: WordRules) -> dict[str, str]:
    """What each sense selects. Senses that shared a lemma would pool their weights, so they keep their labels."""
    wanted = {sense.label: (*sense.translations, sense.label)[0] for sense in word.senses}
    uses = Counter(name for label, lemma in wanted.items() for name in {fold(label), fold(lemma)})
    return {label: lemma if uses[fold(lemma)] == 1 else label for label, lemma in wanted.items()}


def _target(word: WordRules, dialect: Dialect) -> Token:
    token = dialect.token("lemma", [fold(word.lemma)])
    return both(token, dialect.classes([POS_CLASSES[word.pos]])) if word.pos in POS_CLASSES else token


def _translate(rule: Entry, word: WordRules, dialect: Dialect, largest: float = inf) -> Sum:
    if not (runs := sum_of(rule.conditions, _target(word, dialect), dialect)):
        raise Inexpressible("No sentence could match it as Apertium tags and divides text.")
    if _size(runs) > largest:
        raise Inexpressible("It is among the longest in .lrx, and with them all lrx-comp would need gigabytes.")
    return runs


def _size(runs: Sum) -> int:
    return sum(len(token) for tokens in runs for _, token in tokens)


def _largest(rule_set: RuleSet, dialect: Dialect) -> float:
    """The size of the largest rule that the file has room for, when it takes the smallest first."""
    sizes: Counter[int] = Counter()
    for word in rule_set.words.values():
        sizes.update(_size(runs) for _, runs in expressed(word, partial(_translate, word=word, dialect=dialect), []))
    total = 0
    for size, count in sorted(sizes.items()):
        total += size * count
        if total > MAX_MATCHES:
            return max(size - 1, _SMALL)
    return inf


def _rules(word: WordRules, dialect: Dialect, largest: float, caveats: list[Caveat]) -> Iterator[_Rule]:
    lemmas = _lemmas(word)

    def translate(rule: Entry) -> Sum:
        spelt(lemmas[rule.sense], _RESERVED)
        return _translate(rule, word, dialect, largest)

    kept = dict(expressed(word, translate, caveats))
    evidence = [rule for rule in kept if rule.weight is not None]
    decisive = [rule for rule in kept if rule.weight is None]
    weights = weigh(word.senses, evidence, decisive, {rule: [*runs.values()] for rule, runs in kept.items()})
    caveats += (left_out(word, rule, _OUTRANKED) for rule in decisive[len(weights.decisive) :])
    yield from _priors(word, dialect, weights.senses, caveats)
    for rule, weight in [*zip(decisive, weights.decisive, strict=False), *zip(evidence, weights.evidence, strict=True)]:
        if reason := differences(rule.conditions):
            caveats.append(Caveat(word.name, rule, reason))
        yield _Rule(f"R{rule.id}", lemmas[rule.sense], weight, kept[rule])


def _priors(word: WordRules, dialect: Dialect, weights: list[int], caveats: list[Caveat]) -> Iterator[_Rule]:
    """A rule with no context for each sense."""
    lemmas = _lemmas(word)
    if (first := word.senses[weights.index(max(weights))].label) != word.most_frequent:
        reason = f"Where no rule matches, the highest prior gives “{first}”, not the fallback “{word.most_frequent}”."
        caveats.append(Caveat(word.name, None, reason))
    if len(set(map(fold, lemmas.values()))) < len(lemmas):
        caveats.append(Caveat(word.name, None, "lrx-proc confuses the senses whose labels differ only in case."))
    for sense, weight in zip(word.senses, weights, strict=True):
        try:
            yield _Rule("prior", spelt(lemmas[sense.label], _RESERVED), weight, run({0: _target(word, dialect)}))
        except Inexpressible as error:
            caveats.append(Caveat(word.name, None, f"The sense “{sense.label}” is never chosen. {error}"))


@lru_cache(1_000)
def _token(token: Token, inner: str) -> str:
    matches = sorted(f"<match{_attributes(match)}{f'>{inner}</match>' if inner else '/>'}" for match in token)
    return matches[0] if len(matches) == 1 else f"<or>{''.join(matches)}</or>"


def _attributes(match: Match) -> str:
    tags = match.tag and f"{match.tag}.{'*' if match.rest is None else match.rest}".removesuffix(".")
    given = {"lemma": match.lemma, "tags": tags}
    return "".join(f" {name}={quoteattr(value)}" for name, value in given.items() if value is not None)


def _comment(text: str) -> str:
    return "<!-- {} -->\n".format(text.replace("--", "-\\u002d"))


def _chunks(contents: Contents, rules: list[_Rule], caveats: list[Caveat]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield from map(_comment, preamble(contents, NOTES, caveats))
    # With "star", the tag pattern n.* also matches <n> alone.
    yield '<lrx glob="star">\n<rules>\n'
    for rule in rules:
        select = f"<select lemma={quoteattr(rule.lemma)}/>"
        for tokens, times in rule.runs.items():
            # Lists of tags are written out, because lrx-comp's memory grows with the square of a def-seq's uses.
            body = "".join(f"    {_token(token, '' if at else select)}\n" for at, token in tokens)
            yield f'  <rule c="{rule.comment}" weight="{rule.weight * times}">\n{body}  </rule>\n'
    yield "</rules>\n</lrx>\n"


def write(contents: Contents) -> Written:
    rule_set, dialect = contents.rule_set, Dialect(contents.rule_set.language, contents.rule_set.tagset)
    caveats: list[Caveat] = []
    largest = _largest(rule_set, dialect)
    rules = [rule for word in rule_set.words.values() for rule in _rules(word, dialect, largest, caveats)]
    return Written(_chunks(contents, rules, caveats), caveats)


FORMAT = Format(
    name="lrx",
    label="Apertium .lrx",
    description="Lexical selection rules for lrx-comp and lrx-proc.",
    suffix=".lrx",
    media_type="application/xml",
    write=write,
    program=True,
    lossy=True,
    notes=NOTES,
)
