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


def three_raters(truth):
    """Each rater is one too low on a different fifth of the cases."""
    return {
        str(n): {name: grade - (n % 5 == place) for place, name in enumerate(("ann", "bo", "cy"))}
        for n, grade in enumerate(truth)
    }


def replaces(truth, judge):
    return human_ceiling(
        three_raters(truth), dict(zip(map(str, range(999)), judge, strict=False))
    ).replaces_rater


def test_a_judge_replaces_a_rater_if_it_is_as_close_to_the_others():
    truth = [2, 3, 4, 5] * 15
    assert replaces(truth, truth) is True
    assert replaces(truth, [grade - 1 for grade in truth]) is False


def test_replacing_a_rater_takes_three_raters_of_thirty_cases():
    truth = [2, 3, 4, 5] * 15
    assert replaces(truth[:29], truth) is None
    pairs = {key: {"ann": g["ann"], "bo": g["bo"]} for key, g in three_raters(truth).items()}
    assert human_ceiling(pairs, dict.fromkeys(pairs, 3)).replaces_rater is None


def test_always_saying_five_replaces_no_rater_though_it_wins_most_cases():
    assert replaces([5] * 190 + [2] * 10, [5] * 200) is False
