import tempfile

import pytest

from evenhand.workflows.sets.keeping import find_set, load_set
from tests.support.pages import start, upload, value_of, when_over, words
from tests.support.sets import cases


def stored(workspace):
    return load_set(find_set(1, workspace=workspace), workspace=workspace)


def edit(client, number, **cells):
    address = f"/sets/1/cases/{number}"
    return client.post(
        address, data={"based_on": value_of(client.get(address), "based_on")} | cells
    )


def test_an_upload_shows_how_it_was_read(client):
    content = 'Question;Answer;Owner\r\nPrice?;"3,50 €; with tax";Bo\r\n'.encode("cp1252")
    said = words(client.post("/sets", files={"file": ("Prices.csv", content)}))
    assert "Prices" in said
    assert "Question read as utterance Answer read as response Owner kept for export" in said
    assert "3,50 €; with tax" in said
    assert "There is no id column" in said


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"id,response,human_grade\n1,Hi,4\n2,Ho,17\n", "a.csv, row 3: human_grade: '17'"),
        ("a.csv", b"colour,size\nred,4\n", "a.csv: the headings are 'colour', 'size'"),
        ("a.pdf", b"%PDF-1.7", ".pdf files are not read"),
        ("..\\../a.xlsx", b"PK\x03\x04 cut off", "a.xlsx:"),
        ("x" * 300 + ".csv", b"", "there is nothing in it"),
        ("", b"", "Choose a file"),
    ],
)
def test_a_bad_upload_says_why_and_keeps_the_form(client, workspace, name, content, message):
    answer = client.post("/sets", data={"name": "Spring"}, files={"file": (name, content)})
    assert answer.status_code == 400
    assert message in words(answer)
    assert tempfile.gettempdir() not in answer.text
    assert value_of(answer, "name") == "Spring"
    assert find_set(1, workspace=workspace) is None


def test_cases_are_added_edited_and_removed(client, workspace):
    client.post("/sets", data={"name": "By hand", "empty": "yes"})
    for utterance in ("One?", "Two?", "Three?"):
        client.post("/sets/1/cases/new", data={"utterance": utterance, "response": "A\r\nB"})
    edit(client, 3, id="last", passing_grade="3", tags="a, b")
    assert "2 cases" in words(client.post("/sets/1/cases/2/delete"))
    first, last = stored(workspace).cases
    assert (first.id, first.response) == ("1", "A\nB")
    assert (last.id, last.utterance, last.passing_grade, last.tags) == (
        "last",
        "Three?",
        3,
        ("a", "b"),
    )


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"id": "c2"}, "Another case has the id 'c2'"),
        ({"passing_grade": "19"}, "Passing grade: '19' is not a grade"),
        ({"type": "topic_match"}, "This topic match case needs its expected topic."),
        ({"type": "multi_turn"}, "changed in the file"),
        ({"utterance": "", "response": " "}, "needs an utterance or a response"),
        ({"based_on": "an earlier state"}, "changed or removed after you opened it"),
    ],
)
def test_a_refused_edit_keeps_what_was_typed(client, workspace, cells, message):
    upload(client, cases([4, 4]))
    before = stored(workspace)
    answer = edit(client, 1, context="Half an hour's typing", **cells)
    assert message in words(answer)
    assert "Half an hour's typing" in words(answer)
    assert stored(workspace) == before


def test_a_grade_follows_a_renamed_case_but_not_a_changed_response(client, workspace):
    upload(client, [row | {"context": "a\r\nb\nc"} for row in cases([4, 4], [5, 2])])
    edit(client, 1, id="renamed", context="a\r\nb\r\nc")
    assert "no longer apply" in words(edit(client, 2, response="Something else"))
    assert [(r.case, r.grade) for r in stored(workspace).ratings] == [("renamed", 5)]


def test_a_long_set_is_paged(client):
    upload(client, cases([4] * 30))
    first, second = (words(client.get(f"/sets/1?page={page}")) for page in (1, 2))
    assert "Question 25?" in first
    assert "Question 26?" not in first
    assert "Question 26?" in second
    assert "Next" not in second


def test_deleting_a_set_keeps_its_run(client):
    upload(client, cases([4]))
    start(client)
    when_over(client)
    client.post("/sets/1/delete")
    assert client.get("/sets/1").status_code == 404
    assert "Answer 1" in client.get("/runs/1/grade").text
