import pytest

from tests.support import grading
from tests.support.accounts import member
from tests.support.sets import cases, write_csv, write_rubric
from tests.support.team import TEAM, by_case, chosen, hold_round, judged_run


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


def test_a_round_from_a_file_makes_no_run_and_later_rounds_draw_on_the_file(cli, calibrate):
    judged_run(cli, [3] * 5)
    rows = [row | {"id": f"new-{row['id']}"} for row in cases([3] * 20)]
    file = write_csv("new.csv", rows)
    first = chosen(calibrate("start", file, "--rubric", "gear", *TEAM, "--json").json)
    assert [run["run"] for run in cli("runs", "--json").json["runs"]] == [1]
    spare = next(row["id"] for row in rows if row["id"] not in first)
    assert chosen(calibrate("change", "--add", spare, "--json").json) == [*first, spare]
    hold_round(Ann=lambda item: 3, Bo=lambda item: 3)
    second = chosen(calibrate("check", "--json").json)
    assert {*second, *first, spare} == {row["id"] for row in rows}
    assert len(second) == 11


@pytest.mark.sqlite_only
def test_a_file_with_no_responses_opens_no_round(calibrate):
    file = write_csv("asked.csv", [{"id": "a", "utterance": "Which boots?", "response": ""}])
    refusal = calibrate("start", file, "--rubric", write_rubric(), *TEAM, code=2).words
    assert "no case has a response" in refusal
    assert calibrate("status", "--json").json["rounds"] == []


@pytest.mark.sqlite_only
def test_a_disabled_rater_can_be_taken_out_and_is_not_enrolled_again(cli, calibrate, workspace):
    judged_run(cli, [3] * 20)
    for name, role in (("Ann", "admin"), ("Bo", "rater"), ("Cy", "rater")):
        member(workspace, name, role)
    calibrate("start", *TEAM, "--rater", "Cy")
    hold_round(Ann=by_case, Bo=by_case, Cy=by_case)
    calibrate("check")
    assert cli("user", "disable", "Cy").code == 0

    assert list(calibrate("again", 1, "--json").json["graded"]) == ["Ann", "Bo"]
    assert list(calibrate("change", 2, "--drop-rater", "cy", "--json").json["graded"]) == [
        "Ann",
        "Bo",
    ]
    assert "disabled" in calibrate("change", 2, "--rater", "Cy", code=2).words
    assert "two raters" in calibrate("change", 2, "--drop-rater", "Bo", code=2).words


@pytest.fixture
def reference(calibrate, discussed):
    for case in ("c1", "c2", "c3"):
        calibrate("agree", "--case", case, "--grade", 1, "--note", "The team's note.")
    calibrate("newcomer", "Dee")


@pytest.mark.sqlite_only
def test_a_newcomer_who_stops_early_is_told_so_and_does_not_join(calibrate, reference):
    calibrate("grade", "--rater", "Dee", input="1\n\nq\n")
    assert "1 of the round's 3 items" in calibrate("close", "--unfinished").words
    assert list(calibrate("check", "--json").json["graded"]) == ["Ann", "Bo"]


@pytest.mark.sqlite_only
def test_a_newcomer_who_read_the_answers_first_is_said_to_have(calibrate, reference, monkeypatch):
    monkeypatch.setenv("EVENHAND_RATER", "Dee")
    calibrate("reference")
    hold_round(Dee=lambda item: 1)
    assert "Dee had seen grades for 3 of them" in calibrate("show").words


@pytest.mark.sqlite_only
def test_a_newcomers_discussion_replaces_no_grade_unasked_and_lifts_no_score(calibrate, reference):
    hold_round(Dee=lambda item: 5)
    assert "The team agreed on 1" in calibrate("agree", "--case", "c1", "--grade", 5, code=2).words
    assert {one["grade"] for one in calibrate("reference", "--json").json["examples"]} == {1}
    assert "in place of 1" in calibrate("agree", "--case", "c1", "--grade", 5, "--replace").words
    assert "the agreed grade on 0 of 3" in calibrate("show").words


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
