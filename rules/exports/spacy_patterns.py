"""Patterns for spaCy's Matcher and DependencyMatcher, with the rules that combine their matches.

Neither matcher can say "no such token" or "the first such token". So a *test* is some patterns, each of which runs
from the target to one other token, and a condition asks that a test match, that it not match, or that it match the
n-th of the tokens that another test finds. docs/exports.md has the lines that do this.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from corpus.features import FEATURES
from corpus.features.paper import WINDOW
from corpus.tagging.locate import tags_of
from corpus.tagsets import WORD_CLASSES, WordClass
from corpus.tokens import RELATION_NAMES, fold
from rules.engine.conditions import Condition
from rules.engine.ruleset import Entry, WordRules
from rules.exports.base import Caveat, Contents, Format, Inexpressible, Written, expressed
from rules.exports.json_document import compact
from rules.exports.places import CONTENT, PLACES, Content, First, Run, Window, unavailable

Json = dict[str, Any]
#: A token's attributes, each with "IN" or "NOT_IN" values.
Token = dict[str, Json]
#: From the target through a parse: each step's operator and token.
Route = Sequence[tuple[str, Token]]

NOTES = (
    "The patterns expect one sentence at a time, with lemmas, a parse and tags of the file's tagset, all in lower "
    "case. The manual's page on exports has the few lines that prepare sentences and turn matches into senses.",
)
_ATTRIBUTES = {"lemma": "LEMMA", "tag": "TAG", "form": "LOWER", "relation": "DEP"}


def _spelt(attribute: str, values: Sequence[str]) -> list[str]:
    """Values as spaCy has them: our `obj` is also its `dobj`."""
    if attribute != "DEP":
        return list(values)
    return sorted(name for name in {*values, *RELATION_NAMES} if RELATION_NAMES.get(name, name) in values)


def _token(attribute: str, op: str, values: Sequence[str]) -> Token:
    spelt = _spelt(attribute, values)
    return {attribute: {"IN": spelt} if op == "in" else {"NOT_IN": ["", *spelt]}}


def _both(one: Token, other: Token) -> Token:
    token = one | other
    for name in one.keys() & other.keys():
        wanted = [set(side[name]["IN"]) for side in (one, other) if "IN" in side[name]]
        banned = {value for side in (one, other) for value in side[name].get("NOT_IN", ())}
        token[name] = {"IN": sorted(set.intersection(*wanted) - banned)} if wanted else {"NOT_IN": sorted(banned)}
    return token


def _dep(*relations: str) -> Token:
    return _token("DEP", "in", relations)


def _under(*relations: str) -> list[Route]:
    return [[("", {}), (">", _dep(*relations))]]


_NOT_POBJ: Token = {"DEP": {"NOT_IN": ["pobj"]}}
_GOVERNOR: list[Route] = [[("", _NOT_POBJ), ("<", {})], [("", _dep("pobj")), ("<", {}), ("<", {})]]
_OBLIQUE: Token = {"DEP": {"REGEX": "^(obl|nmod(?!:poss$))"}}
#: The preposition is the second token and its object the third; in Universal Dependencies, the other way about.
_PHRASE: Route = [("", {}), (">", _dep("prep", "agent", "iobj")), (">", _dep("pobj", "pcomp"))]
_UD_PHRASE: Route = [("", {}), (">", _OBLIQUE), (">", _dep("case"))]
#: The routes to each syntactic feature's token, with the attribute that it reads there.
_ROUTES: dict[str, tuple[list[Route], str]] = {
    "subj": (_under("nsubj", "nsubj:pass"), "LEMMA"),
    "obj": (_under("obj"), "LEMMA"),
    "prt": (_under("prt"), "LEMMA"),
    "iobj": (_under("iobj"), "LEMMA"),
    "comp": (_under("xcomp", "ccomp", "acomp", "attr", "oprd"), "LEMMA"),
    "det": (_under("det", "poss", "nmod:poss"), "LEMMA"),
    "head": (_GOVERNOR, "LEMMA"),
    "phead": (_GOVERNOR, "TAG"),
    "head_prep": ([[("", _dep("pobj")), ("<", {})], [("", _NOT_POBJ), (">", _dep("case"))]], "LEMMA"),
    "mod": (_under("amod", "compound", "compound:nn", "nummod", "advmod", "npadvmod"), "LEMMA"),
    "dep_rels": ([[("", {}), (">", {})]], "DEP"),
}


def _at(route: Route, step: int, token: Token) -> Route:
    steps = list(route)
    steps[step] = (steps[step][0], _both(steps[step][1], token))
    return steps


def _set_routes(name: str, values: Sequence[str]) -> list[Route]:
    """The routes by which a syntactic feature of many values has one of these."""
    lemma = _token("LEMMA", "in", values)
    if name == "prep":
        return [_at(_under("prep")[0], 1, lemma), _at(_PHRASE, 1, lemma), _at(_UD_PHRASE, 2, lemma)]
    if name == "pobj":
        return [_at(_PHRASE, 2, lemma), _at(_UD_PHRASE, 1, lemma)]
    if name == "deps":
        return [_at(_under(relation)[0], 1, word) for relation, word in _halves(values, ":")]
    if name == "prep_obj":
        pairs = [(_token("LEMMA", "in", [preposition]), noun) for preposition, noun in _halves(values, " ")]
        routes = [_at(_at(_PHRASE, 1, preposition), 2, noun) for preposition, noun in pairs]
        return routes + [_at(_at(_UD_PHRASE, 2, preposition), 1, noun) for preposition, noun in pairs]
    if name not in _ROUTES:
        raise unavailable(name, "spaCy")
    routes, attribute = _ROUTES[name]
    return [_at(route, -1, _token(attribute, "in", values)) for route in routes]


def _halves(values: Sequence[str], mark: str) -> Iterator[tuple[str, Token]]:
    """Every way to cut the values at the mark, which may also be inside a half, as in `nsubj:pass:it`."""
    for value in values:
        for at in (at for at, char in enumerate(value) if char == mark):
            yield value[:at], _token("LEMMA", "in", [value[at + 1 :]])


class _Word:
    """Gathers one word's tests, each once."""

    def __init__(self, word: WordRules, tagset: str) -> None:
        self.word, self.classes = word, WORD_CLASSES.get(tagset, {})
        self.target = _token("LEMMA", "in", [fold(word.lemma)])
        if tags := tags_of(word.pos, tagset):
            self.target |= _token("TAG", "in", ["", *tags])
        self.tests: dict[str, int] = {}
        self._number([self._run({})])

    def _tags(self, *classes: WordClass) -> list[str]:
        return [tag for tag, word_class in self.classes.items() if word_class in classes]

    def _number(self, patterns: list[Json]) -> int:
        return self.tests.setdefault(compact(patterns), len(self.tests))

    def _run(self, tokens: dict[int, Token]) -> Json:
        tokens = tokens | {0: _both(self.target, tokens.get(0, {}))}
        pattern = [tokens.get(offset, {}) for offset in range(min(tokens), max(tokens) + 1)]
        return {"matcher": "Matcher", "target": -min(tokens), "pattern": pattern}

    def _reach(self, step: int, reach: int | None, token: Token) -> Json:
        gap = [{"OP": "*" if reach is None else f"{{0,{reach - 1}}}"}]
        pattern = [self.target, *gap, token][::step]
        return {"matcher": "Matcher", "target": min(step, 0), "pattern": pattern}

    def _tree(self, route: Route) -> Json:
        nodes: list[Json] = [{"RIGHT_ID": "0", "RIGHT_ATTRS": _both(self.target, route[0][1])}]
        for number, (op, token) in enumerate(route[1:], 1):
            nodes.append({"LEFT_ID": str(number - 1), "REL_OP": op, "RIGHT_ID": str(number), "RIGHT_ATTRS": token})
        return {"matcher": "DependencyMatcher", "target": 0, "pattern": nodes}

    def _of_class(self, classes: Sequence[WordClass]) -> list[Token]:
        """A token that the parse calls a particle is one, whatever its tag."""
        tagged = _token("TAG", "in", self._tags(*classes))
        if WordClass.PARTICLE in classes:
            return [tagged, _dep("prt")]
        return [tagged | {"DEP": {"NOT_IN": _spelt("DEP", ["prt"])}}]

    def _nearest(self, place: First | Content, condition: Condition) -> Json:
        if isinstance(place, First):
            tokens, reach, nth, attribute = self._of_class(place.classes), None, 1, "LEMMA"
        else:
            to = _token("LEMMA", "in", ["to"]) | _token("TAG", "in", list(self.classes))
            tokens, reach, nth, attribute = [*self._of_class(CONTENT), to], WINDOW, place.nth, _ATTRIBUTES[place.layer]
        wanted = _token(attribute, condition.op, condition.values)
        return {
            "test": self._number([self._reach(place.step, reach, _both(token, wanted)) for token in tokens]),
            "among": self._number([self._reach(place.step, reach, token) for token in tokens]),
            "nth": nth,
            "leftwards": place.step < 0,
        }

    def _gram(self, place: Run, condition: Condition) -> list[Json]:
        attribute = _ATTRIBUTES[place.layer]
        if len(place.offsets) == 1:
            token = _token(attribute, condition.op, condition.values)
            return [self._any([self._run({place.offsets[0]: token})])]
        parts = map(place.parts, condition.values)
        runs = [self._run({at: _token(attribute, "in", [part]) for at, part in one.items()}) for one in parts]
        known = self._run({at: _token(attribute, "not_in", []) for at in place.offsets})
        return [self._any(runs)] if condition.op == "in" else [self._any([known]), self._any(runs, "not_in")]

    def _any(self, patterns: list[Json], op: str = "in") -> Json:
        return {"test": self._number(patterns), **({"absent": True} if op == "not_in" else {})}

    def _case(self, condition: Condition) -> Json:
        if self.word.lemma.lower() == self.word.lemma.upper():
            raise Inexpressible("spaCy cannot tell capitals from letters that have no case.")
        # The token before it keeps a sentence's first word from counting as capitalised.
        runs: dict[str, Any] = {"lower case": {0: {"IS_LOWER": True}}, "capitalised": {-1: {}, 0: {"IS_LOWER": False}}}
        wanted = condition.op == "in"
        return self._any([self._run(run) for value, run in runs.items() if (value in condition.values) == wanted])

    def _condition(self, condition: Condition) -> list[Json]:
        name, op, values = condition
        place = PLACES.get(name)
        if isinstance(place, Run):
            return self._gram(place, condition)
        if isinstance(place, First | Content):
            return [self._nearest(place, condition)]
        if isinstance(place, Window):
            sides = [(step, reach) for step, reach in ((-1, place.left), (1, place.right)) if reach != 0]
            return [self._any([self._reach(*side, _token("LEMMA", "in", values)) for side in sides], op)]
        if name == "case":
            return [self._case(condition)]
        if FEATURES[name].many or name not in _ROUTES:
            return [self._any([*map(self._tree, _set_routes(name, values))], op)]
        routes, attribute = _ROUTES[name]
        wanted = [self._tree(_at(route, -1, _token(attribute, op, values))) for route in routes]
        among = self._number([*map(self._tree, routes)])
        return [{"test": self._number(wanted), "among": among, "nth": 1, "leftwards": False}]

    def conditions(self, rule: Entry) -> list[Json]:
        return [part for condition in rule.conditions for part in self._condition(condition)]


