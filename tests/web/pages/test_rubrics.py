from pathlib import Path

import pytest

from evenhand.domain.rubric import Rubric
from evenhand.formats.rubric_file import parse_rubric
from evenhand.workflows.rubrics.browsing import show_rubric
from evenhand.workflows.rubrics.saving import save_rubric
from tests.support.pages import words
from tests.support.sets import write_rubric


def save(description="Gives fitting advice.", name="gear"):
    save_rubric(Rubric(name=name, description=description))


@pytest.mark.parametrize("name", ["a/b", "..", "new", "Q&A #1? 50%", "نبرة 语气", "a+b@c"])
def test_any_name_survives_the_links(client, name):
    made = client.post(
        "/rubrics/draft", data={"name": name, "description": "Kind.", "step": "save"}
    )
    assert f"{name} Download Download the prompt Duplicate Archive Edit" in words(made)
    assert f'href="/rubric?{made.url.query.decode().replace("+", "%20").replace("%2F", "/")}"' in (
        client.get("/rubrics").text
    )
    for page in ("history", "edit", "download"):
        assert client.get(f"/rubric/{page}", params={"name": name}).status_code == 200


@pytest.mark.parametrize(
    "path",
    [
        "/rubric?name=private.yaml",
        "/rubric/edit?name=private.yaml",
        "/rubric/download?name=private.yaml",
        "/rubric/history?name=private.yaml",
        "/rubric/diff?name=private.yaml&before=1&after=1",
        "/rubrics/draft?source=private.yaml",
    ],
)
def test_a_name_is_never_taken_for_a_file(client, path):
    write_rubric("private", "Not for browsers.")
    answer = client.get(path)
    assert answer.status_code == 400
    assert "Not for browsers" not in answer.text


def test_the_history_leads_to_a_diff_and_back_to_an_earlier_version(client):
    save("Gives fitting advice.")
    save("Gives safe advice.")
    assert "before=1&amp;after=2" in client.get("/rubric/history?name=gear").text
    diff = client.get("/rubric/diff?name=gear&before=1&after=2").text
    assert "Gives <del>fitting</del> advice." in diff
    assert "Gives <ins>safe</ins> advice." in diff
    assert "The latest is version 2" in words(client.get("/rubric?name=gear@1"))
    client.post("/rubric/restore", data={"name": "gear@1"})
    shown = show_rubric("gear")
    assert (shown.version, shown.rubric.description) == (3, "Gives fitting advice.")


def test_an_archived_rubric_can_come_back_even_if_it_was_never_used(client):
    save()
    assert "Restore" in words(client.post("/rubric/archive", data={"name": "gear"}))
    assert "Archived (1)" in words(client.get("/rubrics"))
    client.post("/rubric/restore", data={"name": "gear"})
    assert show_rubric("gear").source == "stored"


def test_a_download_can_be_uploaded(client):
    text = client.get("/rubric/download?name=relevance").text.replace(
        "name: relevance", "name: r", 1
    )
    assert "Stored as r@1" in words(
        client.post("/rubrics", files={"file": ("r.yaml", text.encode())})
    )
    assert show_rubric("r").rubric == parse_rubric(text, "the download")


def test_a_bad_upload_names_the_line(client):
    content = Path(write_rubric(more="grades:\n  7: Great.\n")).read_bytes()
    answer = client.post("/rubrics", files={"file": ("gear.yaml", content)})
    assert answer.status_code == 400
    assert "gear.yaml, line 4" in words(answer)
