import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.stats.kappa import cohen_kappa, weighted_kappa


def table(first, second):
    return confusion_matrix(first, second, labels=ONE_TO_FIVE.grades)


def test_unused_grades_keep_their_place_on_the_scale():
    counts = table([1, 1, 2, 5, 5, 2, 1, 5], [1, 2, 2, 5, 2, 5, 1, 5])
    assert weighted_kappa(counts) == pytest.approx(0.6082, abs=5e-5)


def test_a_constant_rater_scores_zero():
    counts = table([4] * 20, [5] * 8 + [4] * 7 + [3] * 3 + [2, 1])
    assert (cohen_kappa(counts), weighted_kappa(counts)) == (0, 0)


def test_a_stack_of_tables_matches_scikit_learn():
    grades = np.random.default_rng(1).integers(1, 6, size=(10, 2, 12))
    tables = [table(*pair) for pair in grades]
    for kappa, weights in ((cohen_kappa, None), (weighted_kappa, "quadratic")):
        expected = [
            cohen_kappa_score(*pair, labels=ONE_TO_FIVE.grades, weights=weights) for pair in grades
        ]
        assert kappa(tables) == pytest.approx(expected)


@pytest.mark.parametrize("kappa", [cohen_kappa, weighted_kappa])
def test_one_grade_throughout_and_no_grades_are_undefined(kappa):
    assert np.isnan(kappa([table([4, 4], [4, 4]), np.zeros((5, 5))])).all()
