from pathlib import Path

import openpyxl
import pytest

import evenhand
from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import StaleGrade
from evenhand.store import marks, sightings
from evenhand.workflows.grading.run_queue import RunQueue
from tests.support import grading
from tests.support.sets import write_csv, write_rubric
from tests.support.team import JUDGE_SAYS, judged_run


def human(cli):
    results = cli("report", "--json").json["results"]
    return [(one["human_grade"], one["human_reason"]) for one in results]


def fill(file, *rows):
    book = openpyxl.load_workbook(file)
    sheet = book["Grades"]
    grade = [cell.value for cell in sheet[1]].index("Grade") + 1
    for number, cells in enumerate(rows, 2):
        for column, value in enumerate(cells, grade):
            sheet.cell(number, column, value)
    book.save(file)


@pytest.mark.both_databases
def test_grading_is_blind_and_resumes(cli, workspace):
    judged_run(cli, [5, 4, 3])

    first = cli("grade", "--rater", "Ann", input="2 bad\nThin.\ns\n7\nq\n")
    second = cli("grade", "--rater", "ann", input="4\n\nb\n5\nBetter.\n1\n")

    assert JUDGE_SAYS not in first.out + second.out
    assert "graded 1 of 3" in first.words
    assert "Type one of" in first.err
    assert "Answer 1." not in second.out
    # The input ends at the last reason, and the grade before it is kept.
    assert human(cli) == [(2, "Thin."), (5, "Better."), (1, None)]
    with workspace.reading() as db:
        assert list(marks.marked(db, "gear").values()) == ["bad"]


def test_a_second_rater_finds_nothing_of_the_first_or_the_judge(cli):
    judged_run(cli, [5])
    untouched = evenhand.grade.queue(rater="Bo")
    grading.save_grade(1, 0, 2, rater="Ann", reason="Ann's secret.")
    grading.mark_example(1, 0, "bad")

    assert evenhand.grade.queue(rater="Bo") == untouched
    assert "secret" not in str(untouched)
    grading.save_grade(1, 0, 4, rater="Bo")
    assert grading.item_at(1, 0, rater="Ann").own.grade == 2


def test_a_stale_tab_cannot_overwrite_a_grade(cli):
    judged_run(cli, [5])
    saved = grading.save_grade(1, 0, 2, rater="Ann")
    with pytest.raises(StaleGrade, match="gave this response a 2"):
        grading.save_grade(1, 0, 5, rater="Ann")
    assert grading.save_grade(1, 0, 2, rater="Ann") == saved
    assert grading.save_grade(1, 0, 5, rater="Ann", last_seen=saved.own.id).own.grade == 5


def test_a_grade_after_seeing_the_judge_is_not_blind(cli, workspace):
    judged_run(cli, [5])
    with workspace.writing() as db:
        sightings.record(db, "Ann", [(grading.item_at(1, 0, rater="Ann").response_key, "gear")])
    assert not grading.save_grade(1, 0, 5, rater="Ann").own.blind
    assert grading.save_grade(1, 0, 5, rater="Bo").own.blind


@pytest.mark.both_databases
def test_the_queue_is_paged_and_holds_a_repeated_response_once(cli, workspace):
    judged_run(cli, [5, 4, 3], "--repeat", 2)
    queue = RunQueue(workspace, 1, "Ann")
    first, more = queue.page(-1, 2)
    rest, still_more = queue.page(first[-1].position, 2)
    assert [item.response.case for item in first + rest] == ["c1", "c2", "c3"]
    assert (more, still_more, queue.progress().total) == (True, False, 3)
    assert {(queue.sheet(at).before, queue.sheet(at).after) for at in (2, 3)} == {(0, 4)}


@pytest.mark.parametrize(("position", "grade"), [(0, 6), (0, 3.5), (0, True), (10**20, 3)])
def test_a_bad_save_is_refused(cli, position, grade):
    judged_run(cli, [5])
    with pytest.raises(EvenhandError):
        grading.save_grade(1, position, grade, rater="Ann")


