import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from evenhand.domain.alignment import GradePair, Targets
from evenhand.stats.alignment import measure_alignment

grade = st.integers(1, 5)


def measured(judge, human, groups=None, **targets):
    groups = groups or range(len(judge))
    pairs = [GradePair(*pair, str(g)) for *pair, g in zip(judge, human, groups, strict=True)]
    return measure_alignment(pairs, Targets(**targets))


def test_the_figures_of_a_set_that_can_be_worked_on_paper():
    human = [1, 2, 3, 4, 5] * 6
    judge = [2, 3, 5, 3, 4, 1, 1, *human[7:]]  # three too high, one of them by 2; three too low
    a = measured(judge, human)
    assert (a.cases, a.exact, a.lenient, a.strict, a.net_bias) == (30, 0.8, 3, 3, 0)
    assert (a.minor, a.major) == (5, 1)
    assert a.linear == pytest.approx(1 - 7 / 4 / 30)
    assert (a.constant_grade, a.constant_linear) == (3, pytest.approx(0.7))
    assert a.confusion[2] == (0, 0, 5, 0, 1)
    assert a.by_human_grade[2].exact == pytest.approx(4 / 6)
    assert (a.verdict, a.band) == ("aligned", "excellent")


def test_a_judge_that_always_says_four_reaches_the_target_and_is_not_aligned():
    a = measured([4] * 20, [5] * 8 + [4] * 7 + [3] * 3 + [2, 1])
    assert (a.linear, a.exact, a.weighted_kappa) == pytest.approx((0.8, 0.35, 0))
    assert a.verdict == "not_aligned"
    assert "matches the judge" in a.reasons[0]
    assert not any("target" in reason for reason in a.reasons)


def test_a_steady_offset_alone_denies_the_verdict():
    human = [1, 2, 3, 4] * 10
    a = measured([h + (n < 20) for n, h in enumerate(human)], human)
    assert a.verdict == "not_aligned"
    assert len(a.reasons) == 1
    assert "0.50 higher" in a.reasons[0]


def test_a_target_for_exact_alignment_is_applied():
    human = [1, 2, 3, 4, 5] * 4
    judge = [2, 1, 4, 3, *human[4:]]
    assert measured(judge, human).verdict == "aligned"
    assert measured(judge, human, exact=0.9).verdict == "not_aligned"


@pytest.mark.parametrize(("cases", "verdict"), [(14, "too_few_cases"), (15, "aligned")])
def test_a_verdict_needs_fifteen_cases(cases, verdict):
    grades = ([1, 2, 3, 4, 5] * 3)[:cases]
    assert measured(grades, grades).verdict == verdict


def test_kappa_is_undefined_when_grades_do_not_vary():
    a = measured([4] * 20, [4] * 20)
    assert (a.weighted_kappa, a.intervals["weighted_kappa"]) == (None, None)
    assert a.undefined == {"weighted_kappa": "grades do not vary"}
    assert a.verdict == "not_aligned"


def test_perfect_agreement_on_few_cases_still_has_an_interval():
    grades = [1, 2, 3, 4, 5] * 3
    intervals = measured(grades, grades).intervals
    assert intervals["exact"] == pytest.approx((0.796, 1), abs=0.001)
    assert intervals["linear"][0] < 0.96


def test_copies_within_a_group_do_not_narrow_the_intervals():
    judge, human = [1, 2, 4, 4, 5, 3, 2, 5] * 4, [1, 3, 4, 2, 5, 3, 1, 4] * 4
    once = measured(judge, human).intervals
    copied = measured(judge * 10, human * 10, list(range(32)) * 10).intervals
    for figure, interval in once.items():
        assert copied[figure] == pytest.approx(interval, abs=0.02)


def test_the_intervals_cover_the_truth_about_as_often_as_they_claim():
    random = np.random.default_rng(1)

    def draw(cases):
        human = random.integers(1, 6, cases)
        judge = np.clip(human + random.choice([-2, -1, 0, 0, 0, 1, 1], cases), 1, 5)
        return measured(judge.tolist(), human.tolist())

    truth, samples = draw(50_000), [draw(50) for _ in range(200)]
    for figure in ("exact", "linear", "weighted_kappa"):
        true = getattr(truth, figure)
        covered = sum(s.intervals[figure][0] <= true <= s.intervals[figure][1] for s in samples)
        assert 180 <= covered <= 198, figure


@given(st.lists(st.tuples(grade, grade), min_size=2, max_size=40), st.randoms())
def test_kappa_matches_scikit_learn_and_order_changes_nothing(pairs, random):
    judge, human = zip(*pairs, strict=True)
    a = measured(judge, human)
    if len({*judge, *human}) > 1:
        oracle = cohen_kappa_score(judge, human, labels=[1, 2, 3, 4, 5], weights="quadratic")
        assert a.weighted_kappa == pytest.approx(oracle)
    random.shuffle(pairs)
    assert measured(*zip(*pairs, strict=True)) == a


def test_missed_failures_and_false_alarms_are_counted_at_the_passing_grade():
    pairs = [GradePair(4, 3, None)] * 6 + [GradePair(2, 1, None)] * 14
    pairs += [GradePair(3, 4, None)] * 2 + [GradePair(5, 4, None)] * 28
    found = measure_alignment(pairs, passing_grade=4).at_passing_grade
    assert (found.people_failed, found.missed_failures) == (20, 6)
    assert (found.people_passed, found.false_alarms) == (30, 2)
    assert found.intervals["missed_failures"] == pytest.approx((0.1455, 0.5190), abs=1e-4)

    own = measure_alignment([GradePair(4, 3, None, passing_grade=3)], passing_grade=4)
    assert own.at_passing_grade.people_failed == 0
    assert own.at_passing_grade.intervals["missed_failures"] is None


def test_failures_missed_in_a_few_groups_tell_less_than_as_many_apart():
    def width(group_of):
        pairs = [GradePair(4 if n < 20 else 1, 1, group_of(n)) for n in range(60)]
        low, high = measure_alignment(pairs).at_passing_grade.intervals["missed_failures"]
        return high - low

    assert width(lambda n: str(n // 10)) > 2 * width(lambda n: None)
