"""How a file was read reaches the terminal, JSON and Python, and a map comes from each of them."""

import errno
import os
from pathlib import Path

import pandas as pd
import pytest

import evenhand

OWN = "Ticket,Customer question,Bot reply,Notes\nT1,Open?,At ten.,x\nT2,Shut?,At six.,y\n"
COLUMNS = {"id": "Ticket", "utterance": "Customer question", "response": "Bot reply"}
FLAGS = [word for pair in COLUMNS.items() for word in ("--map", "=".join(pair))]
JUDGE = ("--judge", "openai:m")


@pytest.fixture(autouse=True)
def files():
    Path("own.csv").write_text(OWN)
    Path("grades.csv").write_text("Ticket,Who,Mark\nT1,Ann,4\nT2,Ann,2\n")


def test_a_run_says_how_both_files_were_read_and_its_report_remembers(cli, judge_server):
    ratings = ["--ratings", "grades.csv", "--map-ratings", "case=Ticket"]
    ratings += ["--map-ratings", "rater=Who", "--map-ratings", "grade=Mark"]
    done = cli("align", "own.csv", "--rubric", "relevance", *FLAGS, *ratings, *JUDGE, "--json")
    assert "utterance from 'Customer question'" in done.err and "1 rater: Ann" in done.err
    assert (done.json["reading"]["columns"], done.json["reading"]["unused"]) == (COLUMNS, ["Notes"])
    assert done.json["ratings_reading"]["raters"] == ["Ann"]
    assert cli("report", "--json").json["reading"] == done.json["reading"]


def test_the_settings_hold_a_map_and_python_takes_dataframes(judge_server):
    Path("evenhand.toml").write_text(
        '[map]\nid = "Ticket"\nutterance = "Notes"\n[map_ratings]\ncase = "Ticket"\nrater = "Who"\n'
    )
    report = evenhand.align(
        pd.read_csv("own.csv"),
        "relevance",
        ratings=pd.read_csv("grades.csv"),
        map={"utterance": "Customer question", "response": "Bot reply"},
        map_ratings={"grade": "Mark"},
        judge="openai:m",
    )
    assert report.reading.columns == COLUMNS
    assert [result.human_grade for result in report.results] == [4, 2]


def test_ragas_question_and_sources_reach_the_judge(cli, judge_server):
    Path("r.csv").write_text("user_input,retrieved_contexts,response\nOpen?,['Hours: 9.'],At 9\n")
    assert cli("test", "r.csv", "--rubric", "groundedness", *JUDGE).code == 0
    (request,) = judge_server.requests
    assert "Open?" in request.case and "Hours: 9." in request.case


@pytest.mark.parametrize(
    ("content", "rubric", "fix"),
    [
        ("question,answer,Sources\nQ,A,S", "groundedness", "--map context=Sources"),
        ("id,answer,Customer question\na,A,Q", "relevance", '"utterance=Customer question"'),
        ("question,Bot reply\nQ,A", "relevance", '"response=Bot reply"'),
    ],
)
def test_a_run_that_lacks_what_it_judges_by_stops_before_any_call(
    cli, judge_server, content, rubric, fix
):
    Path("f.csv").write_text(content)
    done = cli("test", "f.csv", "--rubric", rubric, *JUDGE)
    assert (done.code, fix in done.words, judge_server.requests) == (2, True, [])


def test_rows_with_no_response_are_named_before_the_run(cli):
    Path("f.csv").write_text("question,answer\nQ,A\nR,\n")
    assert (
        "1 case (row 3)" in cli("test", "f.csv", "--rubric", "relevance", *JUDGE, "--dry-run").err
    )


def test_a_rubrics_lost_text_and_encoding_are_noted_by_any_command(cli):
    Path("aim.yaml").write_bytes(
        "name: aim\ndescription: Café\ngrades:\n  5: Our #1 aim.".encode("cp1252")
    )
    for command in (
        ["rubric", "add"],
        ["test", "own.csv", *FLAGS, *JUDGE, "--dry-run", "--rubric"],
    ):
        said = cli(*command, "aim.yaml").err
        assert "aim.yaml, line 4" in said and "Windows-1252" in said


def test_agreement_counts_every_rater_and_takes_typed_grades(cli):
    Path("r.csv").write_text("case,AB,SD,JK\na,4 - Good,1,4/5\nb,5,1,5\n")
    assert cli("agreement", "r.csv", "--require-target").code == 1
    done = cli("agreement", "r.csv", "--map", "unused=SD", "--require-target", "--json")
    assert (done.code, done.json["overall"]["exact"]) == (0, 1)
    assert done.json["reading"]["raters"] == ["AB", "JK"]
    Path("r.csv").write_text("case,AB,JK\na,4/10,4\n")
    assert "is not a grade" in cli("agreement", "r.csv").err


def test_copilot_studios_methods_decide_who_checks(cli, judge_server):
    Path("f.csv").write_text(
        "Prompt,Expected response,Answer,Test Method Type,Passing Score\n"
        "Q,9,Nine,ExactMatch,\nR,9,Nine,CompareMeaning,70\nS,9,Nine,CompareMeaning,90\n"
    )
    results = cli("test", "f.csv", *JUDGE, "--json").json["results"]
    assert [result["outcome"] for result in results] == ["failed", "passed", "failed"]
    assert len(judge_server.requests) == 2


def test_answered_with_nothing_expected_takes_any_answer(cli, judge_server):
    Path("f.csv").write_text("question,answer,Expected Generative Answers Outcome\nQ,A,Answered\n")
    judge_server.script = lambda request: True
    assert cli("test", "f.csv", *JUDGE).code == 0
    assert "Any attempt at an answer passes" in judge_server.requests[0].prompt


@pytest.mark.parametrize("flag", ["--junit", "--summary", "--html"])
def test_a_full_disk_leaves_the_old_report(cli, judge_server, monkeypatch, flag):
    def half_written(path, text, *_, **__):
        path.write_bytes(text[:10].encode())
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    cli("test", "own.csv", "--rubric", "relevance", *FLAGS, *JUDGE)
    Path("out").mkdir()
    Path("out/old").write_text("whole")
    monkeypatch.setattr(Path, "write_text", half_written)
    assert "No space left" in cli("report", flag, "out/old").err
    assert [file.read_text() for file in Path("out").iterdir()] == ["whole"]
