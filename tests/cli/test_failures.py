from pathlib import Path

from tests.support.failures import faulty, sorter
from tests.support.sets import write_csv, write_rubric


def test_a_failed_run_leads_to_its_kinds_which_reach_the_html_report(cli, judge_server):
    judge_server.script = sorter
    done = cli("test", faulty(late=3, unheard=1), "--rubric", write_rubric(), "--judge", "openai:m")
    assert "evenhand failures 1" in done.words

    said = cli("failures", 1).words
    assert "4 of 6 cases failed on gear" in said
    assert "3 Arrives too late 50% of all cases fault late late1, late2, late3 1 other" in said
    first = cli("failures", "--json").json["kinds"][0]
    assert {key: first[key] for key in ("name", "description", "rubric", "cases")} == {
        "name": "Arrives too late",
        "description": "fault late",
        "rubric": "gear",
        "cases": ["late1", "late2", "late3"],
    }

    cli("failures", "--rename", "Arrives too late", "<b>Slow")
    cli("report", "--html", "report.html")
    assert "&lt;b&gt;Slow" in Path("report.html").read_text("utf-8")

    step = cli("failures", "--to-rubric", "<b>Slow").words.split("`")[1].removeprefix("evenhand ")
    assert list(cli(*step.split(), "--json").json["rubrics"]) == ["avoids-b-slow"]


def test_recorded_grades_need_a_model_to_be_named(cli, judge_server):
    judge_server.script = sorter
    rows = [{"id": n, "response": f"{n}, fault late", "ai_grade": 1} for n in "ab"]
    cli("test", write_csv("cases.csv", rows), "--rubric", write_rubric(), "--judge", "recorded")
    assert "evenhand failures 1 --judge openai:MODEL" in cli("failures").words
    step = cli("failures", "--judge", "openai:m", "--limit", 5, "--dry-run").words.split("`")[1]
    assert step == "evenhand failures 1 --judge openai:m --limit 5"
    assert "2 Arrives too late" in cli(*step.split()[1:]).words
    assert "so openai:other was not asked" in cli("failures", "--judge", "openai:other").words


def test_a_run_that_was_sorted_in_part_is_no_measure_for_the_next(cli, judge_server):
    judge_server.script = sorter
    for name, limit in (("a.csv", 9), ("b.csv", 2), ("c.csv", 9)):
        cli("test", faulty(name, late=4), "--rubric", write_rubric(), "--judge", "openai:m")
        said = cli("failures", "--limit", limit).words
    assert "67% (4 of 6) in run 1" in said
