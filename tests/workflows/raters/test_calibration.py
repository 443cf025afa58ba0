import pytest

from tests.support.grading import save_grade
from tests.support.team import TEAM, by_case, chosen, far_off, grade_round, hold_round, judged_run


def test_only_fresh_responses_make_a_team_calibrated(cli, calibrate):
    judged_run(cli, [1, 2, 3, 4, 5] * 6)
    first = chosen(calibrate("start", *TEAM, "--json").json)
    hold_round(Ann=by_case, Bo=far_off)
    calibrate("again")
    assert hold_round(Ann=by_case, Bo=by_case).discussed.overall.exact == 1
    assert (
        "on gear, round 1 fell below the target"
        in calibrate("status", "--require-calibrated", code=1).words
    )

    assert set(chosen(calibrate("start", "--json").json)).isdisjoint(first)
    hold_round(Ann=by_case, Bo=far_off)
    assert "did not carry over" in calibrate("status").words

    calibrate("check")
    assert hold_round(Ann=by_case, Bo=by_case).items == 12
    trend = calibrate("status", "--require-calibrated", "--json").json["criteria"]["gear"]["trend"]
    assert [(p["fresh"], p["within_one"]) for p in trend] == [(1, 0), (0, 1), (1, 0), (1, 1)]


def test_every_criterion_must_meet_the_target(cli, calibrate):
    judged_run(cli, [3] * 8, rubrics=("gear", "tone"))
    calibrate("start", *TEAM)
    hold_round(Ann=by_case, Bo=lambda i: far_off(i) if i.criterion == "tone" else by_case(i))
    assert "Not calibrated: on tone, round 1 fell below the target." in calibrate("status").words
    assert (
        "gear, tone. Say which is meant with --criterion"
        in calibrate("agree", "--case", "c1", "--grade", 3, code=2).words
    )
    assert "discussed every response" in calibrate("start", code=2).words


def test_no_further_round_is_advised_while_one_is_open(cli, calibrate):
    judged_run(cli, [3] * 8)
    assert "Next: evenhand calibrate start" in calibrate("status").words
    calibrate("start", *TEAM)
    grade_round(Ann=by_case, Bo=by_case)
    words = calibrate("status").words
    assert ("calibrate start" in words, "calibrate close 1" in words) == (False, True)


@pytest.mark.sqlite_only
def test_a_verdict_names_whom_it_leaves_out(cli, calibrate):
    judged_run(cli, [1, 2, 3, 4, 5] * 4)
    calibrate("check", *TEAM, "--rater", "Cy", "--size", 6)
    grade_round(Ann=by_case, Bo=by_case)
    assert "Cy (0 of 6)" in calibrate("close", "--unfinished").words
    status = calibrate("status", "--require-calibrated", code=1).words
    assert "too few blind grades from Cy (0 of 6)" in status

    save_grade(1, 0, 1, rater="Cy")
    calibrate("check", *TEAM, "--size", 6)
    hold_round(Ann=by_case, Bo=by_case)
    assert "leaves out Cy (not in it)" in calibrate("status", "--require-calibrated").words
