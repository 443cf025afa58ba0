import threading

import pytest

import evenhand
from evenhand.workflows.refinement.marks import list_examples
from evenhand.workflows.refinement.proposals import list_proposals, show_proposal
from evenhand.workflows.refinement.verbs import analyse, refine
from evenhand.workflows.rubrics.browsing import show_rubric
from tests.support.forms import fields_of, submit
from tests.support.grading import save_grade
from tests.support.judge_server import QUOTA_SPENT
from tests.support.pages import revealed, when_over, words
from tests.support.refining import RULE, Script, aligned, offset_rows, recorded, rows, wording


@pytest.fixture
def script(judge_server, cli):
    judge_server.script = Script()
    aligned(cli, rows(24))
    return judge_server.script


@pytest.fixture
def outcome(client, site, wait_until):
    def outcome():
        wait_until(lambda: not site.jobs.get("refine-1").running)
        return revealed(client, client.get("/runs/1/refining").url.path)

    return outcome


def test_a_refinement_is_watched_read_saved_and_rerun(client, script, outcome):
    go_on = threading.Event()
    script.propose = lambda request: go_on.wait(60) and wording()
    assert "Judge too lenient 18" in words(revealed(client, "/runs/1/refine"))
    client.post("/runs/1/refine", data={"by": "wording"})
    assert "data-live" in client.get("/runs/1/refine").text
    go_on.set()

    proposal = outcome()
    assert "Proposal 1 is better" in words(proposal)
    assert f"{RULE}</ins>" in proposal.text
    assert f"Closer: {len(show_proposal(1).fixed)} cases" in words(proposal)
    assert show_rubric("gear").version == 1

    saved = client.post("/proposals/1/save")
    assert "Version 2 has not been measured" in words(client.get("/rubric/history?name=gear"))
    client.post("/runs/1/rerun", data=fields_of(saved))
    when_over(client, 2)
    history = words(client.get("/rubric/history?name=gear"))
    # Three in four responses were two grades off: 1 - 3/4 * 2/4.
    assert "Version 1 62.5% 75.0% Version 2 100.0% 75.0%" in history
    assert "Proven" in history


def test_the_chart_has_the_human_ceiling_once_two_people_have_graded(client, cli):
    recorded(cli, offset_rows(8))
    assert "Human ceiling" not in client.get("/rubric/history?name=gear").text
    for item in evenhand.grade.queue(1, rater="Bo"):
        save_grade(1, item.position, 1 + item.position % 4, rater="Bo")
    assert "Human ceiling Version 1 75.0% 75.0% 100.0%" in words(
        client.get("/rubric/history?name=gear")
    )


def test_an_edit_is_tested_and_survives_a_judge_that_fails(client, script, judge_server, outcome):
    refine(1, by="wording", candidates=1, rounds=1)
    judge_server.script = lambda request: QUOTA_SPENT
    submit(client, client.get("/proposals/1/edit"), changes={"description": f"Mine. {RULE}"})
    kept = outcome()
    assert kept.status_code == 400
    judge_server.script = script
    client.post("/proposals/1/edit", data=fields_of(kept) | {"step": "save"})
    assert "Proposal 2 is not proven" in words(outcome())
    assert show_proposal(2).proposed.description == f"Mine. {RULE}"


def test_a_correction_can_be_saved_as_a_new_rubric_or_dropped(client, cli, outcome):
    recorded(cli, offset_rows())
    client.post("/runs/1/refine", data=fields_of(revealed(client, "/runs/1/refine")))
    assert "The judge says It counts as 5 4 4 3 3 2 2 1 1 1" in words(outcome())
    refused = client.post("/proposals/1/save", data={"as_new": "yes", "name": "gear"})
    assert "already a rubric named gear" in words(refused)
    client.post("/proposals/1/save", data={"as_new": "yes", "name": "strict gear"})
    assert (show_rubric("strict gear").criterion, show_rubric("gear").version) == ("gear", 1)
    refine(1, by="correction")
    client.post("/proposals/2/drop")
    assert [one.proposal for one in list_proposals().proposals] == [1]


def test_an_unproven_change_is_saved_only_as_such(client, script):
    script.propose = lambda request: wording("Gives advice that fits.")
    refine(1, by="wording", candidates=1, rounds=1)
    assert client.post("/proposals/1/save").status_code == 400
    client.post("/proposals/1/save", data=fields_of(client.get("/proposals/1")))
    assert show_rubric("gear").rubric.unproven


def test_a_suggested_example_can_be_marked_and_unmarked(client, script):
    case = analyse(1).examples[0].case
    assert "Unmark" not in revealed(client, "/runs/1/refine").text
    assert "Unmark" in client.post("/runs/1/refine/marks", data={"case": case, "label": "bad"}).text
    assert [(one.case, one.example.label) for one in list_examples().examples] == [(case, "bad")]
    client.post("/runs/1/refine/marks", data={"case": case, "label": ""})
    assert list_examples().examples == []


def test_only_the_cases_whose_grades_were_shown_stop_being_blind(client, cli):
    recorded(cli, offset_rows(12))
    revealed(client, "/runs/1/refine")
    shown = {lesson.case for lesson in analyse(1).analysis.lessons}
    saved = [save_grade(1, position, 3, rater="Ann") for position in range(12)]
    assert {item.response.case for item in saved if not item.own.blind} == shown != set()


def test_too_few_grades_lead_to_grading_and_not_to_a_command(client, cli):
    recorded(cli, offset_rows(3))
    said = words(revealed(client, "/runs/1/refine"))
    assert "Refining needs at least 5" in said
    assert ("Grade responses" in said, "evenhand grade" in said) == (True, False)


@pytest.mark.parametrize("sent", [{}, {"by": "wording", "proposer": "openai:not-offered"}])
def test_a_refinement_that_the_form_does_not_offer_is_not_started(client, cli, site, sent):
    recorded(cli, offset_rows(8))
    assert client.post("/runs/1/refine", data=sent).status_code == 400
    assert site.jobs.get("refine-1") is None


def test_a_refinement_that_failed_unwatched_is_reported_on_the_tab(client, script, outcome):
    script.propose = lambda request: QUOTA_SPENT
    client.post("/runs/1/refine", data={"by": "wording"})
    outcome()
    said = words(revealed(client, "/runs/1/refine"))
    assert ("The last refinement stopped" in said, "quota" in said) == (True, True)


def test_unmark_removes_the_very_example_shown_though_another_set_has_its_id(client, script, cli):
    cli("examples", "mark", "good", "c1")
    aligned(cli, [row | {"id": f"c{n}"} for n, row in enumerate(rows(5, 100))])
    cli("examples", "mark", "good", "c1")
    older, newer = list_examples().examples
    assert older.response_key in revealed(client, "/runs/2/refine").text
    client.post("/runs/2/refine/marks", data={"case": "c1", "response": older.response_key})
    assert list_examples().examples == [newer]
