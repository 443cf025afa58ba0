import csv
from pathlib import Path

import pytest

from tests.support.failures import faulty, sorter
from tests.support.pages import finished_run, grade, revealed, words

HERE = "/runs/1/failures"


@pytest.fixture
def failed_run(client, judge_server, workspace):
    rows = list(csv.DictReader(Path(faulty(late=3, rude=2)).read_text("utf-8").splitlines()))
    finished_run(client, judge_server, workspace, rows, sorter, mode="testing")


@pytest.fixture
def sorted_run(failed_run, client, wait_until):
    assert "Sort 5 failed cases" in words(revealed(client, HERE))
    client.post(HERE)
    wait_until(lambda: "Is rude" in client.get(HERE).text)


def change(client, kind, step, **more):
    return client.post(f"{HERE}/kinds", data={"kind": kind, "rubric": "gear", "step": step, **more})


def test_the_page_asks_before_it_ends_blindness(failed_run, client, dump):
    assert "of 7 cases failed" not in words(client.get(HERE, headers={"Accept": "text/html"}))
    grade(client, 0, 5)
    revealed(client, HERE)
    grade(client, 1, 5)
    assert sorted(row.blind for row in dump()["ratings"]) == [False, True]


def test_kinds_are_renamed_merged_and_made_into_a_rubric(sorted_run, client):
    assert "Curt 2 cases" in words(change(client, "Is rude", "rename", name="Curt"))
    stale = change(client, "Is rude", "merge", into="Arrives too late")
    assert (stale.status_code, "no kind of failure named" in words(stale)) == (400, True)
    assert "Curt 5 cases" in words(change(client, "Arrives too late", "merge", into="Curt"))
    assert "avoids-curt" in change(client, "Curt", "rubric").text


def test_a_program_sorts_and_reads_the_kinds(failed_run, client, wait_until):
    address = f"/api/v1{HERE}"
    assert client.post(address).status_code == 202
    wait_until(lambda: not client.get(address).json()["running"])
    assert [len(kind["cases"]) for kind in client.get(address).json()["kinds"]] == [3, 2]
