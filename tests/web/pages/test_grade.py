import re
from contextlib import ExitStack

import pytest

from evenhand.store.workspace import Workspace
from evenhand.web.site import Site
from evenhand.workflows.runs.verbs import report
from tests.support import grading
from tests.support.accounts import caller, member
from tests.support.pages import explaining, finished_run, grade, unstamped, value_of, words
from tests.support.sets import cases
from tests.support.team import judged_run
from tests.support.web import client_for, serving

BLIND_PAGES = ("/runs/1/grade", "/runs/1/grade/1", "/runs/1/queue")


def test_blind_pages_are_the_same_whatever_the_judge_and_others_said(site, judge_server):
    def pages_after(folder, judge_says, bo_says):
        with ExitStack() as stack:
            workspace = stack.enter_context(Workspace(folder))
            address = stack.enter_context(serving(Site(store=workspace, settings=site.settings)))
            client = stack.enter_context(client_for(address))
            finished_run(client, judge_server, workspace, cases([4, 2, 3]), script=judge_says)
            if bo_says:
                grading.save_grade(1, 1, 1, rater="Bo", reason=bo_says, workspace=workspace)
                grading.mark_example(1, 1, "bad", workspace=workspace)
            return [unstamped(client.get(path).text) for path in BLIND_PAGES]

    one = pages_after("one", explaining, None)
    assert "Answer 2" in one[1]
    assert pages_after("other", lambda request: "No grade at all.", "Useless.") == one


def test_the_overview_and_lists_give_no_grade_away(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([5, 1, 1]))
    grade(client, 0, 3)
    for path in ("/", "/runs", "/runs/1"):
        assert not re.search(r"passed|failed|%|own thought", words(client.get(path))), path


def test_grading_goes_to_the_first_ungraded_case_and_counts_each_once(
    client, judge_server, workspace
):
    finished_run(client, judge_server, workspace, cases([4, 2, 3]), repeat=2)
    assert "You have graded 0 of 3" in words(client.get("/runs/1/grade"))
    first = grade(client, 0, 4).json()
    grade(client, 0, 5, last_seen=first["last_seen"])
    grading.save_grade(1, 2, 1, rater="Bo")
    answer = client.get("/runs/1/grade")
    assert answer.url.path == "/runs/1/grade/2"
    assert "You have graded 1 of 3" in words(answer)
    grade(client, 2, 2)
    grade(client, 4, 2)
    assert "You have graded all 3 responses" in words(client.get("/runs/1/grade"))


def test_the_sheet_works_without_its_script(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4, 2]))
    entered = {"grade": "3", "reason": "Thin.", "last_seen": "", "mark": "bad", "mark_was": ""}
    answer = client.post("/runs/1/grade/0", data=entered | {"go": "/runs/1/grade/1"})
    assert "Answer 2" in answer.text
    item = grading.item_at(1, 0, rater="Ann")
    assert (item.own.grade, item.own.reason, item.mark) == (3, "Thin.", "bad")
    assert value_of(client.get("/runs/1/grade/0"), "last_seen") == str(item.own.id)

    stale = client.post("/runs/1/grade/0", data=entered | {"grade": "5", "go": "/"})
    assert stale.status_code == 409
    assert "Pick a grade" in words(client.post("/runs/1/grade/1", data={"reason": "Hm", "go": "/"}))
    assert [result.human_grade for result in report().results] == [3, None]


def test_a_grade_leaves_a_colleagues_mark_alone(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4]))
    grading.mark_example(1, 0, "good")
    grade(client, 0, 2, mark="", mark_was="")
    assert grading.item_at(1, 0, rater="Ann").mark == "good"


def test_what_is_not_a_grade_is_refused(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4]))
    for position, typed in [(0, 6), (0, "4.5"), (0, ""), (9, 4)]:
        assert grade(client, position, typed).json()["error"]
    assert report().results[0].human_grade is None


@pytest.mark.parametrize(
    "response",
    [
        "\n".join(f"Line {number} of many." for number in range(300)),
        "Hi {{ name }}, see {#faq and {rubric} or ${HOME} at 5%s",
    ],
    ids=["300 lines", "placeholders"],
)
def test_the_sheet_shows_the_whole_response_as_written(client, judge_server, workspace, response):
    rows = [{"utterance": "Which boots?", "response": response}]
    finished_run(client, judge_server, workspace, rows, lambda request: 4)
    assert " ".join(response.split()) in words(client.get("/runs/1/grade/0"))


def test_a_maker_chooses_who_grades_a_run_and_its_reruns(cli, address, workspace):
    judged_run(cli, [3])
    html = {"Accept": "text/html"}
    keys = {
        name: member(workspace, name, role) | html
        for name, role in (("Ann", "admin"), ("Bo", "rater"), ("Cy", "rater"))
    }

    def offered(name, run):
        with caller(address, keys[name]) as rater:
            opens = rater.get(f"/runs/{run}/grade/0").status_code == 200
            assert opens == (f"/runs/{run}/grade" in rater.get("/").text)
            return opens

    assert offered("Bo", 1)
    with caller(address, keys["Ann"]) as maker:
        assert "Choose who grades" in maker.get("/runs/1").text
        maker.post("/runs/1/raters", data={"rater": ["Cy"]})
        assert (offered("Bo", 1), offered("Cy", 1)) == (False, True)
        cli("rerun")
        assert (offered("Bo", 2), offered("Cy", 2)) == (False, True)
        assert maker.put("/api/v1/runs/2/raters", json={"raters": ["Eve"]}).status_code == 400
    assert cli("grade", "--assign", "bo", "--json").json == {"run": 2, "raters": ["Bo"]}
    assert (offered("Bo", 2), offered("Cy", 2)) == (True, False)
