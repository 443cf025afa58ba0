"""A grade never carries to a changed response."""

import csv
from pathlib import Path

import pytest

from tests.support.sets import write_csv, write_rubric

pytestmark = pytest.mark.sqlite_only

ROWS = [
    {"id": "a", "utterance": "Boots?", "response": "- Stiff ones.", "context": "B2", "ai_grade": 4},
    {"id": "b", "utterance": "Tent?", "response": "A dome.", "context": "T1", "ai_grade": 3},
]
LEFT_OUT = "Left out 1 human grade for responses that differ from this run's."


def align(cli, file, *more):
    return cli("align", file, "--judge", "recorded", "--rubric", write_rubric(), "--json", *more)


def graded_export(cli, drop=(), **edits):
    """Run 1's export with a human grade on each row, and `edits` to the last."""
    align(cli, write_csv("cases.csv", ROWS))
    cli("export", "--to", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = [row | {"human_grade": 5} for row in csv.DictReader(stream)]
    rows[-1] |= edits
    return write_csv("out.csv", [{k: v for k, v in row.items() if k not in drop} for row in rows])


def human_grades(done):
    return [result["human_grade"] for result in done.json["results"]]


@pytest.mark.parametrize("column", ["response", "utterance", "context"])
def test_an_edited_export_loses_that_rows_grades(cli, column):
    done = align(cli, graded_export(cli, **{column: "Changed."}))
    assert human_grades(done) == [5, None]
    assert [result["grade"] for result in done.json["results"]] == [4, None]
    assert "(row 3). If you have graded one anew, empty its fingerprint cell." in done.words


def test_emptying_the_fingerprint_says_that_the_grade_is_of_the_new_text(cli):
    done = align(cli, graded_export(cli, response="Changed.", fingerprint=""))
    assert human_grades(done) == [5, 5]


@pytest.mark.parametrize("drop", [(), ("fingerprint",), ("context", "ai_grade")])
def test_the_grade_of_an_edited_response_is_not_added_to_the_original(cli, drop):
    done = cli("report", "--ratings", graded_export(cli, drop, response="Changed."), "--json")
    assert human_grades(done) == [5, None]
    assert LEFT_OUT in done.words


@pytest.mark.parametrize("column", ["response", "context"])
def test_an_export_does_not_grade_another_runs_changed_response(cli, column):
    export = graded_export(cli)
    align(cli, write_csv("cases.csv", [ROWS[0], ROWS[1] | {column: "Changed."}]))
    done = cli("report", 2, "--ratings", export, "--json")
    assert human_grades(done) == [5, None]
    assert LEFT_OUT in done.words


@pytest.mark.parametrize("grades", ["human_grade", "Ann"])
def test_any_ratings_file_that_shows_its_responses_is_held_to_them(cli, grades):
    rows = [
        {"id": "a", "response": "- Stiff\r\nones. ", grades: 2},
        {"id": "b", "response": "Yesterday's answer.", grades: 1},
    ]
    done = align(cli, write_csv("cases.csv", ROWS), "--ratings", write_csv("r.csv", rows))
    assert human_grades(done) == [2, None]


def test_each_repeats_grade_goes_back_to_its_own_response(cli):
    Path("varying_agent.py").write_text(
        "import itertools\nn = itertools.count(1)\ndef ask(text):\n    return f'Take {next(n)}'\n"
    )
    live = ("--agent", "python:varying_agent:ask", "--repeat", 2)
    align(cli, write_csv("cases.csv", ROWS[:1]), *live)
    cli("export", "--to", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = [row | {"human_grade": row["response"][-1]} for row in csv.DictReader(stream)]
    results = cli("report", "--ratings", write_csv("out.csv", rows), "--json").json["results"]
    assert {r["response"]: r["human_grade"] for r in results} == {"Take 1": 1, "Take 2": 2}
