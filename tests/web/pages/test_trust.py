import re
import threading

import pytest
from playwright.sync_api import expect

from evenhand.workflows.runs.verbs import report
from tests.support.judge_server import Fault
from tests.support.pages import grade, listed_cases, start, upload, when_over, words
from tests.support.sets import as_told, cases, write_rubric
from tests.support.trust_pages import SPREAD, draw, grade_sample, gullible, probed, run_of
from tests.support.web import HOSTILE, serious_accessibility_faults


def summary(client, run=1):
    return words(client.get(f"/runs/{run}/trust"))


def test_with_no_evidence_it_says_so_and_names_the_next_steps(client, judge_server):
    run_of(judge_server)
    said = summary(client)
    assert "The judge passed 8 of 20 responses (40%)" in said
    assert "People would pass Not known yet" in said
    assert "has not been measured against people" in said
    assert "Draw a random sample" in said
    assert "Start a refinement run" in said
    assert "evenhand spot-check" not in said
    assert grade(client, 0, 3).json()["blind"] is True


def test_sizes_are_offered_with_the_precision_that_they_buy(client, judge_server):
    run_of(judge_server, [row | {"ai_grade": 4} for row in cases([4] * 200)], judge="recorded")
    offered = re.findall(r"(\d+) grades: at worst ±(\d+) points", summary(client))
    assert [points for _, points in offered] == ["15", "10", "5"]
    assert "The sample now holds 50 of the 200 responses" in words(draw(client, 50))
    assert f"{offered[0][0]} grades" not in summary(client)
    assert "The sample now holds 50 of" in words(draw(client, 20))
    assert f"holds {offered[1][0]} of" in words(draw(client, offered[1][0]))


def test_a_graded_sample_gives_the_rate_that_the_library_gives(client, judge_server):
    run_of(judge_server)
    assert "0 of 12 sampled responses graded blind" in words(draw(client, 12))
    grade_sample(client, lambda worth: max(worth - 1, 1))
    human = report().pass_rate["gear"].human
    assert human.spot_checks == 12
    assert human.estimate < 0.4
    said = summary(client)
    assert f"People would pass {human.estimate:.1%} 95% interval" in said
    assert "only a rough figure" in said


@pytest.mark.parametrize(
    "sent", [{"size": 0}, {"size": 21}, {"size": "many"}, {"size": 5, "rubric": "gear.yaml"}]
)
def test_a_sample_that_makes_no_sense_is_refused(client, judge_server, sent):
    run_of(judge_server)
    assert draw(client, **sent).status_code == 400
    assert "Draw a random sample" in summary(client)


def test_a_validation_shows_as_soon_as_another_run_makes_it(client, judge_server):
    run_of(judge_server, reasons=True)
    assert "Not validated" in summary(client)
    run_of(judge_server, cases(SPREAD * 2, SPREAD * 2), "align")
    assert "Validated against people on 40 cases" in summary(client)
    assert "Start a refinement run" not in summary(client)
    run_of(judge_server, judge="openai:other")
    assert "Expired: the judge has changed from openai:m" in summary(client, 3)


def test_a_refinement_run_keeps_the_judges_rate_from_those_still_to_grade(client, judge_server):
    run_of(judge_server, cases([5, 5]), "align")
    assert "100" not in summary(client)
    assert "kept back" in summary(client)
    grade(client, 0, 2)
    grade(client, 1, 2)
    assert "Passed by the judge 100.0%" in summary(client)


def test_a_run_without_grades_has_nothing_to_weigh(client, judge_server):
    run_of(judge_server, cases([4, 4]), script=lambda request: Fault(400))
    for part in ("", "/looks", "/probe"):
        said = words(client.get(f"/runs/1/trust{part}"))
        assert "The judge gave no grade" in said or "has not finished" in said
    assert draw(client, 1).status_code == 400
    assert client.get("/runs/9/trust").status_code == 404


def test_cases_worth_a_look_are_shown_on_request_and_end_blindness(client, judge_server):
    run_of(judge_server, cases([5, 4, 3, 1], [1]))
    asked = client.get("/runs/1/trust/looks")
    assert "3 cases worth a look" in words(asked)
    assert listed_cases(asked) == []
    shown = client.post("/runs/1/trust/looks")
    assert listed_cases(shown) == ["c1", "c2", "c3"]
    assert "Contradicted" in words(shown)
    assert [grade(client, at, 3).json()["blind"] for at in (1, 3)] == [False, True]


def test_the_report_downloads_and_what_it_quotes_is_no_longer_blind(client, judge_server):
    run_of(judge_server, cases([5, 1]))
    file = client.post("/runs/1/trust/report")
    assert "run-1-report.html" in file.headers["content-disposition"]
    assert "Answer 2, worth 1." in file.text
    assert [grade(client, at, 3).json()["blind"] for at in (0, 1)] == [True, False]


def test_every_page_is_accessible_and_keeps_markup_as_text(page, client, judge_server):
    rows = [
        row | {key: row[key] + HOSTILE for key in ("id", "utterance", "response")}
        for row in cases([3, 4] * 6, [2, 4, 5, 3] * 3)
    ]
    run_of(judge_server, rows, script=gullible)
    probed(client, 96)
    run_of(judge_server, rows, script=lambda request: as_told(request) + 1, judge="openai:other")
    for path in ("/runs/1/trust/looks", "/runs/1/trust/probe", "/compare?before=1&after=2"):
        page.goto(path)
        if (reveal := page.get_by_role("button", name="Show the")).count():
            reveal.click()
        expect(page.locator("main")).to_contain_text("<img src=x")
        assert page.locator("main img, main script").count() == 0
        assert serious_accessibility_faults(page) == []
    page.goto("/runs/1/trust")
    assert serious_accessibility_faults(page) == []


def test_a_run_with_cases_to_do_cannot_be_sampled(client, judge_server):
    released = threading.Event()
    judge_server.script = lambda request: released.wait(60) and 4
    upload(client, cases([4, 4]))
    start(client)
    assert "This run has not finished" in summary(client)
    assert "has not finished" in words(draw(client, 1, "relevance"))
    released.set()
    when_over(client)
    assert "Draw a random sample" in summary(client)


def test_each_rubric_has_its_own_sample(client, judge_server):
    run_of(judge_server, rubric=[write_rubric(), write_rubric("tone", "Is polite.")])
    said = words(draw(client, 4, "tone"))
    assert said.index("Draw a random") < said.index("The pass rate: tone") < said.index("0 of 4")
    draw(client, 3)
    assert "7 grades to give" in words(client.get("/runs/1/spot-check"))
