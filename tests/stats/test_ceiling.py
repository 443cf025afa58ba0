import pytest

from evenhand.stats.ceiling import human_ceiling


def test_each_rater_and_the_judge_face_the_same_other_raters():
    human = {"a": {"ann": 5, "bo": 4, "cy": 2}, "b": {"ann": 1, "bo": 1}}

    ceiling = human_ceiling(human, {"a": 4, "b": 3})

    ann, bo, cy = ceiling.raters
    # Without Ann the others give 2 (the lower of 4 and 2) and 1: she is 3 and 0 off, the judge 2.
    assert (ann.name, ann.cases, ann.rater.exact, ann.rater.linear) == ("ann", 2, 0.5, 0.625)
    assert (ann.judge.exact, ann.judge.linear) == (0, 0.5)
    assert (bo.rater.linear, cy.rater.linear, cy.judge.exact) == (0.75, 0.5, 1)
    assert cy.judge.weighted_kappa is None
    assert (ceiling.cases, ceiling.people.exact) == (2, pytest.approx(2 / 5))


def test_it_takes_two_blind_grades_on_a_judged_response():
    human = {
        "alone": {"ann": 3},
        "unjudged": {"ann": 3, "bo": 3},
    }
    assert human_ceiling(human, {"alone": 3}) is None


def test_reaching_it_takes_enough_cases_and_more_than_the_commonest_grade():
    # The raters part on a fifth of the cases, so always saying 5 does better in linear alignment.
    pairs = [(5, 5)] * 15 + [(5, 3), (3, 5)] * 2 + [(2, 2)]
    human = {str(n): {"ann": ann, "bo": bo} for n, (ann, bo) in enumerate(pairs)}
    constant = human_ceiling(human, dict.fromkeys(human, 5))
    assert (constant.judge.linear >= constant.people.linear, constant.reached) == (True, False)
    judge = {key: max(one.values()) for key, one in human.items()}
    assert human_ceiling(human, judge).reached
    assert human_ceiling(dict(list(human.items())[-14:]), judge).reached is None
