import csv
import io
import threading
from pathlib import Path

import pytest

from evenhand.web.site import Site
from evenhand.workflows.project.settings import load_settings
from evenhand.workflows.results.inspection import runs
from evenhand.workflows.runs.verbs import report
from tests.support.judge_server import Fault
from tests.support.pages import finished_run, grade, start, upload, when_over, words
from tests.support.sets import as_told, cases, write_rubric

SETTINGS = """
judge = "openai:m"
judges = ["openai:larger"]
rater = "Ann"
concurrency = 2
rubric = "groundedness"
passing_grade = 1
agent = "http://127.0.0.1:9/ask?key=hush"

[agents.sample]
type = "python"
function = "evenhand.sample.agent:answer"
"""


@pytest.fixture
def site(workspace, judge_server):
    Path("evenhand.toml").write_text(SETTINGS)
    judge_server.script = as_told
    return Site(store=workspace, settings=load_settings())


def test_a_testing_run_goes_by_the_form_and_not_by_the_servers_defaults(client):
    upload(client, cases([5, 4, 3, 2]))
    assert "The usual 1, from evenhand.toml" in words(client.get("/runs/new"))
    start(client, mode="testing", passing_grade=4)
    said = words(when_over(client))
    assert "Pass rate 50.0% of 4 results checked" in said
    assert (report().agent, list(report().rubrics)) == (None, ["relevance"])
    assert "2 passed, 2 failed" in words(client.get("/runs"))


@pytest.mark.parametrize(("rubric", "instructed"), [("", True), ("relevance", False)])
def test_validation_instructions_serve_only_without_a_rubric(
    client, judge_server, rubric, instructed
):
    upload(client, cases([5]))
    start(client, mode="testing", rubric=rubric, validation_instructions="Names a boot.")
    when_over(client)
    assert ("Names a boot." in judge_server.requests[0].prompt) == instructed


def test_a_configured_agent_is_picked_by_name(client, judge_server):
    judge_server.script = lambda request: 4
    upload(client, [{"utterance": "Which boots?"}])
    assert "hush" not in client.get("/runs/new").text
    start(client, agent="sample")
    when_over(client)
    assert report().results[0].response in words(client.get("/runs/1/grade"))


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"judge": "recorded:upload.csv"}, "Pick a judge from the list"),
        ({"judge": "openai:unlisted"}, "Pick a judge from the list"),
        ({"agent": "python:evenhand.sample.agent:answer"}, "Pick an agent from the list"),
        ({"rubric": "gear.yaml"}, "not the file"),
        ({"rubric": ""}, "needs a rubric"),
        ({"rubric": "", "mode": "testing"}, "nothing to judge these cases by"),
        ({"set": "upload.csv"}, "Pick a set from the list"),
        ({"judge": "recorded"}, "came with no ai_grade column"),
        ({"repeat": "1000"}, "from 1 to 100"),
    ],
)
def test_a_browser_can_only_pick_from_what_is_offered(client, choice, message):
    write_rubric("gear")
    upload(client, cases([4]))
    answer = start(client, validation_instructions=" ", **choice)
    assert answer.status_code == 400
    assert message in words(answer)
    assert runs().runs == []


def test_a_case_cannot_name_a_file_as_its_rubric(client):
    upload(client, [cases([4])[0] | {"rubric": write_rubric("gear")}])
    assert "not the file" in words(start(client, mode="testing"))


def test_a_cancelled_run_resumes_where_it_stopped(client, judge_server, wait_until):
    let_through = threading.Event()
    judge_server.script = lambda request: (
        4 if "worth 4" in request.response or let_through.wait(60) else 1
    )
    upload(client, cases([4, 4, 4, 5, 5, 5]))
    start(client)
    wait_until(lambda: "Running: 3 of 6 done" in words(client.get("/runs/1")))
    assert "still going" in words(client.post("/runs/1/resume"))

    client.post("/runs/1/cancel")
    assert "This run was cancelled 3 of 6 results are kept" in words(when_over(client))
    let_through.set()
    client.post("/runs/1/resume")
    assert "6 checked, 0 errors" in words(when_over(client))
    assert sum("worth 4" in request.response for request in judge_server.requests) == 3


def test_a_bad_key_is_shown_once_and_the_run_can_go_on_after(client, judge_server):
    judge_server.script = lambda request: Fault(401, "Incorrect API key.", "invalid_api_key")
    upload(client, cases([4, 2]))
    start(client)
    assert "This run stopped early" in words(when_over(client))
    judge_server.script = as_told
    client.post("/runs/1/resume")
    assert "2 checked, 0 errors" in words(when_over(client))


def test_a_duplicate_keeps_the_responses_and_peoples_grades(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4, 2], [5, 1]))
    assert client.post("/runs/1/rerun", data={"judge": "openai:unlisted"}).status_code == 400
    assert client.post("/runs/1/rerun", data={"rubric": write_rubric("other")}).status_code == 400
    assert client.post("/runs/1/rerun", data={"judge": "openai:larger"}).url.path == "/runs/2"
    when_over(client, 2)
    assert report(2).judge == "openai:larger"
    assert [result.human_grade for result in report(2).results] == [5, 1]


def test_an_export_hides_nothing_and_so_ends_blind_grading(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4, 2]))
    exported = client.post("/runs/1/export", data={"format": "csv"})
    rows = csv.DictReader(io.StringIO(exported.content.decode("utf-8-sig")))
    assert [(row["id"], row["ai_grade"]) for row in rows] == [("c1", "4"), ("c2", "2")]
    assert grade(client, 0, 4).json()["blind"] is False
    assert client.post("/runs/1/export", data={"format": "../x"}).status_code == 400


def test_ratings_are_uploaded_to_a_run(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4, 2]))
    refused = client.post("/runs/1/ratings", files={"file": ("r.csv", b"case,Bo\nnone,4\n")})
    assert "r.csv grades none of these cases" in words(refused)
    added = client.post("/runs/1/ratings", files={"file": ("r.csv", b"case,Bo\nc1,3\nc9,3\n")})
    assert "Left out 1 human grade" in words(added)
    assert [result.human_grade for result in report().results] == [3, None]


@pytest.mark.parametrize(
    "path", ["/runs/7", f"/runs/{10**30}/full", "/runs/7/grade", f"/sets/{10**30}"]
)
def test_what_does_not_exist_is_not_found(client, path):
    assert client.get(path).status_code == 404


def test_the_error_page_gives_no_advice_for_a_terminal(client):
    said = words(client.get("/proposals/7"))
    assert "There is no proposal 7." in said
    assert "`" not in said
    assert "evenhand proposal" not in said