def _word_json(word: WordRules, tagset: str, caveats: list[Caveat]) -> str:
    gathered = _Word(word, tagset)
    rules = [
        {"id": rule.id, "text": rule.text, "sense": rule.sense, "weight": rule.weight, "conditions": conditions}
        for rule, conditions in expressed(word, gathered.conditions, caveats)
    ]
    about = {"name": word.name, "priors": [[sense.label, sense.prior] for sense in word.senses], "rules": rules}
    return compact(about).removesuffix("}") + f',"tests":[{",".join(gathered.tests)}]}}'


def _chunks(contents: Contents, caveats: list[Caveat]) -> Iterator[str]:
    rule_set = contents.rule_set
    head = {
        "format": "wsdreview-spacy",
        "format_version": 1,
        "title": contents.title,
        "language": rule_set.language,
        "tagset": rule_set.tagset,
        "notes": NOTES,
        "caveats": [caveat.to_json() for caveat in caveats],
    }
    yield compact(head).removesuffix("}") + ',"words":['
    for number, word in enumerate(rule_set.words.values()):
        yield (",\n" if number else "\n") + _word_json(word, rule_set.tagset, [])
    yield "\n]}\n"


def write(contents: Contents) -> Written:
    # The caveats head the file, and translating twice costs less than holding every word's patterns.
    caveats: list[Caveat] = []
    for word in contents.rule_set.words.values():
        expressed(word, _Word(word, contents.rule_set.tagset).conditions, caveats)
    return Written(_chunks(contents, caveats), caveats)


FORMAT = Format(
    name="spacy",
    label="spaCy patterns",
    description="Patterns for Matcher and DependencyMatcher, with the order and weights that choose among matches.",
    suffix=".spacy.json",
    media_type="application/json",
    write=write,
    program=True,
    lossy=True,
    notes=NOTES,
)
