import pytest

from tests.support import grading
from tests.support.sets import cases, write_csv, write_rubric
from tests.support.team import TEAM, chosen, judged_run


def test_the_proposal_spans_the_scale_and_takes_in_borderline_responses(cli, calibrate):
    judged_run(cli, [1, 3, 5] + [4] * 40)
    grading.save_grade(1, 20, 3, rater="Ann")
    proposed = chosen(calibrate("start", *TEAM, "--size", 5, "--json").json)
    assert len(proposed) == 5
    assert {"c1", "c2", "c3", "c21"} < set(proposed)


def test_a_round_starts_from_a_file_with_no_judge(calibrate):
    file = write_csv("cases.csv", cases([3] * 20))
    assert calibrate("start", file, "--rubric", write_rubric(), *TEAM, "--json").json["items"] == 8


def test_the_lead_changes_a_round_but_loses_no_grade(cli, calibrate):
    judged_run(cli, [3] * 5)
    assert "It takes 5 fresh" in calibrate("start", *TEAM, "--case", "c1", "--case", "c2").words
    changed = calibrate("change", "--drop", "c1", "--add", "c3", "--rater", "Cy", "--json").json
    assert (chosen(changed), list(changed["graded"])) == (["c2", "c3"], ["Ann", "Bo", "Cy"])
    calibrate("grade", "--rater", "cy", input="4\n\nq\n")
    assert "already graded" in calibrate("change", "--drop", "c2", code=2).words
    assert "would lose" in calibrate("cancel", code=2).words
    assert "waiting for Ann (0 of 2)" in calibrate("close", code=2).words
    assert "no agreement to measure" in calibrate("close", "--unfinished").words


def test_a_newcomer_sees_where_they_differ_and_why(calibrate, discussed):
    assert "reference set is empty" in calibrate("newcomer", "Dee", code=2).words
    calibrate("agree", "--case", "c1", "--grade", 3, "--note", "No sizes given.")
    calibrate("agree", "--case", "c2", "--grade", 4)
    calibrate("newcomer", "Dee")
    assert "No sizes" not in calibrate("grade", "--rater", "Dee", input="4\n\n4\n\n").out
    words = calibrate("close").words
    assert "Dee gave the agreed grade on 1 of 2" in words
    assert "Dee 4 Agreed 3: No sizes given." in words
    assert list(calibrate("check", "--json").json["graded"]) == ["Ann", "Bo", "Dee"]


def test_a_run_without_a_judge_is_the_latest_only_for_rounds(cli, calibrate):
    judged_run(cli, [3] * 5)
    rows = [row | {"id": f"new-{row['id']}"} for row in cases([3] * 20)]
    calibrate("start", write_csv("new.csv", rows), "--rubric", "gear", *TEAM)
    assert cli("report", "--json").json["run"] == 1
    assert cli("report", 2, "--json").json["judge"] == "none"
    assert all(case.startswith("new-") for case in chosen(calibrate("check", "--json").json))


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["start", "--rater", "Ann", "--rater", "ANN"], "two raters or more"),
        (["start", *TEAM, "--case", "c9"], "no response for case 'c9'"),
        (["start", *TEAM, "--size", 0], "from 1 to 1,000"),
        (["close"], "no rounds yet"),
        (["show", 10**20], "There is no round"),
        (["agree", "--grade", 3], "both --case and --grade"),
    ],
)
def test_mistakes_are_explained(cli, calibrate, arguments, words):
    judged_run(cli, [3])
    assert words in calibrate(*arguments, code=2).words
    assert calibrate("status", "--json").json["rounds"] == []
