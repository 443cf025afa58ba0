import json
from pathlib import Path

import pytest

import evenhand
from evenhand.store import runs
from evenhand.workflows.results.validation import record_validations
from tests.support.judge_server import Completion
from tests.support.refining import Script, aligned, offset_rows, recorded, rows
from tests.support.sets import as_told, cases, write_csv, write_rubric

GRADES = [1, 2, 3, 4, 5] * 4
GATE = "--require-validated", "--min-pass-rate", 0


@pytest.fixture
def endpoint(judge_server):
    reported = {"model": "judge-2026-01"}

    def script(request):
        reply = {"rationale": "As told.", "grade": as_told(request)}
        asked = {name: reply[name] for name in request.schema["properties"]}
        return Completion(json.dumps(asked), model=reported["model"])

    judge_server.script = script
    return reported


def align(cli, people=GRADES, judge=GRADES):
    write_csv("graded.csv", cases(judge, people))
    return cli("align", "graded.csv", "--rubric", write_rubric(), "--judge", "openai:a")


def gated(cli, *options, grades=(5, 4), rubric="gear.yaml"):
    write_csv("new.csv", [row | {"id": f"new-{row['id']}"} for row in cases(grades)])
    done = cli(
        "test", "new.csv", "--rubric", rubric, "--judge", "openai:a", *GATE, "--json", *options
    )
    return done.code, done.json["trust"]["gear"]["status"], done.json["trust"]["gear"]["line"]


def test_a_judge_is_validated_only_by_enough_cases_that_agree(cli, endpoint):
    write_rubric()
    assert gated(cli)[:2] == (1, "not_validated")
    align(cli, GRADES[:14])
    assert gated(cli)[:2] == (1, "not_validated")
    align(cli)
    code, status, line = gated(cli)
    assert (code, status, "on 20 cases on 20" in line) == (0, "validated", True)
    assert line in cli("report").words


def test_the_latest_measurement_stands_even_when_an_older_run_is_read_again(cli, endpoint):
    align(cli)
    align(cli, people=[5] * 30, judge=[2] * 30)
    cli("report", 1)
    code, status, line = gated(cli)
    assert (code, status, "30 cases" in line) == (1, "not_aligned", True)


def test_trust_expires_with_the_judge_the_model_or_the_rubric(cli, endpoint):
    align(cli)
    assert "from openai:a to openai:b" in gated(cli, "--judge", "openai:b")[2]
    endpoint["model"] = "judge-2026-06"
    code, status, line = gated(cli)
    assert (code, status, "from judge-2026-01 to judge-2026-06" in line) == (1, "expired", True)
    write_rubric(description="Be kind.")
    assert "the rubric has changed" in gated(cli)[2]


def test_the_record_travels_in_the_rubrics_file(cli, endpoint):
    align(cli)
    assert gated(cli, "--workspace", "kept")[0] == 1
    assert cli("rubric", "export", "gear", "--to", "out.yaml").code == 0
    for folder in ("empty", "kept"):
        assert gated(cli, "--workspace", folder, rubric="out.yaml")[:2] == (0, "validated")

    file = Path("out.yaml")
    file.write_text(file.read_text("utf-8").replace("fitting", "safe"), "utf-8")
    assert gated(cli, "--workspace", "edited", rubric="out.yaml")[:2] == (1, "expired")


@pytest.mark.parametrize(("misses", "status"), [(1, "validated"), (10, "fallen")])
def test_only_a_real_fall_in_spot_checks_ends_it_and_for_later_runs_too(
    cli, endpoint, misses, status
):
    align(cli)
    gated(cli, grades=[5] * 20)
    checks = [
        {"case": f"new-c{n + 1}", "rater": "Ann", "grade": 3 if n < misses else 5}
        for n in range(20)
    ]
    report = cli("report", "--ratings", write_csv("checks.csv", checks), "--spot-check", "--json")
    assert report.json["trust"]["gear"]["status"] == status
    assert gated(cli)[1] == status


def test_a_validation_says_how_many_of_its_cases_the_rubric_was_refined_on(cli):
    def validated(graded):
        trust = recorded(cli, graded, "gear")["trust"]["gear"]
        return trust["validation"]["refined_on"], trust["line"]

    recorded(cli, offset_rows(40))
    cli("refine", "--save")
    assert "refined on all of them" in validated(offset_rows(40))[1]
    assert "refined on 10 of them" in validated(offset_rows(40, start=30))[1]
    assert "refined_on: 10" in cli("rubric", "export", "gear").out
    count, line = validated(offset_rows(20, start=40))
    assert (count, "refined" in line) == (0, False)
    cli("rubric", "restore", "gear@1")
    assert validated(offset_rows(40))[0] == 0


def test_sealed_cases_do_not_count_as_refined_on(cli, judge_server):
    judge_server.script = Script()
    aligned(cli, rows(60))
    assert cli("refine", "--by", "wording", "--save", "--json").json["after"]["cases"] == 24
    assert cli("rerun", "--json").json["trust"]["gear"]["validation"]["refined_on"] == 36


def test_a_page_that_follows_new_grades_keeps_the_count(cli, workspace):
    recorded(cli, offset_rows(40))
    cli("refine", "--save")
    report = evenhand.rerun()
    with workspace.reading() as db:
        run = runs.get(db, report.run)
    record_validations(workspace, run, report.alignment, (), recount=False)
    assert "refined_on: 40" in cli("rubric", "export", "gear").out
