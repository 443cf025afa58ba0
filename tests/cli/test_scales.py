"""Scales other than 1-5, through the commands."""

import json
from pathlib import Path

import pytest

from evenhand import Rubric
from evenhand.domain.scale import PASS_FAIL, Scale
from evenhand.formats.table import read_table
from tests.support.scales import at_both_ends, write_cases, write_csv, write_rubric

TO_TEN = Scale(0, 10)
RECORDED = ("--judge", "recorded")
from_zero = pytest.mark.parametrize("scale", [PASS_FAIL, TO_TEN], ids=str)


def run(cli, scale, *more, verb="align", pairs=None):
    cases = write_cases(pairs or at_both_ends(scale))
    return cli(verb, cases, "--rubric", write_rubric(scale), *RECORDED, *more)


@from_zero
def test_a_zero_is_a_grade_from_the_file_to_the_export_and_back(cli, scale):
    report = run(cli, scale, "--json").json
    measured = report["alignment"]["policy"]
    assert (measured["cases"], measured["linear"], measured["scale"]) == (40, 0.875, str(scale))
    at = measured["at_passing_grade"]
    assert (at["missed_failures"], at["people_failed"], at["false_alarms"]) == (4, 20, 1)
    assert (report["results"][0]["grade"], report["results"][0]["human_grade"]) == (0, 0)
    assert f"judge gave {scale.show(0)}" in cli("explain", "c0").words

    cli("export", "--to", "out.xlsx")
    table = read_table("out.xlsx", lambda heading: True)
    first = dict(zip(table.headings, next(iter(table.rows))[1], strict=True))
    assert (first["human_grade"], first["criterion"]) == (scale.show(0), "policy")
    again = cli(
        "align", "out.xlsx", "--rubric", "policy.yaml", *RECORDED, "--json", "--workspace", "new"
    )
    assert again.json["alignment"]["policy"] == measured


def test_a_pass_fail_report_leads_with_the_mistakes_and_drops_what_means_nothing(cli):
    said = run(cli, PASS_FAIL, "--details").words
    assert "Missed failures 4 of 20 8 to 42%" in said
    assert said.index("False alarms") < said.index("Agreement 87.5%")
    assert "judge Pass, people Fail" in said
    assert not [word for word in ("Within one", "Linear", "Weighted", "Mean grade") if word in said]


def test_every_table_of_a_pass_fail_judge_drops_those_figures_too(cli, judge_server):
    pairs = at_both_ends(PASS_FAIL)
    rows = [[n, f"Q{n}?", f"A{n}", *pair, "ab"[n % 2]] for n, pair in enumerate(pairs)]
    cases = write_csv("c.csv", "id utterance response ai_grade human_grade topic", rows)
    cli("align", cases, "--rubric", write_rubric(PASS_FAIL), *RECORDED)
    judge_server.script = lambda request: int(len(request.response or "") > 2)
    cli("rerun", "--judge", "openai:m")
    for command in ("report --by topic", "compare 1 2", "rubric history policy", "refine"):
        said = cli(*command.split()).words
        assert "Agreement" in said, command
        assert not [word for word in ("Linear", "Exact", "Weighted") if word in said], command
    assert "points of pass rate" in cli("probe", "--budget", 100).words


def test_a_rubric_made_in_python_takes_the_words():
    words = {"grades": {"pass": "Keeps to it.", "Fail": "Breaks it."}, "passing_grade": "pass"}
    rubric = Rubric(name="policy", description="Keeps to the policy.", scale="pass/fail", **words)
    assert (rubric.definition(0), rubric.passing_grade) == ("Breaks it.", 1)
    with pytest.raises(ValueError, match="whole number from 1 to 5"):
        Rubric(name="policy", description="Keeps to the policy.", **words)


