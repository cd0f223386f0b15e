import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.scoring.answers import as_field, join, read_answers, read_key, read_sense_map, write_answers
from evaluation.scoring.scorer import Score, score
from wsdreview.errors import InputError

SENSE_MAP = read_sense_map("a\nb\na1 2 a\na2 2 a\nb1 4 b\nb2 4 b\na1x 3 a1 2 a\n", "map")


@pytest.mark.parametrize(
    ("right", "answer", "fine", "coarse", "mixed"),
    [
        ("a b", "b", 1, 1, 1),
        ("a", "b", 0, 0, 0),
        ("a", "a b", 0.5, 0.5, 0.5),
        ("a", "a/3 b/1", 0.75, 0.75, 0.75),
        ("a", "a/3 b", 0.5, 0.5, 0.5),
        ("a", "a/0,75 b/0,25", 0.75, 0.75, 0.75),
        ("a", "a !! or b", 1, 1, 1),
        ("a1", "a2", 0, 1, 0),
        ("a", "a1x", 0, 1, 1),
        ("b1 b2", "b", 0, 1, 0.5),
        ("a1x", "a", 0, 1, 1 / 6),
        ("a1 a1x", "a", 0, 1, 0.5),
    ],
)
def test_credit_at_each_grain(right, answer, fine, coarse, mixed):
    answers, key = read_answers(f"w 1 {answer}", "answers"), read_key(f"w 1 {right}", "key")
    credits = [score(answers, key, grain, SENSE_MAP).correct for grain in ("fine", "coarse", "mixed")]
    assert credits == pytest.approx([fine, coarse, mixed])


def test_a_missing_answer_lowers_recall_but_not_precision():
    result = score(read_answers("w 1 a\nw 2\nw 1 b\n", "answers"), read_key("w 1 a\nw 2 a\nw 3 a\nw 4 a", "key"))
    assert result.as_json() == {"correct": 1, "attempted": 1, "total": 4, "precision": 1, "recall": 0.25}


def test_no_scores_add_up_to_no_accuracy():
    assert Score.sum([]).recall is None


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_answers, "\n \n", "is empty"),
        (read_answers, "w 1 a\nw,2,a", "line 2: expected an item"),
        (read_answers, "w 1 a/-0.2 b/-3", "cannot be negative"),
        (read_key, "w 1\n", "gives no senses"),
        (read_sense_map, "w 1.5 a", "line 1: expected a sense"),
    ],
)
def test_a_bad_file_gets_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, "file")


NAMES = st.text("ab /1!.é", min_size=1).filter(str.strip)


@given(st.lists(NAMES, min_size=1, max_size=3, unique_by=as_field))
def test_written_answers_are_read_back(senses):
    answer = dict.fromkeys(senses, 1 / len(senses))
    read = read_answers("".join(write_answers([(("take off.v", "1"), answer)])), "file")
    assert read == {("take_off.v", "1"): pytest.approx({as_field(sense): share for sense, share in answer.items()})}


@given(st.lists(st.sampled_from([*"w1a /\n\r\t\0,.-", "!!", "/1e999", "/nan", "/0", "9" * 400])).map("".join))
def test_damaged_files_are_refused_or_give_shares(text):
    for read in (read_key, read_sense_map):
        with contextlib.suppress(InputError):
            assert read(text, "file")
    with contextlib.suppress(InputError):
        assert all(sum(each.values()) == pytest.approx(1) for each in read_answers(text, "file").values() if each)


@pytest.mark.parametrize(
    ("run", "attempted", "fine", "coarse"),
    [
        ("jhu_english-JHU_final", 4328, 2780.00, 3086.00),
        ("tdp1-duluth3", 4328, 2472.50, 2766.00),
        ("agirre3-ehu-dlist-all", 4255, 2439.70, 2741.03),
        ("agirre3-ehu-dlist-best", 1215, 1007.00, 1048.00),
    ],
)
def test_official_senseval_2_scores(data, run, attempted, fine, coarse):
    folder = data / "senseval2-scoring"
    answers = read_answers((folder / f"{run}.answers").read_text(), run)
    key = read_key((folder / "key").read_text(), "key")
    sense_map = read_sense_map((folder / "sensemap").read_text(), "sensemap")
    assert score(answers, key) == Score(pytest.approx(fine, abs=0.005), attempted, 4328)
    assert score(answers, key, "coarse", sense_map).correct == pytest.approx(coarse, abs=0.005)


@pytest.mark.parametrize("item", ["", "refer.v "])
def test_an_all_words_key_is_joined_by_id_and_its_weights_are_ignored(item):
    key = read_key("d000.s000.t000 a/0.5 b/0.5\nd000.s000.t001 c\n", "key")
    answers = join(read_answers(f"{item}d000.s000.t000 b\n", "answers"), key, "answers", "key")
    assert [(key[reference], answer) for reference, answer in answers.items()] == [(["a", "b"], {"b": 1})]


def test_weights_may_be_written_as_percentages():
    assert read_answers("w 1 a/70% b/30%", "answers") == {("w", "1"): {"a": 0.7, "b": 0.3}}
