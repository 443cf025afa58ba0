from io import BytesIO

import pytest
from openpyxl import load_workbook

from evenhand.workflows.grading.round_queue import round_items
from evenhand.workflows.raters.reference import promote_example, record_agreed
from evenhand.workflows.raters.round_overview import round_overview
from evenhand.workflows.raters.round_result import close_round
from evenhand.workflows.raters.round_setup import start_newcomer, start_round
from tests.support.accounts import caller, member
from tests.support.pages import unstamped, words
from tests.support.team import JUDGE_SAYS, by_case, grade_round, hold_round, judged_run

GRADE = "/raters/rounds/1/grade"


@pytest.fixture(autouse=True)
def round(cli, workspace):
    judged_run(cli, [1, 3, 5])
    start_round(["Ann", "Bo"], cases=["c1", "c2", "c3"])


def grade(client, position, grade, **more):
    sent = {"grade": grade, **more}
    return client.post(f"{GRADE}/{position}", data=sent, headers={"Accept": "application/json"})


def test_a_raters_pages_are_the_same_whatever_a_colleague_has_said(client):
    pages = [GRADE, *(f"{GRADE}/{position}" for position in range(3))]
    before = [unstamped(client.get(page).text) for page in pages]
    grade_round(Bo=by_case)
    assert [unstamped(client.get(page).text) for page in pages] == before
    assert JUDGE_SAYS not in "".join(before)


def test_sheets_do_not_differ_with_the_intended_grade(client):
    first, last = (words(client.get(f"{GRADE}/{position}")) for position in (0, 2))
    assert first.partition("Your grade")[2].replace("Next", "") == (
        last.partition("Your grade")[2].replace("← Back ", "").replace("Finish", "")
    )


def test_a_stale_tab_does_not_overwrite(client):
    saved = grade(client, 0, 4).json()
    assert grade(client, 0, 2).status_code == 409
    assert round_items(1, rater="Ann")[0].own.grade == 4
    assert grade(client, 0, 2, last_seen=saved["last_seen"]).status_code == 200


def test_an_outsider_cannot_grade_and_no_one_can_once_it_is_revealed(client):
    client.post("/name", data={"name": "Eve"})
    assert "Eve is not a rater in round 1" in words(client.get(f"{GRADE}/0"))
    assert grade(client, 0, 4).status_code == 400
    client.post("/name", data={"name": "ann"})
    assert grade(client, 0, 4).status_code == 200
    close_round(unfinished=True)
    assert "Round 1 is closed" in words(client.get(GRADE))
    assert grade(client, 1, 4).status_code == 400


def test_a_newcomer_sees_no_agreed_grade_not_even_as_the_rubrics_example(client):
    hold_round(Ann=by_case, Bo=by_case)
    for case in ("c1", "c2"):
        record_agreed(1, case, int(case[1]), note="The group's note.")
        promote_example(case)
    start_newcomer("Dee")
    client.post("/name", data={"name": "Dee"})
    for position in (0, 1):
        sheet = client.get(f"/raters/rounds/2/grade/{position}").text
        assert (sheet.count("Answer 1.") + sheet.count("Answer 2."), "note." in sheet) == (1, False)


def test_a_workbook_goes_out_and_comes_back_for_its_own_rater_only(client):
    book = load_workbook(BytesIO(client.get("/raters/rounds/1/workbook").content))
    sheet = book.worksheets[0]
    heading = next(cell for row in sheet.iter_rows() for cell in row if cell.value == "Grade")
    heading.offset(1).value = 4
    book.save(filled := BytesIO())
    upload = {"file": ("mine.xlsx", filled.getvalue())}
    client.post("/name", data={"name": "Bo"})
    assert "Ann's workbook" in words(client.post("/raters/rounds/1/workbook", files=upload))
    client.post("/name", data={"name": "Ann"})
    assert "Saved 1 grade" in words(client.post("/raters/rounds/1/workbook", files=upload))
    assert round_overview(1).graded == {"Ann": 1, "Bo": 0}


def filled_workbook(client, round, grade):
    book = load_workbook(BytesIO(client.get(f"/raters/rounds/{round}/workbook").content))
    next(cell for cell in book.worksheets[0][1] if cell.value == "Grade").offset(1).value = grade
    book.save(filled := BytesIO())
    return {"file": ("mine.xlsx", filled.getvalue())}


def test_a_workbook_undoes_no_newer_grade_and_fits_only_its_own_round(client):
    upload = filled_workbook(client, 1, 4)
    client.post("/raters/rounds/1/workbook", files=upload)
    grade(client, 0, 2, reason="On reflection.", last_seen=round_items(1, rater="Ann")[0].own.id)
    assert "Not saved: c1" in words(client.post("/raters/rounds/1/workbook", files=upload))
    own = round_items(1, rater="Ann")[0].own
    assert (own.grade, own.reason) == (2, "On reflection.")

    start_round(["Ann", "Bo"], cases=["c1"])
    answer = client.post("/raters/rounds/2/workbook", files=upload)
    assert "is for round 1, not round 2" in words(answer)
    assert round_overview(2).graded["Ann"] == 0


def test_after_the_reveal_a_rater_sees_their_result_and_no_command(address, workspace):
    member(workspace, "Ann", "admin")
    with caller(address, member(workspace, "Bo") | {"Accept": "text/html"}) as bo:
        grade_round(Ann=by_case, Bo=lambda item: 5)
        assert f'href="{GRADE}"' in bo.get("/").text
        close_round()
        record_agreed(1, "c1", 2, note="No sizes given.")
        assert "Round 1: your grades" in words(bo.get("/"))
        assert "You: 5 Exemplary So says Bo. The group: 2 Weak No sizes given." in words(
            bo.get(GRADE)
        )
        assert grade(bo, 0, 4).json() == {"error": "Round 1 is closed."}