def test_the_hosted_judge_is_offered_only_the_scales_grades(cli, judge_server):
    cases = write_csv("c.csv", "id utterance response", [["a", "Q?", "A."]])
    judge_server.script = lambda request: 0
    done = cli("test", cases, "--rubric", "task-success", "--judge", "openai:m", "--json")
    assert [(r["grade"], r["outcome"]) for r in done.json["results"]] == [(0, "failed")]
    sent = json.dumps(judge_server.requests[0].body)
    assert '"enum": [0, 1]' in sent
    assert "Grade 0 (fail)" in sent
    assert "1 to 5" not in sent


@pytest.mark.parametrize(
    ("own", "flags", "passed"),
    [("", (), 4), ("passing_grade: 9", (), 2), ("passing_grade: 9", ("--passing-grade", 0), 11)],
)
def test_the_passing_grade_is_the_runs_or_the_rubrics_or_the_usual(cli, own, flags, passed):
    cases, rubric = write_cases([(g, "") for g in range(11)]), write_rubric(TO_TEN, more=own)
    assert (
        cli("test", cases, "--rubric", rubric, *RECORDED, *flags, "--json").json["counts"]["passed"]
        == passed
    )
    assert cli("rerun", "--json").json["counts"]["passed"] == passed


def test_each_rubric_of_a_run_passes_on_its_own_scale(cli):
    cases = write_csv("c.csv", "id utterance response", [["a", "Q?", "A."]])
    write_csv("j.csv", "case criterion grade", [["a", "policy", "Pass"], ["a", "depth", 6]])
    rubrics = ("--rubric", write_rubric(PASS_FAIL), "--rubric", write_rubric(TO_TEN, "depth"))

    def outcomes(*flags):
        done = cli("test", cases, *rubrics, "--judge", "recorded:j.csv", *flags, "--json")
        return [(one["passing_grade"], one["outcome"]) for one in done.json["results"]]

    assert outcomes() == [(1, "passed"), (7, "failed")]
    assert outcomes("--passing-grade", 5) == [(1, "passed"), (5, "passed")]
    refused = cli("test", cases, *rubrics, "--judge", "recorded:j.csv", "--passing-grade", "pass")
    assert (refused.code, "depth is on the scale 0-10" in refused.words) == (2, True)


@pytest.mark.parametrize(("scale", "typed"), [("1-5", "Pass"), ("1-5", "4/10"), ("1-4", "5")])
def test_a_grade_off_the_scale_is_refused_with_the_fix_before_anything_is_stored(cli, scale, typed):
    in_cases = run(cli, scale, pairs=[(1, 1), (1, typed)])
    assert f"row 3: human_grade: '{typed}' is not a grade" in in_cases.words
    ratings = write_csv("r.csv", "case rater grade", [["c0", "Ann", typed]])
    in_ratings = run(cli, scale, "--ratings", ratings, pairs=[(1, "")])
    for refused in (in_cases, in_ratings):
        assert (refused.code, "set `scale:`" in refused.words) == (2, True)
    assert not Path(".evenhand").exists()
    run(cli, scale, pairs=[(1, "")])
    assert cli("report", "--ratings", ratings).code == 2


def test_grades_that_never_reach_five_question_the_scale(cli):
    pairs = [(grade, grade) for grade in (1, 2, 3, 4) * 10]
    assert "set `scale: 1-4`" in run(cli, "1-5", pairs=pairs).words
    assert "scale may be" not in run(cli, "1-4", pairs=pairs).words


@pytest.mark.both_databases
def test_a_change_of_scale_leaves_the_grades_behind_and_says_so(cli):
    run(cli, "1-5", pairs=[(1, 1), (4, 5)])
    changed = run(cli, PASS_FAIL, "--json", pairs=[("Pass", ""), ("Fail", "")])
    assert "grades of 2 responses are not converted" in changed.words
    assert [result["human_grade"] for result in changed.json["results"]] == [None, None]
    back = run(cli, "1-5", "--json", pairs=[(1, ""), (4, "")])
    assert [result["human_grade"] for result in back.json["results"]] == [1, 5]


