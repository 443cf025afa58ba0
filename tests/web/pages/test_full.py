import html
import re

import pytest

from evenhand.workflows.runs import verbs
from tests.support import grading
from tests.support.mixed_run import mixed_run
from tests.support.pages import finished_run, grade, listed_cases, words
from tests.support.sets import as_told, cases
from tests.support.web import HOSTILE


@pytest.fixture
def graded(client, judge_server, workspace):
    """Ann's gaps from the judge are 0, +1, +3, -1 and -2. She has left the last case."""
    finished_run(client, judge_server, workspace, cases([4, 5, 5, 2, 1, 3]))
    for position, given in enumerate([4, 4, 2, 3, 3]):
        grade(client, position, given, reason=f"Ann's reason {position}.")


def test_a_person_is_warned_before_seeing_what_they_have_not_graded(client, graded):
    for path in ("/runs/1/full", "/runs/1/cases/5"):
        said = words(client.get(path))
        assert "You have not graded" in said
        assert "grades that came with the file already count" in said
        assert "own thought" not in said
    assert len(listed_cases(client.get("/runs/1/full?show=graded"))) == 5
    assert grade(client, 5, 3).json()["blind"] is True


@pytest.mark.parametrize("which", [{}, {"position": 5}])
def test_a_grade_after_revealing_is_not_blind_and_the_figures_say_so(client, graded, which):
    assert "own thought" in words(client.post("/runs/1/reveal", data=which))
    assert grade(client, 5, 3).json()["blind"] is False
    assert "1 human grade was not given blind" in words(client.get("/runs/1/full"))
    assert verbs.report().rubrics["gear"].not_blind == 1


def test_one_persons_consent_is_not_the_next_ones(client, graded):
    client.post("/runs/1/reveal")
    client.post("/name", data={"name": "Bo"})
    assert "You have not graded" in words(client.get("/runs/1/full"))


def test_filters_and_matrix_cells_open_their_cases(client, graded):
    grading.save_grade(1, 3, 5, rater="Bo")
    whole = client.post("/runs/1/reveal")
    assert "5 Exemplary The judge's own thought. 2 Weak Ann's reason 2. Lenient by 3" in words(
        whole
    )
    expected = {
        "lenient": "c2 c3",
        "strict": "c4 c5",
        "major": "c3 c5",
        "disputed": "c4",
        "odd": "",
    }
    for kind, ids in expected.items():
        assert listed_cases(client.get(f"/runs/1/full?show={kind}")) == ids.split()
    link = re.search(r'href="([^"]*)" aria-label="1 case: People 2, Judge 5"', whole.text)[1]
    assert listed_cases(client.get(f"/runs/1/full{html.unescape(link)}")) == ["c3"]


def test_the_figures_follow_each_new_grade(client, graded):
    # Gaps of 0, 1, 3, 1 and 2 give 1 - 7/20; a sixth case with no gap gives 1 - 7/24.
    assert "Linear alignment 65.0%" in words(client.get("/runs/1/full?show=graded"))
    grading.save_grade(1, 5, 3, rater="Ann")
    said = words(client.get("/runs/1/full"))
    assert "Linear alignment 70.8%" in said
    assert "Too few cases" in said


def test_only_the_page_shown_counts_as_seen(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4] * 27))
    assert len(listed_cases(client.post("/runs/1/reveal"))) == 25
    assert grade(client, 26, 4).json()["blind"] is True
    assert listed_cases(client.get("/runs/1/full?page=2")) == ["c26", "c27"]


def test_each_rubric_of_a_run_has_its_own_view(client, judge_server):
    judge_server.script = lambda request: 1 if "supp" in request.instructions else as_told(request)
    rows = [row | {"context": "The guide."} for row in cases([4, 5])]
    verbs.align(rows, ["relevance", "groundedness"], judge="openai:m")
    grading.save_grade(1, 1, 1, rater="Ann")
    client.post("/runs/1/reveal")
    assert "no alignment to show" in words(client.get("/runs/1/full"))
    assert "Over 1 case with" in words(client.get("/runs/1/full?rubric=groundedness"))


def test_the_full_tab_has_the_exact_prompt_and_sets_marks(client, graded, judge_server):
    sent = next(request for request in judge_server.requests if "Answer 1," in request.response)
    page = html.unescape(client.get("/runs/1/cases/0").text)
    assert sent.instructions in page
    assert sent.case in page
    assert "Good example" in words(client.post("/runs/1/cases/0/mark", data={"label": "good"}))
    client.post("/runs/1/cases/0/mark")
    assert grading.item_at(1, 0, rater="Ann").mark is None


def test_every_outcome_of_a_testing_run_can_be_opened(client, judge_server):
    results = mixed_run(judge_server).results
    client.post("/runs/1/reveal")
    assert listed_cases(client.get("/runs/1/full?show=failed")) == ["weak", "talk"]
    pages = {r.case: words(client.get(f"/runs/1/cases/{r.position}")) for r in results}
    assert "The index is offline." in pages["broken"]
    assert "User, step 1 (critical) weak Response re weak Failed" in pages["talk"]
    assert client.get("/runs/1/cases/99").status_code == 404


def test_the_full_tab_shows_cards_and_sources_as_text(client, judge_server):
    card = {"type": "AdaptiveCard", "body": [{"type": "TextBlock", "text": f"包裹 {HOSTILE}"}]}
    source = {"title": HOSTILE, "url": "javascript:alert(1)", "text": "Parcels take two days."}
    answer = {"text": "It has left.", "attachments": [card], "sources": [source]}
    verbs.test([{"utterance": "My parcel?"}], "relevance", agent=lambda _: answer, judge="openai:m")
    page = client.post("/runs/1/reveal", data={"position": 0})
    assert "It has left. Card 包裹" in words(page)
    assert '"text": "包裹' in words(page)
    assert "Parcels take two days." in words(page)
    assert "<img src=x" not in page.text
    assert 'href="javascript' not in page.text


def test_a_testing_run_offers_the_spot_check_before_its_failures(client, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4, 2] * 6), mode="testing")
    asked = client.get("/runs/1/full?show=failed")
    assert (listed_cases(asked), "Do the spot check first" in words(asked)) == ([], True)
    assert len(listed_cases(client.post("/runs/1/reveal", data={"query": "show=failed"}))) == 6


def test_the_list_has_the_gist_and_a_case_has_the_whole(client, judge_server, workspace):
    rows = [{"utterance": "Which boots?", "response": "**Stiff** ones, if 1 < 2."}]
    reply = {"rationale": "Too brief.\nIt names no size.", "grade": 2}
    finished_run(client, judge_server, workspace, rows, lambda request: reply)
    listed = words(client.post("/runs/1/reveal"))
    assert "Stiff ones, if 1 < 2. 2 Weak Too brief. … Not graded" in listed
    assert "Too brief. It names no size." in words(client.get("/runs/1/cases/0"))
    assert "Judge openai:m" in words(client.get("/runs/1"))
