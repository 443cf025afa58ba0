from evenhand.store import sightings
from evenhand.workflows.grading.round_queue import round_items
from tests.support import grading
from tests.support.team import TEAM, by_case, hold_round, judged_run


def test_closing_gives_the_agenda(calibrate, discussed):
    assert [(item.case, item.range) for item in discussed.agenda] == [("c1", 3)]
    words = calibrate("show").words
    assert "Case c1 gear; chosen as a 1" in words
    assert "Bo 5: So says Bo. Ann 2: So says Ann." in words
    assert "is closed" in calibrate("grade", "--rater", "Ann", code=2).words
    item = grading.item_at(1, 0, rater="Bo")
    assert not grading.save_grade(1, 0, 2, rater="Bo", last_seen=item.own.id).own.blind


def test_grades_given_after_seeing_the_judge_do_not_calibrate(cli, calibrate, workspace):
    judged_run(cli, [1, 2, 3, 4, 5])
    calibrate("start", *TEAM)
    with workspace.writing() as db:
        sightings.record(db, "Bo", [(round_items(rater="Bo")[0].response_key, "gear")])
    assert hold_round(Ann=by_case, Bo=by_case).fresh.not_blind == 1
    assert "no round has had 5 fresh responses" in calibrate("status").words
