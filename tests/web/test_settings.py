"""A run from the browser is the run that the same settings give in a terminal."""

import re
from pathlib import Path

import pytest

from evenhand.store import runs
from evenhand.web.site import Site
from evenhand.workflows.project.settings import load_settings
from tests.support.pages import upload, value_of, when_over
from tests.support.sets import as_told, cases, write_rubric

SETTINGS = """
rubric = ["gear.yaml", "tone.yaml"]
judge = "openai:m"
passing_grade = 3
repeat = 2
cache = false
reasons = true
max_tokens = 900
concurrency = 2
target = "90%"
"""


@pytest.fixture
def site(workspace, judge_server):
    write_rubric("gear"), write_rubric("tone")
    Path("evenhand.toml").write_text(SETTINGS)
    return Site(store=workspace, settings=load_settings())


def test_the_form_as_it_comes_follows_every_setting(client, cli, judge_server, workspace):
    judge_server.script = lambda request: {"rationale": "So.", "grade": as_told(request)}
    upload(client, cases([1, 2, 3, 4, 5]))
    form = client.get("/runs/new")
    rubric = re.search(r'<option value="([^"]+)" selected>gear.yaml, tone.yaml', form.text)[1]
    typed = {"set": 1, "mode": "testing", "judge": "openai:m", "rubric": rubric}
    client.post("/runs/new", data=typed | {"repeat": value_of(form, "repeat")}).raise_for_status()
    when_over(client)
    in_terminal = cli("test", "upload.csv", "--json").json
    assert cli("report", 1, "--json").json["counts"] == in_terminal["counts"]
    assert in_terminal["counts"]["passed"] == 12
    with workspace.reading() as db:
        assert runs.get(db, 1).plan == runs.get(db, 2).plan


def test_a_setting_can_be_turned_off_for_one_run(page, client, judge_server, workspace):
    judge_server.script = as_told
    upload(client, cases([4]))
    page.goto("/runs/new?mode=testing")
    box = page.get_by_label("Ask the judge for its reasons")
    assert box.is_checked()
    box.uncheck()
    page.get_by_role("button", name="Start the run").click()
    page.get_by_text("results checked").wait_for()
    with workspace.reading() as db:
        assert not runs.get(db, 1).plan.reasons
