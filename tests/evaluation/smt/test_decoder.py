from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.alignment import Bitext
from corpus.alignment.aligner import Sentences
from evaluation.smt import Occurrence, Translator, Variant, coverage, tagged_examples, translate_targets
from evaluation.smt.decoder import DISTORTION, WORD_BONUS, Decoder
from evaluation.smt.language_model import LanguageModel
from evaluation.smt.lexicon import Option
from tests.factories import tagged

PEOPLE = [("ana", "ana"), ("pedro", "pedro"), ("ela", "she"), ("ele", "he")]
VERBS = [("viu", "saw"), ("pintou", "painted"), ("comprou", "bought")]
THINGS = [("carro", "car"), ("livro", "book"), ("barco", "boat")]
COLOURS = [("", ""), ("azul", "blue"), ("verde", "green"), ("novo", "new")]
HELD_OUT = "ela comprou um barco verde"
PAIRS = [
    (f"{quem} {fez} um {coisa} {cor}", f"{who} {did} a {colour} {thing}")
    for (quem, who), (fez, did), (coisa, thing), (cor, colour) in product(PEOPLE, VERBS, THINGS, COLOURS)
    if (coisa, cor) != ("barco", "verde")
] + [
    (f"{quem} {rest}", f"{who} {translation}")
    for quem, who in PEOPLE
    for rest, translation in [
        *[("roubou um banco", "robbed a bank")] * 3,
        *[("pintou um banco", "painted a bench")] * 2,
        ("toca piano", "plays the piano"),
        ("toca", "plays"),
    ]
]


@pytest.fixture(scope="module")
def bitext():
    return Bitext(PAIRS, "pt", "en")


@pytest.fixture(scope="module")
def translator(bitext):
    return Translator(bitext)


@pytest.mark.parametrize(
    ("sentence", "translation"),
    [
        (HELD_OUT, "she bought a green boat"),
        ("Pedro roubou um carro azul", "pedro robbed a blue car"),
        ("ele toca piano", "he plays the piano"),
        ("Zé viu um livro", "zé saw a book"),
        ("", ""),
    ],
)
def test_whole_sentences_are_translated_reordered_and_filled_out(translator, sentence, translation):
    assert translator.translate(sentence) == translation


def test_the_language_model_changes_the_translation_of_a_word(translator):
    assert translator.translate_target(*tagged("*banco")).target == "bank"
    assert translator.translate_target(*tagged("ela roubou um *banco")) == ("she robbed a bank", "bank")
    assert translator.translate_target(*tagged("ela pintou um *banco")) == ("she painted a bench", "bench")


def test_the_target_is_followed_through_reordering(translator):
    assert translator.translate_target(*tagged("ela viu um *carro azul")) == ("she saw a blue car", "car")


def targets(bitext, variant):
    occurrences = [
        Occurrence("manga.n", *tagged("ela comprou uma *manga")),
        Occurrence("banco.n", *tagged("ela roubou um *banco")),
    ]
    examples = [("manga.n", "manga", "sleeve"), *[("manga.n", "manga", "mango")] * 3, ("banco.n", "banco", "Park_Seat")]
    glosses = {"manga.n": ["sleeve", "mango"], "banco.n": ["shoal of fish", "Park_Seat"]}
    return [found.target for found in translate_targets(bitext, occurrences, variant, examples, glosses)]


def test_the_two_adaptations_are_cumulative(bitext):
    assert targets(bitext, Variant.PLAIN) == ["", "bank"]
    assert targets(bitext, Variant.AUGMENTED) == ["mango", "bank"]
    assert targets(bitext, Variant.RESTRICTED) == ["mango", "Park_Seat"]


def test_coverage_counts_every_form_of_a_lemma(bitext):
    assert coverage(bitext, {"roubar.v": "roubar", "manga.n": "manga"}) == {"roubar.v": 12, "manga.n": 0}


def test_examples_carry_their_translations(bitext):
    examples = tagged_examples(bitext, {"banco-n": ("banco", "n")})
    assert len(examples) == 20
    found = {(each.word, each.tokens.forms[1], each.tokens.forms[each.position], each.translation) for each in examples}
    assert found == {("banco-n", "roubou", "banco", "bank"), ("banco-n", "pintou", "banco", "bench")}


options = st.builds(Option, st.lists(st.sampled_from("abcz"), max_size=2).map(tuple), st.floats(-5, 0))


@given(st.lists(st.lists(options, min_size=1, max_size=3), max_size=6))
def test_each_word_is_translated_once_and_no_other_choice_for_one_scores_higher(choices):
    model = LanguageModel(Sentences(["abc", "cab", "bca", "abb"]))

    def score(sentence):
        ids = model.encode(word for _, option in sentence for word in option.words)
        origins = [-1, *(origin for origin, _ in sentence if origin is not None), len(choices)]
        return (
            model.continuation([model.edge, model.edge, *ids, model.edge])
            + sum(option.score for _, option in sentence)
            + WORD_BONUS * model.word_entropy * len(ids)
            - DISTORTION * sum(abs(second - first - 1) for first, second in pairwise(origins))
        )

    units = Decoder(model, [Option(("a",), -1)]).translate(choices)
    assert sorted(unit.origin for unit in units if unit.origin is not None) == list(range(len(choices)))
    found = [
        (unit.origin, Option(unit.words, unit.score - WORD_BONUS * model.word_entropy * len(unit.words)))
        for unit in units
    ]
    for place, (origin, _) in enumerate(found):
        for other in choices[origin] if origin is not None else ():
            assert score([*found[:place], (origin, other), *found[place + 1 :]]) <= score(found) + 1e-6