def test_a_workbook_goes_out_and_comes_back(cli):
    judged_run(cli, [5, 4, 3])
    cli("grade", "--rater", "Ann", "--to", "ann.xlsx")
    book = openpyxl.load_workbook("ann.xlsx")
    assert book.sheetnames == ["Grades", "Rubric"]
    assert "4 - Strong" in book["Grades"].data_validations.dataValidation[0].formula1
    assert JUDGE_SAYS not in str([list(sheet.values) for sheet in book])
    fill("ann.xlsx", ["4 - Strong", "Good."], [2])

    assert "saved 2 grades by Ann; 1 left blank" in cli("grade", "--from", "ann.xlsx").words
    assert "saved 0 grades" in cli("grade", "--from", "ann.xlsx").words
    assert human(cli) == [(4, "Good."), (2, None), (None, None)]
    assert "may hold grades" in cli("grade", "--rater", "Ann", "--to", "ann.xlsx").words


@pytest.mark.both_databases
def test_a_workbook_can_be_mended_but_never_undoes_a_grade_given_elsewhere_since(cli):
    judged_run(cli, [5, 4, 3])
    cli("grade", "--rater", "Ann", "--to", "ann.xlsx")
    fill("ann.xlsx", [4], [4], [4])
    cli("grade", "--rater", "Ann", input="3\nOn second thoughts.\n")
    assert "saved 2 grades by Ann. Not saved: c1" in cli("grade", "--from", "ann.xlsx").words

    cli("grade", "--rater", "Ann", "--again", input="s\n4\nA new reason.\n")
    fill("ann.xlsx", [4], [4], [1])
    (read,) = cli("grade", "--from", "ann.xlsx", "--json").json["workbooks"]
    assert (read["kept"], read["replaced"]) == (["c1", "c2"], ["c3"])
    assert human(cli) == [(3, "On second thoughts."), (4, "A new reason."), (1, None)]

    cli("grade", "--rater", "Ann", "--again", "--to", "new.xlsx")
    fill("new.xlsx", [5])
    assert "saved 1 grade by Ann; 2 already known" in cli("grade", "--from", "new.xlsx").words


def test_a_workbook_with_faults_names_each_row_and_saves_nothing(cli):
    judged_run(cli, [5, 4, 3])
    cli("grade", "--rater", "Ann", "--to", "ann.xlsx")
    fill("ann.xlsx", [4], [3.5], [None, "Forgot."])
    done = cli("grade", "--from", "ann.xlsx")
    assert (done.code, "row 3" in done.err, "row 4" in done.err) == (2, True, True)
    assert human(cli) == [(None, None)] * 3


def test_a_workbook_sorted_and_saved_as_csv_keeps_its_grades_apart(cli):
    judged_run(cli, [5, 4])
    cli("grade", "--rater", "Ann", "--to", "ann.xlsx")
    fill("ann.xlsx", [1], [2])
    headings, *rows = openpyxl.load_workbook("ann.xlsx")["Grades"].values
    write_csv("ann.csv", [dict(zip(headings, row, strict=True)) for row in reversed(rows)])
    cli("grade", "--from", "ann.csv")
    assert human(cli) == [(1, None), (2, None)]


LONG = "\n".join(f"Line {n} {'word ' * 30}end" for n in range(300))


@pytest.mark.parametrize("text", [LONG, "=2+3", "<r>a & b</r>"], ids=["long", "formula", "xml"])
def test_a_workbook_shows_all_of_a_response_as_text(cli, text):
    write_csv("long.csv", [{"id": "a", "response": text, "ai_grade": 3}])
    cli("align", "long.csv", "--rubric", write_rubric(), "--judge", "recorded")
    cli("grade", "--rater", "Ann", "--to", "ann.xlsx")
    headings, *rows = openpyxl.load_workbook("ann.xlsx")["Grades"].rows
    cells = [row[[cell.value for cell in headings].index("Response")] for row in rows]
    assert "".join(cell.value for cell in cells) == text
    assert {cell.data_type for cell in cells} == {"s"}


def test_there_must_be_a_run(cli):
    done = cli("grade", "--rater", "Ann")
    assert (done.code, "no runs yet" in done.words, Path(".evenhand").exists()) == (2, True, False)
