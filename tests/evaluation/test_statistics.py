import numpy as np
import pytest
from scipy import stats

from evaluation.scoring.statistics import bootstrap_interval, confusion_matrix, holm, paired_p_value


def test_the_interval_is_that_of_resampling_instances_one_by_one():
    random = np.random.default_rng(1)
    credits = random.choice([0, 1 / 3, 1], 400, p=[0.3, 0.1, 0.6])
    expected = np.quantile(random.choice(credits, (5000, 400)).mean(axis=1), [0.025, 0.975])
    assert bootstrap_interval(credits) == pytest.approx(expected, abs=0.004)


@pytest.mark.parametrize(("wins", "losses"), [(12, 4), (30, 30), (3, 9), (60, 5)])
def test_right_or_wrong_answers_give_mcnemars_p_value(wins, losses):
    first, second = [1] * wins + [0] * losses + [1] * 50, [0] * wins + [1] * losses + [1] * 50
    assert paired_p_value(first, second) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue, abs=0.012)


def test_equal_systems_do_not_differ():
    assert paired_p_value([1, 0, 0.5], [1, 0, 0.5]) == 1


def test_confusions_share_out_each_instance():
    instances = [({"b": 1.0}, ["a", "b"]), ({"a": 0.5, "c": 0.5}, ["a"]), ({}, ["b"])]
    assert confusion_matrix(instances) == {("b", "b"): 1, ("a", "a"): 0.5, ("a", "c"): 0.5, ("b", ""): 1}


def test_holms_method_raises_the_smallest_p_value_most():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
