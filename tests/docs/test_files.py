from pathlib import Path

from evenhand.formats import limits
from evenhand.formats.cases import read_cases
from evenhand.formats.ratings import read_ratings
from tests.support.manual import ROOT, blocks, follow

PAGE = "docs/files.md"


def saved(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def test_the_cases_are_run_and_exported(cli, judge_server):
    saved("tickets.csv", blocks(PAGE, "csv")[0])
    cases = saved("cases.csv", blocks(PAGE, "csv")[1])
    cli("align", cases, "--rubric", "relevance", "--judge", "openai:m")
    converted, _ = follow(PAGE, cli).values()
    assert all(line in converted for line in blocks(PAGE, "text")[0].splitlines())
    assert [(r.case, r.grade) for r in read_ratings("results.xlsx")] == [("007", 5), ("008", 1)]


def test_the_steps_are_read():
    found = read_cases(saved("cases.yaml", blocks(PAGE, "yaml")[0]))
    assert (found.problems, [step.critical for step in found.cases[0].steps]) == ([], [True, True])


def test_the_long_and_the_wide_ratings_agree():
    for text in blocks(PAGE, "csv")[2:]:
        first = read_ratings(saved("ratings.csv", text))[0]
        assert (first.rater, first.grade, first.reason) == ("Ann", 4, "Misses the season")


def test_the_limits_are_those_of_the_code():
    stated = (ROOT / PAGE).read_text("utf-8").partition("## Limits")[2]
    for name, value in vars(limits).items():
        if isinstance(value, int) and value != limits.MEGABYTE:
            in_megabytes = value % limits.MEGABYTE == 0
            shown = f"{value // limits.MEGABYTE:,} MB" if in_megabytes else f"| {value:,} "
            assert shown in stated, name
