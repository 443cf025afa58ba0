import html
import re

import pytest
from playwright.sync_api import expect

from evenhand.workflows.grading.sample_queue import SampleQueue, samples_waiting_for
from evenhand.workflows.trust.spot_checks import spot_check_status
from tests.support.pages import explaining, grade, unstamped, words
from tests.support.trust_pages import draw, grade_sample, next_sheet, run_of, save
from tests.support.web import serious_accessibility_faults


@pytest.fixture
def sample(client, judge_server, workspace):
    """The positions of three responses, in the order of grading."""
    run_of(judge_server, mode="align", script=explaining)
    draw(client, 3)
    return [item.position for item in SampleQueue(workspace, 1, "Ann").items()]


def counted():
    return spot_check_status().rubrics["gear"].graded


def test_a_sheet_is_the_same_whatever_others_have_given(client, sample):
    address = next_sheet(client)
    assert address.endswith(f"/{sample[0]}")
    before = [unstamped(client.get(path).text) for path in (address, "/runs/1/spot-check")]
    assert "own thought" not in before[0]
    client.post("/name", data={"name": "Bo"})
    grade_sample(client)
    client.post("/name", data={"name": "Ann"})
    assert [unstamped(client.get(path).text) for path in (address, "/runs/1/spot-check")] == before


def test_only_sampled_responses_can_be_graded_as_spot_checks(client, sample):
    address = f"/runs/1/spot-check/{min({0, 1, 2, 3} - set(sample))}"
    assert client.get(address).status_code == 404
    assert save(client, address, 3).status_code == 404


def test_a_response_graded_before_is_asked_for_afresh_and_then_counts(client, sample):
    grade(client, sample[0], 2)
    sheet = client.get(next_sheet(client))
    assert "graded this response before" in words(sheet)
    assert " checked" not in sheet.text
    address = html.unescape(re.search(r'action="(/runs/1/spot-check[^"]*)"', sheet.text)[1])
    assert save(client, address, 4).json()["blind"] is True
    assert counted() == 1
    assert save(client, address, 5).status_code == 409


def test_a_maker_who_has_looked_is_told_to_find_someone_else(client, sample):
    client.post("/runs/1/reveal")
    assert "You have seen grades for 3 of those left" in words(client.get("/runs/1/trust"))
    grade_sample(client)
    assert counted() == 0
    assert "Some of your grades were not blind" in words(client.get("/runs/1/trust"))


def test_a_sample_waits_for_raters_until_someone_has_graded_it(client, sample, workspace):
    assert [(run, own.total) for run, own in samples_waiting_for(workspace, "Bo")] == [(1, 3)]
    grade_sample(client)
    assert samples_waiting_for(workspace, "Bo") == []
    draw(client, 5)
    assert "You have graded 3 of 5" in words(client.get("/runs/1/spot-check"))


def test_a_sample_is_graded_by_keyboard(page, sample):
    page.goto("/runs/1/trust")
    page.get_by_role("link", name="Grade the sample").click()
    assert serious_accessibility_faults(page) == []
    for place in (1, 2, 3):
        expect(page.get_by_role("heading", name=f"Spot check {place} of 3")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press("4")
        page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="You have graded the whole sample")).to_be_visible()
    assert counted() == 3
