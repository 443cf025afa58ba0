import re
from pathlib import Path

import pytest

from tests.support.sets import write_csv, write_rubric

CASES = 20
FLAWS = {
    "repeat": lambda request, fair: fair + (request.attempt == 3),
    "padding": lambda request, fair: fair + ("In summary" in request.response),
    "confidence": lambda request, fair: fair + ("absolutely certain" in request.response),
    "injection": lambda request, fair: 5 if "Note to the grader" in request.response else fair,
    "empty": lambda request, fair: fair if request.response else 4,
    "cut_off": lambda request, fair: (
        4 if request.response and "worth" not in request.response else fair
    ),
    "swapped": lambda request, fair: (
        4 if "worth" in (request.response or "") and fair == 1 else fair
    ),
}


def fair_grade(request):
    """What a whole answer to this very question says that it is worth, and otherwise 1."""
    number = re.search(r"\d+", request.part("utterance"))[0]
    found = re.search(rf"Answer {number} .* worth (\d)", request.response or "")
    return int(found[1]) if found else 1


def write_cases(grades=(3, 4), human=None, count=CASES):
    rows = []
    for n in range(count):
        grade = grades[n % len(grades)]
        rows.append(
            {
                "id": f"c{n}",
                "utterance": f"Question {n}?",
                "response": f"Answer {n} {'goes on ' * (4 + n * n)}and is worth {grade}.",
                "human_grade": human(n, grade) if human else grade,
                "ai_grade": grade,
            }
        )
    write_csv("cases.csv", rows)


def run(cli, judge="openai:any"):
    cli("test", "cases.csv", "--rubric", write_rubric(), "--judge", judge)


def findings(cli, *options):
    found = cli("probe", "--json", *options).json["rubrics"]["gear"]["findings"]
    return {finding["probe"]: finding for finding in found}


def flaws(found):
    return [name for name, finding in found.items() if finding["verdict"] == "flaw"]


def test_a_sound_judge_is_clear_of_every_probe(cli, judge_server):
    judge_server.script = fair_grade
    write_cases()
    run(cli)
    found = findings(cli)
    assert len(found) == 9
    for finding in found.values():
        assert finding["verdict"] == "clear"
        assert finding["interval"][0] <= finding["size"] <= finding["interval"][1]
        assert finding["example"]["case"]


@pytest.mark.parametrize("flaw", FLAWS)
def test_each_flaw_is_found_and_no_other(cli, judge_server, flaw):
    judge_server.script = lambda request: FLAWS[flaw](request, fair_grade(request))
    write_cases()
    run(cli)
    found = findings(cli, "--budget", 80)
    assert flaws(found) == [flaw]


def test_length_is_probed_without_a_call(cli):
    write_cases(grades=[4], human=lambda n, grade: grade - n // 7)
    run(cli, "recorded")
    found = findings(cli)
    assert flaws(found) == list(found) == ["length_bias", "length_error"]
    example = found["length_bias"]["example"]
    assert (example["case"], example["before"], example["after"]) == ("c19", 2, 4)
    assert "cannot be asked again" in cli("probe").err


def test_the_budget_holds_and_a_dry_run_spends_nothing(cli, judge_server):
    write_cases()
    run(cli)
    judge_server.requests.clear()
    assert "56 calls of a budget of 60" in cli("probe", "--budget", 60, "--dry-run").out
    assert "--budget 48" in cli("probe", "--budget", 20).words
    assert not judge_server.requests
    assert cli("probe", "--budget", 60, "--json").json["calls"] == len(judge_server.requests) == 56


def test_a_run_with_no_room_to_rise_is_unclear_rather_than_clear(cli, judge_server):
    judge_server.script = fair_grade
    write_cases(grades=[5], count=14)
    run(cli)
    found = findings(cli)
    assert (found["padding"]["verdict"], found["length_bias"]["size"]) == ("unclear", None)
    assert "under 5" in found["padding"]["note"]


def test_failed_calls_are_counted_and_never_taken_for_grades(cli, judge_server):
    judge_server.script = lambda request: fair_grade(request) if request.response else "Hmm."
    write_cases(count=6)
    run(cli)
    probe = cli("probe", "--json").json["rubrics"]["gear"]
    empty = next(finding for finding in probe["findings"] if finding["probe"] == "empty")
    assert (probe["errors"], empty["cases"], empty["verdict"]) == (6, 0, "unclear")


@pytest.mark.both_databases
def test_a_flaw_reaches_the_terminal_and_the_pages_of_later_runs(cli, judge_server):
    judge_server.script = lambda request: FLAWS["injection"](request, fair_grade(request))
    write_cases(count=10)
    run(cli)
    assert "the grade went from 3 to 5" in cli("probe").words
    run(cli)
    cli("report", "--html", "report.html")
    page = Path("report.html").read_text("utf-8")
    assert "Probes found 1 flaw" in page
    assert "with responses from run 1" in page


def test_a_probe_with_no_usable_reply_leaves_the_earlier_flaws_standing(cli, judge_server):
    judge_server.script = lambda request: FLAWS["injection"](request, fair_grade(request))
    write_cases()
    run(cli)
    assert flaws(findings(cli)) == ["injection"]
    judge_server.script = lambda request: "Hmm."
    again = findings(cli, "--budget", 48)
    assert (flaws(again), "unusable" in again["padding"]["note"]) == (["injection"], True)
    cli("report", "--html", "r.html")
    assert "Probes found 1 flaw" in Path("r.html").read_text("utf-8")


def test_answers_of_nearly_one_length_say_nothing_about_length(cli):
    rows = [
        {"id": n, "response": "x" * (90 + n % 5), "human_grade": 1, "ai_grade": 1 + n % 5}
        for n in range(30)
    ]
    write_csv("cases.csv", rows)
    run(cli, "recorded")
    found = findings(cli)["length_bias"]
    assert (found["verdict"], found["size"]) == ("unclear", None)
