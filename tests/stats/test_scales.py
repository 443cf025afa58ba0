"""Every statistic on every kind of scale, against the oracles and against itself."""

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from statsmodels.stats.proportion import proportion_confint

from evenhand.domain.alignment import GradePair, Verdict
from evenhand.domain.rating import FileRating
from evenhand.domain.scale import PASS_FAIL, Scale
from evenhand.stats.agreement import measure_agreement
from evenhand.stats.alignment import measure_alignment
from evenhand.stats.prediction_powered import mean_grade
from tests.support.scales import scales

on_each_scale = pytest.mark.parametrize(
    "scale", list(map(Scale.named, ("pass/fail", "1-4", "1-5", "0-10", "3-7"))), ids=str
)


def graded(scale, raters, seed=0, items=60):
    random = np.random.default_rng(seed)
    truth = random.integers(scale.lowest, scale.highest + 1, items)
    noisy = truth + random.normal(0, 0.3 + scale.span / 8, (raters, items))
    return np.clip(np.rint(noisy), scale.lowest, scale.highest).astype(int)


def aligned(human, judge, scale):
    pairs = [GradePair(int(j), int(h), None) for h, j in zip(human, judge, strict=True)]
    return measure_alignment(pairs, scale=scale)


def agreed(matrix, scale):
    rows = [
        FileRating(f"c{item}", f"r{rater}", int(grade))
        for (rater, item), grade in np.ndenumerate(matrix)
        if not np.isnan(grade)
    ]
    return measure_agreement(rows, scale=scale).criteria["overall"]


@on_each_scale
def test_alignment_matches_scikit_learn_and_statsmodels(scale):
    human, judge = graded(scale, 2)
    found = aligned(human, judge, scale)
    kappa = cohen_kappa_score(human, judge, labels=scale.grades, weights="quadratic")
    assert found.weighted_kappa == pytest.approx(kappa)
    assert np.array_equal(found.confusion, confusion_matrix(human, judge, labels=scale.grades))
    assert found.linear == pytest.approx(1 - np.abs(human - judge).mean() / scale.span)
    assert found.by_human_grade[scale.lowest].cases == (human == scale.lowest).sum()
    passing, at = scale.usual_passing_grade, found.at_passing_grade
    (caught, missed), (alarms, _) = confusion_matrix(human >= passing, judge >= passing)
    assert (at.missed_failures, at.false_alarms) == (missed, alarms)
    interval = proportion_confint(missed, caught + missed, method="wilson")
    assert at.intervals["missed_failures"] == pytest.approx(interval, abs=1e-6)


@on_each_scale
def test_agreement_matches_the_oracles(scale):
    full = graded(scale, 4)
    oracle = fleiss_kappa(aggregate_raters(full.T)[0])
    assert agreed(full, scale).fleiss_kappa == pytest.approx(oracle)
    two = agreed(full[:2], scale)
    assert two.cohen_kappa == pytest.approx(cohen_kappa_score(*full[:2]))
    assert two.pairs[0].items == 60
    assert two.pairs[0].mean_gap == pytest.approx(np.abs(full[0] - full[1]).mean())
    gappy = np.where(np.random.default_rng(1).random(full.shape) < 0.3, np.nan, full)
    for level, value in agreed(gappy, scale).alpha.items():
        expected = krippendorff.alpha(gappy, value_domain=scale.grades, level_of_measurement=level)
        assert value == pytest.approx(expected)


def test_72_of_100_off_by_one_is_76_percent_on_one_to_four():
    human = [1, 2, 3, 4] * 25
    judge = [{1: 2, 2: 1, 3: 4, 4: 3}[grade] for grade in human[:72]] + human[72:]
    found = aligned(human, judge, Scale(1, 4))
    assert (found.linear, found.verdict) == (pytest.approx(0.76), Verdict.NOT_ALIGNED)
    assert "1-4" in aligned(human, judge, Scale(1, 5)).scale_doubt


@pytest.mark.parametrize(("raised", "verdict"), [(50, "aligned"), (51, "not_aligned")])
def test_the_judge_may_be_off_by_a_twelfth_of_the_span(raised, verdict):
    human = np.arange(60) % 10
    assert aligned(human, human + (np.arange(60) < raised), Scale(0, 10)).verdict == verdict


def test_on_pass_fail_only_the_same_grade_is_agreement():
    found = agreed(np.array([[0, 0, 1, 1], [0, 1, 1, 1]]), PASS_FAIL)
    assert (found.exact, found.divergent, found.on_target) == (0.75, 0.25, False)
    assert (found.within_one, found.adjacent) == (None, None)
    assert [item.case for item in found.divergent_items] == ["c1"]
    assert aligned([0, 1], [1, 1], PASS_FAIL).within_one is None


@settings(max_examples=20)
@given(scales, st.integers(0, 99))
def test_moving_a_scale_down_to_zero_changes_no_figure(scale, seed):
    grades, from_zero = graded(scale, 3, seed, items=12), Scale(0, scale.span)
    sides = [(grades, scale), (grades - scale.lowest, from_zero)]

    def figures(matrix, on):
        judged, people = aligned(*matrix[:2], on), agreed(matrix, on)
        mean = mean_grade(matrix[0], range(6), matrix[1, :6], on).value - on.lowest
        return (
            (judged.linear, judged.weighted_kappa, judged.confusion, judged.verdict),
            (judged.at_passing_grade.missed_failures, judged.constant_grade - on.lowest),
            (people.exact, people.divergent, people.alpha, people.pairs, round(mean, 9)),
        )

    assert figures(*sides[0]) == figures(*sides[1])
