from pathlib import Path

import pytest
from playwright.sync_api import expect

from evenhand.web.site import Site
from evenhand.workflows.project.settings import load_settings
from tests.support.judge_server import Completion
from tests.support.pages import start, upload, when_over, words
from tests.support.sets import cases

SETTINGS = """
judge = "openai:m"
judges = ["openai:unlisted"]
rater = "Ann"

[prices."openai:m"]
input = 0
output = 1000
"""


@pytest.fixture
def site(workspace, judge_server):
    """A reply costs $0.10."""
    Path("evenhand.toml").write_text(SETTINGS)
    judge_server.script = lambda request: Completion('{"grade": 5}', output_tokens=100)
    return Site(store=workspace, settings=load_settings())


def test_the_estimate_follows_the_form(client, page, judge_server):
    upload(client, cases([5] * 10))
    page.goto("/runs/new?rubric=relevance")
    cost = page.locator("[data-cost]")
    expect(cost).to_contain_text("$1.20")
    page.check("[name=mode][value=testing]")
    expect(cost).to_contain_text("$0.08")
    page.select_option("[name=judge]", "openai:unlisted")
    expect(cost).to_contain_text("Price unknown")
    assert not judge_server.requests


def test_a_run_stops_at_its_limit_and_resumes_past_it(client):
    upload(client, cases([5] * 10))
    assert "amount in dollars" in words(start(client, max_cost="1,5"))
    start(client, mode="testing", max_cost="$0.35")
    stopped = words(when_over(client))
    assert "Cost $0.30" in stopped
    assert "Resume past the limit" in stopped
    client.post("/runs/1/resume")
    assert "Cost $1.00" in words(when_over(client))


def test_a_rubric_downloads_as_a_prompt(client):
    assert '"enum"' in client.get("/rubric/prompt?name=relevance").text
