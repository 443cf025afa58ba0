import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.domain.correction import Correction
from evenhand.domain.scale import PASS_FAIL, Scale
from evenhand.stats.correction import Sample, cross_fit, fit_correction


def plain(judge, human):
    return Sample(judge, human, [None] * len(judge))


def mapped(judge, human):
    return list(fit_correction(plain(judge, human)).grades.values())


def test_a_steady_offset_is_removed_even_from_grades_never_seen():
    assert mapped([3, 4] * 10, [2, 3] * 10) == [1, 1, 2, 3, 4]


def test_a_judge_that_agrees_is_left_alone():
    assert mapped([2, 3, 5] * 5, [2, 3, 5] * 5) == [1, 2, 3, 4, 5]


def test_a_timid_judge_is_stretched_which_no_shift_could_do():
    assert mapped([2, 3, 4] * 20, [1, 3, 5] * 20)[1:4] == [1, 3, 5]


def test_the_commonest_grade_does_not_swallow_the_rest():
    judge, human = [2] * 10 + [3] * 30, [4] * 4 + [5] * 36
    assert mapped(judge, human)[1:3] == [4, 5]


def test_a_case_is_graded_by_a_map_that_never_saw_its_group():
    judge, human = [2, 4] * 15 + [1, 5], [1, 3] * 15 + [1, 5]
    groups = ["biased"] * 30 + ["fair"] * 2
    assert cross_fit(plain(judge, human), groups) == [2, 4] * 15 + [1, 4]


def test_one_group_leaves_nothing_to_fit_on():
    assert cross_fit(plain([2, 4] * 5, [1, 3] * 5), "g" * 10) == [2, 4] * 5


def test_an_offset_on_eleven_grades_is_removed():
    human = list(range(9)) * 4
    sample = Sample([grade + 2 for grade in human], human, [None] * 36, Scale(0, 10))
    assert sample.corrected(fit_correction(sample)) == human


def test_scores_part_what_whole_grades_cannot_and_keep_the_spread():
    random = np.random.default_rng(0)
    worth = random.random(400)
    human = (worth * 5).astype(int) + 1
    scores = (3 + worth * 1.5 + random.normal(0, 0.05, 400)).round(1)
    sample = Sample(scores.round().astype(int).tolist(), human.tolist(), scores.tolist())
    unseen = sample.take(range(100, 400))
    grades = unseen.corrected(fit_correction(sample.take(range(100))))
    assert np.mean(np.equal(unseen.judge, unseen.human)) < 0.3
    assert np.mean(np.equal(grades, unseen.human)) > 0.75
    assert abs(np.std(grades) - np.std(unseen.human)) < 0.1


def test_a_lenient_pass_fail_judge_gets_a_higher_bar():
    scores = [0.1, 0.6, 0.7, 0.9] * 10
    fitted = fit_correction(Sample([0, 1, 1, 1] * 10, [0, 0, 0, 1] * 10, scores, PASS_FAIL))
    assert [fitted.apply(1, None, score) for score in (0.0, 0.7, 0.9, None)] == [0, 0, 1, 1]


def test_scores_below_any_that_were_met_lose_a_grade_at_a_time():
    scores = [3.0, 3.2, 3.8, 4.0] * 10
    fitted = fit_correction(Sample([3, 3, 4, 4] * 10, [4, 4, 5, 5] * 10, scores))
    assert [fitted.apply(1, None, score) for score in (1.5, 2.5, 3.0, 5)] == [2, 3, 4, 5]


def test_a_stored_correction_of_checks_still_grades_by_them():
    checks = {"weights": {"a": 0.75, "b": 0.25}, "from_score": {1: 0, 4: 0.7}}
    stored = Correction(
        judge="local", rubric_text="", grades={1: 1, 2: 2, 3: 3, 4: 4}, checks=checks
    )
    assert [stored.apply(2, given, 3.0) for given in ({"a": 1, "b": 0}, {"b": 0.5}, None)] == [
        4,
        1,
        2,
    ]


@st.composite
def samples(draw):
    scale = draw(st.sampled_from([PASS_FAIL, Scale(1, 5), Scale(0, 10)]))
    grade = st.sampled_from(scale.grades)
    score = st.none() | st.floats(scale.lowest, scale.highest)
    cases = draw(st.lists(st.tuples(grade, grade, score), min_size=1, max_size=8))
    return Sample(
        *zip(*cases * draw(st.integers(1, 6)), strict=True), scale, draw(st.none() | grade)
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(samples())
def test_any_sample_gives_a_correction_that_keeps_order_and_scale(sample):
    correction, scale = fit_correction(sample), sample.scale
    rising = [correction.apply(grade, None, grade) for grade in scale.grades]
    assert rising == sorted(rising)
    assert set(rising) <= set(scale.grades)
    if (line := sample.held_line) and line > scale.lowest:
        assert max(correction.apply(line - 1, None, score) for score in (None, line - 0.5)) < line
