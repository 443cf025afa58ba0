"""An upload's first rows, under a drop-down for each column."""

import json
import re

from evenhand.web import guard
from evenhand.workflows.results.report import build_report
from evenhand.workflows.sets.keeping import list_sets, load_set
from tests.support.pages import finished_run, value_of, words
from tests.support.sets import cases

OWN = b"Ticket,Customer question,Bot reply,Verdict\nT1,Open?,At ten.,Fail\nT2,Shut?,At six.,Pass\n"


def selected(page):
    return re.findall(r'<option value="(\w*)" selected', page.text)


def send(client, page, chosen=None, path="/sets", **more):
    columns = {f"column-{n}": field for n, field in enumerate(chosen or selected(page))}
    return client.post(path, data={"upload": value_of(page, "upload"), **columns, **more})


def sets(workspace):
    return [load_set(one, workspace=workspace) for one in list_sets(workspace=workspace)]


def test_own_headings_are_guessed_and_confirmed(client, workspace):
    page = client.post("/sets", files={"file": ("own.csv", OWN)})
    assert selected(page) == ["id", "utterance", "response", "human_grade"]
    assert ("At ten." in words(page), sets(workspace)) == (True, [])
    twice = send(client, page, ["id", "response", "response", ""])
    assert (twice.status_code, selected(twice)) == (400, ["id", "response", "response", ""])
    assert selected(send(client, page)) == selected(page)
    (stored,) = sets(workspace)
    assert [(r.case, r.grade) for r in stored.ratings] == [("T1", 0), ("T2", 1)]


def test_conversations_under_a_key_of_their_own(client, workspace):
    turns = [{"role": "user", "content": "Open?"}, {"role": "assistant", "content": "At ten."}]
    content = json.dumps([{"task_id": 0, "reward": 1.0, "info": {}, "traj": turns}])
    send(client, client.post("/sets", files={"file": ("log.json", content)}))
    (stored,) = sets(workspace)
    assert (stored.cases[0].id, stored.cases[0].response) == ("0", "At ten.")


def test_reading_again_replaces_the_set_unless_it_was_edited(client, workspace):
    page = client.post("/sets", files={"file": ("a.csv", b"Question,Answer,Score\nQ,A,4\nR,,\n")})
    assert selected(page) == ["utterance", "response", ""]
    assert "1 row with no response (row 3)" in words(page)
    again = send(client, page, ["utterance", "response", "human_grade"], answered="yes")
    (stored,) = sets(workspace)
    assert (len(stored.cases), len(stored.ratings)) == (1, 1)
    client.post(f"{again.url.path}/cases/new", data={"utterance": "Typed"})
    send(client, again)
    assert [len(one.cases) for one in sets(workspace)] == [2, 2]


def test_a_held_file_is_only_its_senders(client):
    page = client.post("/sets", files={"file": ("own.csv", OWN)})
    client.post("/name", data={"name": "Someone else"})
    assert "Choose the file again" in words(send(client, page))


def test_a_wide_sheets_raters_are_confirmed_before_any_grade_is_kept(
    client, judge_server, workspace
):
    finished_run(client, judge_server, workspace, cases([4, 4]))
    file = {"file": ("r.csv", b"case,Al,Bo,difficulty\nc1,4,4,1\n")}
    page = client.post("/runs/1/ratings", data={"check": "yes"}, files=file)
    assert selected(page) == ["case", "grades", "grades", "grades"]
    send(client, page, ["case", "grades", "grades", ""], "/runs/1/ratings")
    assert [result.raters for result in build_report(workspace, 1).results] == [2, 0]


def test_an_upload_over_the_limit_gets_a_page(client, monkeypatch):
    monkeypatch.setattr(guard, "_LARGEST_BODY", 100)
    answer = client.post("/sets", files={"file": ("own.csv", OWN)})
    assert (answer.status_code, "<nav" in answer.text) == (413, True)
    assert "MB at most" in words(answer)
