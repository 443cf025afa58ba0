import shutil

import openpyxl
import pytest

from evenhand.domain.grading import StaleGrade
from evenhand.workflows.grading.round_queue import round_items
from tests.support.grading import save_round_grade
from tests.support.team import (
    JUDGE_SAYS,
    TEAM,
    by_case,
    grade_round,
    judged_run,
)


def test_no_command_shows_an_open_rounds_grades(cli, calibrate):
    judged_run(cli, [1, 2, 3, 4, 5])
    calibrate("start", *TEAM)
    commands = [("report",), ("agreement",), ("calibrate", "drift"), ("grade", "--rater", "Ann")]
    before = [cli(*command, "--json").json for command in commands]
    bos_view = round_items(rater="Bo")

    grade_round(Ann=by_case)

    assert [cli(*command, "--json").json for command in commands] == before
    assert round_items(rater="Bo") == bos_view
    seen = [calibrate(*c).out for c in (["show", "--json"], ["status", "--json"], ["show"])]
    seen.append(calibrate("grade", "--rater", "Bo", input="q\n").out)
    assert not any(word in "".join(seen) for word in ("So says", "intended", JUDGE_SAYS))
    assert "still open" in calibrate("agree", "--case", "c1", "--grade", 3, code=2).words
    calibrate("close", "--unfinished")
    assert "So says Ann" in cli("report", "--json").out


def test_a_stale_tab_cannot_overwrite_a_rounds_grade(cli, calibrate):
    judged_run(cli, [3])
    calibrate("start", *TEAM)
    save_round_grade(1, 0, 2, rater="Ann")
    with pytest.raises(StaleGrade):
        save_round_grade(1, 0, 5, rater="Ann")


def test_workbooks_for_each_rater_are_read_back(cli, calibrate):
    judged_run(cli, [1, 2, 3, 4, 5])
    calibrate("start", *TEAM)
    files = [one["file"] for one in calibrate("sheets", "--to", "out", "--json").json["workbooks"]]
    for file, grade in zip(files, ("5 - Exemplary", 4), strict=True):
        book = openpyxl.load_workbook(file)
        column = [cell.value for cell in book["Grades"][1]].index("Grade") + 1
        for row in range(2, 7):
            book["Grades"].cell(row, column, grade)
        book.save(file)

    copy = shutil.copy(files[0], "copy.xlsx")
    assert "both Ann's" in calibrate("collect", files[0], copy, code=2).words
    assert "is for round-1" in cli("grade", "--from", copy).words
    assert "saved 5 grades by Ann" in calibrate("collect", *files).words
    assert calibrate("close", "--json").json["fresh"]["overall"]["adjacent"] == 1
    assert "is closed" in calibrate("collect", files[0], code=2).words


def test_workbooks_that_are_handed_out_hold_no_grade_of_the_open_round(cli, calibrate):
    judged_run(cli, [1, 2, 3, 4, 5])
    calibrate("start", *TEAM)
    grade_round(Ann=by_case)
    save_round_grade(1, 0, 2, rater="Bo")
    (written,) = calibrate("sheets", "--to", "out", "--json").json["workbooks"]
    heads, *rows = openpyxl.load_workbook(written["file"])["Grades"].values
    assert (written["rater"], [row[heads.index("Grade")] for row in rows]) == ("Bo", [None] * 4)
    assert "nothing left for Ann" in calibrate("sheets", "--rater", "Ann", code=2).words
