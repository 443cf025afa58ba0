import re

from evenhand.domain.rubric import Rubric
from evenhand.workflows.rubrics.saving import save_rubric
from tests.support import grading
from tests.support.accounts import member
from tests.support.pages import finished_run, grade, start, when_over, words
from tests.support.sets import cases

SPREAD = [1, 2, 3, 4, 5] * 3


def step(client):
    current = re.search(r'aria-current="step">.*?</span>\s*([\w-]+)', client.get("/").text, re.S)
    return current and current[1]


def test_an_empty_workspace_offers_the_sample_and_an_upload(client):
    said = words(client.get("/"))
    assert "Load the sample" in said
    assert "Upload your spreadsheet" in said
    for _ in range(2):
        assert client.post("/sample").url.query == b"set=1&rubric=trail-guide"
    start(client, rubric="trail-guide")
    assert "Graded by people 30 of 30 cases" in words(when_over(client))
    assert step(client) == "Analyse"


def test_home_follows_a_rubric_through_the_steps(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4] * 15))
    assert step(client) == "Review"
    for position, given in enumerate(SPREAD):
        grade(client, position, given)
        if position == 0:
            assert step(client) == "Grade"
    assert step(client) == "Mark"
    for position in range(6):
        grading.mark_example(1, position, "good")
    assert step(client) == "Analyse"
    client.get("/runs/1/full")
    assert step(client) == "Refine"

    save_rubric(Rubric(name="gear", description="Gives safe advice."))
    assert step(client) == "Re-run"
    client.post("/runs/1/rerun")
    when_over(client, 2)
    assert step(client) == "Repeat"


def test_an_aligned_judge_has_finished_the_loop(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases(SPREAD, SPREAD))
    assert step(client) is None
    assert "reached the target" in words(client.get("/"))


def test_a_small_set_is_told_to_grow(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4, 2], [4, 2]))
    assert "Run a larger set" in words(client.get("/"))


def test_a_raters_home_has_only_what_they_have_to_grade(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4] * 15, SPREAD))
    client.post("/runs/1/rerun")
    when_over(client, 2)
    client.headers.update(member(workspace, "Bo"))
    said = words(client.get("/"))
    assert said.endswith("To grade Run 2: Trips You have graded 0 of 15. Start grading")
    for position in range(15):
        grade(client, position, 3, run=2)
    assert "Nothing is waiting for you" in words(client.get("/"))


def test_mending_a_typo_ticks_no_step_that_no_one_took(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4] * 15))
    save_rubric(Rubric(name="gear", description="Gives fitting advice!"))
    assert re.findall(r"([\w-]+) \(done\)", words(client.get("/"))) == ["Run"]


def test_a_run_of_nothing_but_errors_never_looks_clean(client, judge_server, workspace):
    rows, unusable = cases([4] * 3), lambda request: "No idea."
    overview = finished_run(client, judge_server, workspace, rows, unusable, mode="testing")
    assert "so nothing was checked" in words(overview)
    for address in ("/", "/runs", "/runs/1", "/runs/1/trust", "/runs/1/full?show=failed"):
        assert not re.search("Finished|No response failed", words(client.get(address))), address
