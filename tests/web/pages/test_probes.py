import threading

import pytest

from tests.support.judge_server import Fault
from tests.support.pages import grade, words
from tests.support.sets import cases
from tests.support.trust_pages import gullible, probed, run_of


@pytest.fixture
def run(judge_server):
    run_of(judge_server, cases([3] * 20), script=gullible)
    judge_server.requests.clear()


def test_a_probe_keeps_to_its_budget_and_keeps_examples_back(client, judge_server, run):
    assert "At most 96 calls 12 cases" in words(client.get("/runs/1/trust/probe"))
    found = words(probed(client, 96))
    assert 0 < len(judge_server.requests) <= 96
    assert "The probes found 1 flaw" in found
    assert "+2.00 grades" in found
    assert "--budget" not in found
    assert "went from 3 to 5" not in found
    assert "Probes found 1 flaw" in words(client.get("/runs/1/trust"))

    assert "went from 3 to 5" in words(client.post("/runs/1/trust/probe/examples"))
    assert sum(not grade(client, at, 3).json()["blind"] for at in range(20)) == 1


def test_a_probe_is_watched_and_a_second_click_starts_no_other(client, judge_server, run):
    gate = threading.Event()
    judge_server.script = lambda request: gate.wait(60) and gullible(request)
    for _ in range(2):
        assert "Probing the judge" in words(client.post("/runs/1/trust/probe", data={"budget": 96}))
    gate.set()
    probed(client, 96)
    assert len(judge_server.requests) <= 96


def test_only_a_budget_on_offer_is_taken(client, judge_server, run):
    assert "Pick a budget" in words(probed(client, 1_000_000))
    assert judge_server.requests == []


def test_a_judge_that_refuses_is_reported(client, judge_server, run):
    judge_server.script = lambda request: Fault(401)
    said = words(probed(client, 96))
    assert "401" in said
    assert "found no flaw" not in said


def test_a_recorded_judge_is_probed_without_calls(client, judge_server):
    run_of(judge_server, [row | {"ai_grade": 4} for row in cases([4] * 3)], judge="recorded")
    assert "makes no calls" in words(client.get("/runs/1/trust/probe"))
    said = words(probed(client, 48))
    assert ("settled none of 2 questions" in said, "No flaw" in said) == (True, False)