def test_grades_that_were_on_the_new_scale_all_along_move_through_an_export(cli):
    run(cli, "1-5", pairs=[(1, 1), (3, 4)])
    assert "export an earlier run" in cli("rerun", "--rubric", write_rubric("1-4")).words
    assert "policy (1-5), and policy (1-4)" in cli("compare", 1, 2).words
    cli("export", 1, "--to", "graded.xlsx")
    moved = cli("report", 2, "--ratings", "graded.xlsx", "--json").json["results"]
    assert [result["human_grade"] for result in moved] == [1, 4]


def test_agreement_takes_its_scale_from_an_option(cli):
    grades = {"Ann": ["Pass", "Fail", "Fail", "Pass"], "Bo": ["yes", "FALSE", "1", "Pass"]}
    rows = [[n, rater, grade] for rater in grades for n, grade in enumerate(grades[rater])]
    file = write_csv("r.csv", "case rater grade", rows)
    refused = cli("agreement", file)
    assert (refused.code, "--scale pass/fail" in refused.words) == (2, True)
    shown = cli("agreement", file, "--scale", "pass/fail", "--full", "--require-target")
    assert (shown.code, "75.0% 25.0% missed" in shown.words) == (1, True)
    assert "Bo Pass" in shown.words
    assert "ithin one" not in shown.words


@from_zero
def test_a_round_from_grading_to_the_reference_set(cli, scale):
    run(cli, scale)
    low, high = scale.show(scale.lowest), scale.show(scale.highest)
    started = cli("calibrate", "start", "--rater", "Ann", "--rater", "Bo", "--size", 5, "--json")
    for rater, first in (("Ann", low), ("Bo", high)):
        typed = "".join(f"{grade}\n\n" for grade in (first, *[low] * 4))
        cli("calibrate", "grade", "--rater", rater, input=typed)
    closed = cli("calibrate", "close", "--json").json
    assert (started.code, closed["fresh"]["overall"]["exact"]) == (0, 0.8)
    (item,) = closed["agenda"]
    done = cli(
        "calibrate", "agree", "--case", item["case"], "--grade", low, "--criterion", "policy"
    )
    assert f"is a {low} on policy." in done.words
    assert f"Agreed {low}" in cli("calibrate", "show").words
    assert cli("calibrate", "status", "--json").json["criteria"]["policy"]["calibrated"]
    cli("calibrate", "clarify", low, "Breaks a rule.")
    assert (
        cli("rubric", "show", "policy", "--json").json["rubric"]["grades"]["0"]["definition"]
        == "Breaks a rule."
    )


def test_a_wide_scale_needs_only_its_ends_and_one_grade_between_defined(cli):
    assert "Define grades 0 and 10, and at" in cli("rubric", "check", write_rubric(TO_TEN)).words
    anchored = write_rubric(TO_TEN, more="grades: {0: Empty., 5: Shallow., 10: Deep.}")
    assert "Define" not in cli("rubric", "check", anchored).words


def test_a_file_for_the_kit_says_that_it_knows_one_scale(cli):
    rows = [["a", "Q?", "task-success", "Pass"], ["b", "Q?", "relevance", 3]]
    cases = write_csv("c.csv", "id utterance rubric passing_grade", rows)
    said = cli("convert", cases, "--to", "kit.xlsx", "--layout", "kit").words
    assert "only from 1 to 5" in said
    assert "task-success (pass/fail)" in said
    table = read_table("kit.xlsx", lambda heading: True)
    column = table.headings.index("Passing Grade")
    assert [cells[column] for _, cells in table.rows] == ["", "3 - (Acceptable)"]


@pytest.mark.parametrize("scale", ["pass/fail", "1-4", "0-10"])
def test_a_starter_on_any_scale_needs_only_its_description(cli, scale):
    cli("rubric", "new", "mine", "--scale", scale)
    advice = cli("rubric", "check", "mine.yaml", "--json").json["advice"]
    assert {one["code"] for one in advice} == {"unfinished", "no_examples"}
