"""What a new user reads: the short path, and next steps that work as they are printed."""

import csv
import re
import shlex
from pathlib import Path

import pytest

from evenhand.domain.scale import ONE_TO_FIVE, PASS_FAIL
from tests.support.refining import Script, aligned, rows
from tests.support.scales import at_both_ends, write_cases, write_rubric

RECORDED = ("--judge", "recorded")
LENIENT = [(2, 1), (3, 2), (4, 3), (5, 4), (5, 5)] * 8
ERRATIC = [(1, 1), (1, 1), (1, 5), (3, 3), (5, 5), (5, 5), (5, 1)] * 6
OUR_WORDS = re.compile(r"\b((un)?seal(s|ed)|worn|levers?|recipes?|merit|(un)?folds?)\b", re.I)


def align(cli, pairs, scale=ONE_TO_FIVE):
    return cli("align", write_cases(pairs), "--rubric", write_rubric(scale), *RECORDED)


def next_command(done):
    """The first after "Next", which must stand whole on one line."""
    return shlex.split(re.search(r"`evenhand ([^`\n]*)`", done.out.partition("\nNext ")[2])[1])


def follow(cli, done, steps):
    """The verbs of the next steps, each typed as the one before it printed it."""
    verbs = []
    for _ in range(steps):
        command = next_command(done)
        done = cli(*command)
        assert done.code in (0, 1), done.words
        assert not OUR_WORDS.search(done.words)
        assert not re.search(r" $", done.out, re.MULTILINE)
        verbs.append(command[0])
    return verbs


def test_help_starts_with_five_commands_in_order(cli):
    listed = re.findall(r"^\W ([a-z][a-z-]+) ", cli("--help").out, re.MULTILINE)
    assert listed[:5] == ["init", "align", "refine", "test", "serve"]


@pytest.mark.parametrize("verb", ["init", "align", "refine", "test", "explain", "examples"])
def test_piped_help_is_plain(cli, verb):
    said = cli(verb, "--help").out
    assert "Example:" in said
    assert not re.search(r" $", said, re.MULTILINE)
    assert not OUR_WORDS.search(said)


def test_the_next_steps_lead_from_a_lenient_judge_to_a_corrected_one(cli):
    assert follow(cli, align(cli, LENIENT), 3) == ["refine", "proposal", "rerun"]
    assert cli("report", "--json").json["alignment"]["policy"]["verdict"] == "aligned"


def test_the_next_steps_lead_from_an_aligned_judge_to_its_failures(cli):
    done = align(cli, at_both_ends(PASS_FAIL), PASS_FAIL)
    assert follow(cli, done, 1) == ["rerun"]
    assert cli("report", "--json").json["mode"] == "testing"


def test_a_proposal_that_gains_nothing_does_not_wait_for_a_decision(cli):
    assert follow(cli, align(cli, ERRATIC), 2) == ["refine", "report"]
    assert cli("report", "--json").json["next_steps"][0]["stage"] == "change_judge"


def test_a_scale_in_doubt_comes_before_any_correction(cli):
    said = align(cli, [(grade + 1, grade) for grade in (1, 2, 3, 4)] * 10).words
    assert "scale: 1-4" in said
    assert "--by correction" not in said
    assert cli("report", "--json").json["next_steps"][0]["stage"] == "check_scale"
    assert "scale: 1-4" in cli("refine").words.partition("Next")[2]


def test_a_run_that_demands_nothing_has_not_passed_a_gate(cli):
    cli("test", write_cases(LENIENT), "--rubric", write_rubric(ONE_TO_FIVE), *RECORDED)
    said = cli("report", "--summary", "s.md", "--html", "r.html").out
    for text in (said, Path("s.md").read_text("utf-8"), Path("r.html").read_text("utf-8")):
        assert not re.search(r"gate\W+passed", re.sub("<.*?>", " ", text), re.IGNORECASE)


@pytest.mark.parametrize("rubric", [(), ("--rubric", "relevance")])
def test_the_errors_lead_from_a_pass_fail_sheet_to_a_verdict(cli, rubric):
    rows = [[n, f"Q{n}?", f"A{n}", *pair, "Why"] for n, pair in enumerate(at_both_ends(PASS_FAIL))]
    with Path("review.csv").open("w", newline="", encoding="utf-8") as file:
        headings = ["Ticket", "Customer asked", "Bot said", "ai_grade", "OK?", "Notes"]
        csv.writer(file).writerows([headings, *rows])
    command = ["align", "review.csv", *RECORDED]
    command += shlex.split(re.search(r"--map.*(?=\.$)", cli(*command).err)[0])
    refusal = cli(*command, *rubric).err.partition("Error:")[2]
    assert len(refusal.splitlines()) == 1
    report = cli(*command, *re.search(r"--rubric [\w-]+", refusal)[0].split(), "--json").json
    assert report["alignment"]["task-success"]["verdict"] == "aligned"
    assert report["results"][0]["human_reason"] == "Why"


@pytest.mark.parametrize(("verb", "passing"), [("align", 5), ("test", 4)])
def test_an_export_explains_failed(cli, verb, passing):
    cli(verb, write_cases([(3, 3)]), "--rubric", write_rubric(ONE_TO_FIVE), *RECORDED)
    cli("export", "--to", "out.csv")
    (row,) = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert row["outcome"] == "failed"
    assert re.findall(r"\d", row["outcome_note"]) == ["3", str(passing)]
    assert ("measures the judge" in row["outcome_note"]) == (verb == "align")


def test_a_one_line_rubric_is_written_out_before_its_offset_is_corrected(cli, judge_server):
    judge_server.script = Script(offset=-1)
    assert (
        aligned(cli, rows(40)[::4] + rows(40, start=40)[::4])["next_steps"][0]["stage"] == "refine"
    )
