import numpy as np
import pytest

from evenhand.domain.scale import ONE_TO_FIVE, PASS_FAIL
from evenhand.stats.proof import merit_of, merits_with_noise, prove, prove_correction

HUMAN = [1, 2, 3, 4] * 3
HIGH = [grade + 1 for grade in HUMAN]
ALONE = range(12)


def test_a_steady_gain_is_better_and_its_reverse_is_worse():
    proof = prove(HUMAN, HIGH, HUMAN, ALONE)
    assert (proof.verdict, proof.gain, proof.more_grades) == ("better", 0.25, None)
    assert prove(HUMAN, HUMAN, HIGH, ALONE).verdict == "worse"


def test_a_group_counts_once():
    proof = prove(HUMAN, HIGH, HUMAN, "aaaabbbbcccc")
    assert (proof.verdict, proof.groups, proof.p_value) == (
        "not_proven",
        3,
        pytest.approx(1 / 8, abs=0.02),
    )


def test_a_small_gain_says_how_many_more_grades_would_settle_it():
    proof = prove(HUMAN, HIGH, HUMAN[:2] + HIGH[2:], ALONE)
    # z² = 2, so 6.18 / 2 times 12 cases: 25.1 more, rounded up to fives.
    assert (proof.verdict, proof.more_grades) == ("not_proven", 30)


def test_no_change_is_not_proven_and_more_grades_would_not_help():
    proof = prove(HUMAN, HIGH, HIGH, ALONE)
    assert (proof.verdict, proof.p_value, proof.more_grades) == ("not_proven", 1, None)
    assert proof.chance_better == 0.5


def test_the_test_of_linear_alignment_alone_is_exact():
    assert prove(HUMAN, HIGH, HUMAN, ALONE, linear_only=True).p_value == 2**-12


def test_a_fall_in_kappa_is_worse_though_the_mean_gap_is_the_same():
    human = [1, 2, 4, 5] * 15
    proof = prove(human, [2, 1, 5, 4] * 15, [3, 2, 4, 3] * 15, range(60))
    assert (proof.verdict, proof.gain) == ("worse", 0)
    assert proof.chance_better < 0.05


def test_a_fail_is_a_grade():
    proof = prove([0, 1] * 6, [1] * 12, [0, 1] * 6, ALONE, PASS_FAIL)
    assert (proof.verdict, proof.gain) == ("better", 0.5)


def test_collapsing_to_one_grade_cannot_win_even_against_a_judge_at_chance():
    human = [4] * 36 + [3, 5] * 2
    proof = prove(human, [1, 1, 2, 2] * 10, [4] * 40, range(40))
    assert proof.p_value < 0.001
    assert (proof.verdict, proof.kappa_held, proof.more_grades) == ("not_proven", False, None)


def test_nearly_collapsing_cannot_win_either():
    human = [4] * 55 + [1] * 5
    proof = prove(human, [5] * 55 + [1] * 5, [3] + [4] * 59, range(60))
    assert proof.gain > 0.15
    assert (proof.verdict, proof.kappa_held) == ("not_proven", False)


def test_noise_passes_at_most_one_time_in_twenty():
    random = np.random.default_rng(0)
    passed = 0
    for _ in range(300):
        human = random.integers(1, 6, 60)
        before, after = np.clip(human + random.integers(-1, 2, (2, 20)).repeat(3, axis=1), 1, 5)
        passed += prove(human, before, after, np.arange(60) // 3).verdict == "better"
    assert 0 < passed <= 20


def test_the_best_of_several_noises_passes_no_more_often():
    random = np.random.default_rng(0)
    allowed_for, ignored = 0, 0
    for _ in range(100):
        human = random.integers(1, 6, 40)
        before, *changes = np.clip(human + random.integers(-1, 2, (7, 40)), 1, 5)
        best, *rivals = sorted(changes, key=lambda grades: np.abs(grades - human).sum())
        allowed_for += prove(human, before, best, range(40), rivals=rivals).verdict == "better"
        ignored += prove(human, before, best, range(40)).verdict == "better"
    assert allowed_for <= 5 < ignored


def test_the_noise_of_merits_is_the_jackknifes_over_groups():
    random = np.random.default_rng(0)
    human, before, *changes = random.integers(1, 6, (4, 24))
    groups = np.arange(24) // 2
    found, noise = merits_with_noise(human, before, changes, groups, ONE_TO_FIVE)

    def merits(kept):
        return [merit_of(human[kept], before[kept], one[kept], ONE_TO_FIVE) for one in changes]

    without_each = np.array([merits(groups != group) for group in range(12)])
    assert found == pytest.approx(merits(groups >= 0))
    assert noise == pytest.approx(11 * np.cov(without_each.T, bias=True))


def test_a_correction_is_proven_by_a_steady_gain_that_leaves_kappa_alone():
    random = np.random.default_rng(0)
    verdicts = []
    for _ in range(20):
        human = random.integers(2, 5, 40)
        unbiased = np.clip(human + random.integers(-2, 3, 40), 1, 4)
        grades = human, unbiased + 1, unbiased, range(40)
        verdicts.append([test(*grades).verdict == "better" for test in (prove, prove_correction)])
    by_merit, as_a_correction = np.array(verdicts).T
    assert (as_a_correction >= by_merit).all()
    assert as_a_correction.sum() > by_merit.sum()
