import openpyxl
import pytest

import evenhand
from evenhand.workflows.grading.sample_queue import SampleQueue
from tests.support.criteria import human_grades, run_on_three

pytestmark = pytest.mark.sqlite_only


@pytest.mark.parametrize("command", [["grade"], ["calibrate", "grade"]])
def test_the_terminal_shows_a_response_once_and_asks_for_each_criterion(cli, judge_server, command):
    run_on_three(judge_server)
    evenhand.calibrate.start(raters=["Ann", "Bo"], cases=["c1", "c2"])
    done = cli(*command, "--rater", "Ann", input="4\n\n3\nfail\n\n0\n\n5\n\np\n\n10\n\n")
    assert [done.out.count(f"Answer {n},") for n in (1, 2)] == [1, 1]
    assert "Grade on safe:" in done.out
    assert "p pass, f fail" in done.err
    if "calibrate" in command:
        evenhand.calibrate.close(unfinished=True)
    assert human_grades() == [4, 0, 0, 5, 1, 10]


def test_a_workbook_has_a_row_for_each_response_and_columns_for_each_criterion(cli, judge_server):
    run_on_three(judge_server)
    cli("grade", "--rater", "Ann", "--to", "ann.xlsx")
    book = openpyxl.load_workbook("ann.xlsx")
    headings, *rows = book["Grades"].rows
    grades = [cell.column - 1 for cell in headings if cell.value.startswith("Grade")]
    assert [headings[at].value for at in grades] == [
        "Grade: gear",
        "Grade: safe (pass/fail)",
        "Grade: tone (0-10)",
    ]
    for row, given in zip(rows, ([4, "Fail", 0], [None, 4, 10]), strict=True):
        for at, grade in zip(grades, given, strict=True):
            row[at].value = grade
    book.save("ann.xlsx")
    assert "row 3, safe (pass/fail): '4' is not a grade" in cli("grade", "--from", "ann.xlsx").words
    rows[1][grades[1]].value = "yes"
    book.save("ann.xlsx")
    assert "saved 5 grades by Ann; 1 left blank" in cli("grade", "--from", "ann.xlsx").words
    assert human_grades() == [4, 0, 0, None, 1, 10]


def test_the_rubrics_of_a_run_share_one_sample(workspace, judge_server):
    run_on_three(judge_server, 12)
    evenhand.spot_check(size=4)
    queue = SampleQueue(workspace, 1, "Ann")
    sheet = queue.sheet(queue.first())
    assert (len(sheet.items), sheet.place) == (3, (1, 4))
