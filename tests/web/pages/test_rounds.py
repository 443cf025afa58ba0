import pytest
from playwright.sync_api import expect

from evenhand.workflows.grading.round_queue import round_items
from evenhand.workflows.raters.reference import reference_set
from evenhand.workflows.raters.round_overview import round_overview
from evenhand.workflows.raters.round_result import round_result
from evenhand.workflows.raters.round_setup import start_round
from evenhand.workflows.rubrics.browsing import show_rubric
from tests.support.accounts import member
from tests.support.forms import fields_of
from tests.support.grading import save_grade
from tests.support.pages import revealed, value_of, words
from tests.support.sets import write_rubric
from tests.support.team import by_case, grade_round, hold_round, judged_run, number_of

ROUND = "/raters/rounds/1"


@pytest.fixture(autouse=True)
def run(cli, workspace):
    judged_run(cli, [1, 2, 3, 4, 5] * 3)


def set_up(client, **typed):
    usual = fields_of(client.get("/raters/new")) | {"raters": "Ann\r\n Bo \r\n\r\nCy"}
    return client.post("/raters/new", data=usual | typed)


def test_setting_up_gives_each_rater_a_link(client):
    opened = set_up(client, kind="check", size=6)
    overview = round_overview(1)
    assert (overview.kind, overview.items, [*overview.graded]) == ("check", 6, ["Ann", "Bo", "Cy"])
    assert "/name?name=Bo&amp;next=%2Fraters%2Frounds%2F1%2Fgrade" in opened.text


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"raters": "Ann\r\nann"}, "two raters or more"),
        ({"size": "many"}, "a whole number from 1 to 1,000"),
        ({"run": "7"}, "Pick a run"),
        ({"cases": "c1\r\nc99"}, "no response for case 'c99'"),
        ({"rubric": "other.yaml"}, "not the file"),
        ({"kind": "newcomer", "raters": "Dee"}, "The reference set is empty"),
    ],
)
def test_a_faulty_set_up_says_why_and_opens_nothing(client, typed, message):
    write_rubric("other")
    refused = set_up(client, **typed)
    assert refused.status_code == 400
    assert message in words(refused)
    assert "Round 1" not in client.get("/raters").text


def test_a_round_can_start_from_a_spreadsheet(client):
    typed = {"kind": "calibration", "raters": "Ann\nBo", "run": "upload"}
    files = {"file": ("new.csv", b"id,response\nn1,Hello.\nn2,Goodbye.\n")}
    assert "Tick the rubric" in words(client.post("/raters/new", data=typed, files=files))
    client.post("/raters/new", data=typed | {"rubric": "relevance"}, files=files)
    assert {one.case for one in round_overview(1).responses} == {"n1", "n2"}


def test_with_sign_in_the_raters_are_users_and_the_links_carry_no_name(client, address, workspace):
    bo = member(workspace, "Bo")
    client.cookies.set(*member(workspace, "Ann", "maker")["Cookie"].split("=", 1))
    assert "Pick each rater from the list" in words(set_up(client, raters=["Ann", "Zed"]))
    assert f'data-copy="{address}{ROUND}/grade"' in set_up(client, raters=["Ann", "Bo"]).text
    assert client.post(f"{ROUND}/change", data={"rater": "Zed"}).status_code == 400
    assert "Bo , you have 8 responses" in words(client.get(f"{ROUND}/grade", headers=bo))
    assert client.get(ROUND, headers=bo).status_code == 403


def test_a_refused_set_up_keeps_the_form(client):
    kept = fields_of(set_up(client, raters="Zoë", size="5", rubric="relevance"))
    assert (kept["raters"], kept["size"], kept["rubric"]) == ("Zoë", "5", "relevance")


def test_an_open_round_can_be_changed_or_cancelled(client):
    set_up(client, cases="c1\nc2")
    client.post(f"{ROUND}/change", data={"rater": "Dee", "add": "c3"})
    client.post(f"{ROUND}/change", data={"drop": "c1"})
    overview = round_overview(1)
    assert ([one.case for one in overview.responses], len(overview.graded)) == (["c2", "c3"], 4)
    assert "Round 1 was cancelled" in words(client.post(f"{ROUND}/cancel"))


