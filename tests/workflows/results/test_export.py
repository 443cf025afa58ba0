import csv
import json
import sys
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from evenhand.formats.cases import read_cases
from evenhand.formats.ratings import read_ratings
from evenhand.formats.recorded import read_recorded_grades
from tests.support.sets import write_csv, write_rubric

FORMATS = ["xlsx", "csv", "jsonl"]
ROWS = [
    {"id": "007", "utterance": "Sum?", "response": "=2+3", "ai_grade": 4, "human_grade": 2},
    {"id": "1e3", "utterance": "List?", "response": "- first point", "ai_grade": 5, "tags": "a,b"},
    {"id": "NA", "utterance": "Long?", "response": "é👍" * 20_000, "ai_grade": 1, "group": "g"},
    {"id": "x", "utterance": "'@q", "response": "a\x1b[0m\r\nb", "outcome": "mine", "Owner": "Al"},
]


def without_grades(case_set):
    assert not case_set.problems
    return [replace(case, recorded_grades=()) for case in case_set.cases]


def align(cli, *more):
    write_csv("cases.csv", ROWS)
    done = cli("align", "cases.csv", "--judge", "recorded", "--rubric", write_rubric(), *more)
    assert done.code == 0, done.err


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_reads_back_as_the_same_cases_and_grades(cli, suffix):
    align(cli)
    assert cli("export", "--to", f"o.{suffix}", "--json").json == {
        "run": 1,
        "file": f"o.{suffix}",
        "rows": 4,
    }
    assert without_grades(read_cases(f"o.{suffix}")) == without_grades(read_cases("cases.csv"))
    assert [(r.case, r.grade, r.criterion) for r in read_ratings(f"o.{suffix}")] == [
        ("007", 2, "gear")
    ]
    grades = read_recorded_grades(f"o.{suffix}")
    assert {case: found[0].grade for case, found in grades.items()} == {"007": 4, "1e3": 5, "NA": 1}


@pytest.mark.sqlite_only
@pytest.mark.parametrize("suffix", FORMATS)
def test_a_response_of_a_million_and_a_half_characters_reads_back(cli, suffix):
    response = "Go left. " * 170_000
    write_csv("long.csv", [{"id": "a", "utterance": "Way?", "response": response, "ai_grade": 4}])
    cli("test", "long.csv", "--judge", "recorded", "--rubric", write_rubric())
    cli("export", "--to", f"o.{suffix}")
    (case,) = read_cases(f"o.{suffix}").cases
    assert (case.response == response, case.recorded_grades[0].grade) == (True, 4)


@pytest.mark.sqlite_only
def test_the_settings_map_is_not_laid_over_an_export(cli):
    Path("evenhand.toml").write_text('[map_ratings]\ngrade = "Owner"\n')
    align(cli)
    cli("export", "--to", "o.csv")
    done = cli("report", "--ratings", "o.csv")
    assert (done.code, "grade from 'human_grade'" in done.words) == (0, True)


@pytest.mark.parametrize("suffix", FORMATS)
def test_several_rubrics_and_repeats_read_back_as_one_case_each(cli, suffix):
    write_csv("cases.csv", [{k: v for k, v in r.items() if k != "human_grade"} for r in ROWS])
    Path("r.csv").write_text("case,rater,criterion,grade\n007,a,gear,2\n007,a,tone,5\n")
    rubrics = ("--rubric", write_rubric(), "--rubric", write_rubric("tone"), "--judge", "recorded")
    first = cli("align", "cases.csv", *rubrics, "--repeat", 2, "--ratings", "r.csv", "--json").json
    assert "16 results of run 1" in cli("export", 1, "--to", f"o.{suffix}").out
    assert without_grades(read_cases(f"o.{suffix}")) == without_grades(read_cases("cases.csv"))
    again = cli("align", f"o.{suffix}", *rubrics, "--repeat", 2, "--workspace", "new", "--json")
    assert set(first["alignment"]) == {"gear", "tone"}
    assert again.json["alignment"] == first["alignment"]


def test_repeats_that_drew_different_responses_become_cases_of_one_group(cli, monkeypatch):
    monkeypatch.delitem(sys.modules, "counting_agent", raising=False)
    Path("counting_agent.py").write_text(
        "import itertools\nn = itertools.count()\ndef ask(text):\n    return f'Take {next(n)}'\n"
    )
    write_csv("cases.csv", [{"id": "a", "utterance": "Hi", "ai_grade": 4}])
    live = ("--agent", "python:counting_agent:ask", "--judge", "recorded", "--repeat", 2)
    cli("test", "cases.csv", "--rubric", write_rubric(), *live)
    cli("export", "--to", "o.csv")
    cases = read_cases("o.csv").cases
    assert [(case.id, case.group) for case in cases] == [("a", "a"), ("a#2", "a")]
    assert {case.response for case in cases} == {"Take 0", "Take 1"}


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_live_run_of_every_type_reads_back(cli, judge_server, suffix):
    judge_server.script = lambda request: 4 if "grade" in request.schema["properties"] else True
    cli("init")
    live = ("--agent", "python:evenhand.sample.agent:answer", "--judge", "openai:m")
    results = cli("test", "live-cases.csv", *live, "--json").json["results"]
    assert cli("export", "--to", f"o.{suffix}").code == 0
    exported = read_cases(f"o.{suffix}")
    asked = [replace(case, response=None, context=None) for case in without_grades(exported)]
    assert (asked, exported.notices) == (read_cases("live-cases.csv").cases, [])
    assert [case.response for case in exported.cases] == [one["response"] for one in results]


def test_a_spreadsheet_sees_text_and_numbers_and_no_formula(cli):
    align(cli)
    cli("export", "--to", "o.xlsx")
    cli("export", "--to", "o.csv")
    headings, first, *_ = openpyxl.load_workbook("o.xlsx").active.iter_rows()
    cells = {
        head.value: (cell.value, cell.data_type) for head, cell in zip(headings, first, strict=True)
    }
    assert (cells["id"], cells["response"]) == (("007", "s"), ("=2+3", "s"))
    assert cells["ai_grade"] == cells["raw_grade"] == (4, "n")
    with Path("o.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["response"] for row in rows[:2]] == ["'=2+3", "'- first point"]


def test_a_row_names_its_rubric_version_and_fingerprint(cli):
    align(cli)
    cli("export", "--to", "o.jsonl")
    row = json.loads(Path("o.jsonl").read_text("utf-8").splitlines()[0])
    assert (row["applied_rubric"], row["repeat"], len(row["fingerprint"])) == ("gear@1", 1, 32)


def test_bad_requests_name_the_fix_and_write_nothing(cli):
    assert "no runs yet" in cli("export", "--to", "o.csv").err
    assert not Path(".evenhand").exists()
    align(cli)
    assert ".xlsx, .csv or .jsonl" in cli("export", "--to", "o.pdf").err
    assert "make the folder" in cli("export", "--to", "absent/o.csv").err
    assert cli("export", 9, "--to", "o.csv").code == 2
    assert not Path("o.csv").exists()


def test_an_export_does_not_replace_the_file_that_the_run_was_made_from(cli):
    align(cli)
    before = Path("cases.csv").read_bytes()
    assert "another name" in cli("export", "--to", "cases.csv").words
    assert Path("cases.csv").read_bytes() == before