def test_no_grade_shows_before_the_reveal_even_to_a_maker(client):
    set_up(client)
    grade_round(Bo=by_case, Cy=by_case)
    assert "Ann 0 of 8 Copy Open Bo Finished" in words(client.get(ROUND))
    for page in (ROUND, f"{ROUND}/items/0", "/raters/agreement", "/raters/drift", "/runs/1/full"):
        assert "So says" not in client.get(page).text
    assert "waiting for Ann (0 of 8)" in words(client.post(f"{ROUND}/close"))
    assert "would lose" in words(client.post(f"{ROUND}/cancel"))
    assert "On target" in words(client.post(f"{ROUND}/close", data={"unfinished": "yes"}))
    assert "So says Bo" in client.get(f"{ROUND}/items/0").text


def test_the_agenda_is_walked_widest_first_and_builds_the_reference_set(client):
    start_round(["Ann", "Bo"], cases=["c1", "c2", "c3", "c4", "c5"])
    hold_round(Ann=lambda item: 1, Bo=lambda item: {2: 3, 4: 5}.get(number_of(item), 2))
    result = client.get(ROUND)
    assert "Below target Grades were within one of each other on 60%" in words(result)
    assert f'href="{ROUND}/items/3">Start the discussion' in result.text

    second = client.post(f"{ROUND}/items/3", data={"grade": 4, "note": "It does answer."})
    assert second.url.path == f"{ROUND}/items/1"
    client.post(f"{ROUND}/items/1/clarify", data={"grade": 2, "definition": "Thin.\r\nOr late."})
    assert show_rubric("gear").rubric.definition(2) == "Thin.\nOr late."
    assert "2 of 2 agreed" in words(client.post(f"{ROUND}/items/1", data={"grade": 2}))
    agreed = [(one.case, one.grade, one.note) for one in reference_set("gear").examples]
    assert agreed == [("c4", 4, "It does answer."), ("c2", 2, None)]


def test_agreeing_on_discussed_responses_does_not_count(client):
    start_round(["Ann", "Bo"])
    hold_round(Ann=lambda item: 1, Bo=lambda item: 5)
    client.post(f"{ROUND}/again")
    assert [*map(number_of, round_items(2, rater="Bo"))] == [
        int(one.case[1:]) for one in round_result(1).compared
    ]
    hold_round(Ann=by_case, Bo=by_case)
    assert "Only fresh responses can show" in words(client.get("/raters/rounds/2"))
    assert "not calibrated yet" in words(client.get("/raters"))


def test_someone_who_has_read_the_result_is_no_longer_blind(client):
    start_round(["Bo", "Cy"], cases=["c1"])
    hold_round(Bo=by_case, Cy=by_case)
    assert "So says" not in client.get(f"{ROUND}/items/0").text
    revealed(client, ROUND)
    assert [save_grade(1, at, 3, rater="Ann").own.blind for at in (0, 1)] == [False, True]


@pytest.fixture
def discussion(cli, workspace):
    judged_run(cli, [1, 3, 5])
    start_round(["Ann", "Bo"], cases=["c1"])
    hold_round(Ann=by_case, Bo=lambda item: 5)
    return "/raters/rounds/1/items/0"


def test_a_stale_discussion_page_wipes_no_agreed_note(client, discussion):
    opened = {"last_seen": value_of(client.get(discussion), "last_seen")}
    client.post(discussion, data=opened | {"grade": 2, "note": "No sizes given."})
    refused = client.post(discussion, data=opened | {"grade": 3, "note": "Mine."})
    assert (refused.status_code, "No sizes given." in refused.text) == (409, True)
    assert "Mine.</textarea>" in refused.text
    assert round_result(1).compared[0].note == "No sizes given."
    again = {"last_seen": value_of(refused, "last_seen"), "grade": 3, "note": "Mine."}
    client.post(discussion, data=again)
    assert round_result(1).compared[0].note == "Mine."


def test_rewording_a_grade_keeps_the_grade_and_note_being_typed(page, discussion):
    page.goto(discussion)
    expect(page.get_by_text("On the rubric gear")).to_be_visible()
    page.locator("input[name=grade][value='3']").check()
    page.get_by_label("Why").fill("Right, but generic.")
    page.get_by_text("Reword a grade").click()
    page.get_by_label("Grade 3").fill("Names no gear.")
    page.get_by_role("button", name="Record and continue").click()
    expect(page.get_by_role("alert")).to_contain_text("You reworded grade 3")
    page.get_by_role("button", name="Save grade 3").click()
    expect(page.get_by_text("Grade 3 is reworded in gear@2")).to_be_visible()
    page.get_by_role("button", name="Record and continue").click()
    expect(page.get_by_text("Case c1 is a 3 on gear")).to_be_visible()
    assert round_result(1).compared[0].note == "Right, but generic."
