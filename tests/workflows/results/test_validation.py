import json
from pathlib import Path

import pytest

import evenhand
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
        asked = {name: reply[name] for name in request.schema["properties"] if name in reply}
        return Completion(json.dumps(asked), model=reported["model"])

    judge_server.script = script
    return reported


def align(cli, people=GRADES, judge=GRADES, *options):
    write_csv("graded.csv", cases(judge, people))
    return cli("align", "graded.csv", "--rubric", write_rubric(), "--judge", "openai:a", *options)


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


def test_targets_belong_to_the_run_and_reading_changes_nothing(cli, endpoint, dump):
    def verdict(*arguments):
        return cli(*arguments, "--json").json["alignment"]["gear"]["verdict"]

    align(cli, GRADES, [2, 3, 3, 3, 4] * 2 + GRADES[10:], "--target", "95%")
    before = dump()
    assert verdict("report", 1) == "not_aligned"
    assert verdict("report", 1, "--target", "80%") == "aligned"
    assert dump() == before
    assert gated(cli)[:2] == (1, "not_aligned")
    assert verdict("rerun", 1) == "not_aligned"


def test_grades_given_later_validate_the_judge_without_a_report_being_read(cli, endpoint):
    align(cli, people=())
    grades = [{"case": f"c{n}", "rater": "Ann", "grade": g} for n, g in enumerate(GRADES, 1)]
    assert gated(cli)[:2] == (1, "not_validated")
    cli("test", "graded.csv", "--rubric", "gear", "--judge", "openai:a")
    cli("report", "--ratings", write_csv("grades.csv", grades))
    assert gated(cli)[:2] == (0, "validated")


def test_a_runs_own_human_grades_overrule_a_validation_in_every_output(cli, endpoint):
    align(cli)
    rows = [row | {"id": f"new-{row['id']}"} for row in cases([5] * 20, GRADES)]
    done = cli(
        *("test", write_csv("new.csv", rows), "--rubric", "gear", "--judge", "openai:a", *GATE),
        *("--json", "--summary", "s.md", "--html", "r.html"),
    )
    trust = done.json["trust"]["gear"]
    assert (done.code, trust["status"]) == (1, "not_aligned")
    assert all(trust["line"] in Path(name).read_text("utf-8") for name in ("s.md", "r.html"))


def test_a_correction_counts_by_its_cross_validated_grades(cli):
    recorded(cli, offset_rows(40))
    proven = cli("refine", "--save", "--json").json["after"]
    trust = recorded(cli, offset_rows(40), "gear")["trust"]["gear"]
    assert (trust["status"], trust["validation"]["cases"]) == ("validated", 40)
    assert trust["validation"]["linear"] == round(proven["linear"], 4)


def test_cases_that_a_rubric_was_refined_on_do_not_validate_it(cli, judge_server):
    judge_server.script = Script()
    aligned(cli, rows(20))
    cli("refine", "--by", "wording", "--save")
    again = cli("rerun", "--json").json
    trust, (step,) = again["trust"]["gear"], again["next_steps"]
    assert again["alignment"]["gear"]["verdict"] == "aligned"
    assert (trust["status"], step["stage"]) == ("not_validated", "confirm")
    assert step["cases"] == 15 - trust["validation"]["cases"]
    assert f"{step['cases']} more fresh cases" in cli("report").words
    assert "validations" not in cli("rubric", "export", "gear").out

    more = write_csv("more.csv", rows(35))
    trust = cli("align", more, "--rubric", "gear", "--judge", again["judge"], "--json").json[
        "trust"
    ]
    assert trust["gear"]["status"] == "validated"
    assert trust["gear"]["validation"]["cases"] + trust["gear"]["validation"]["left_out"] == 35


@pytest.fixture
def as_ann(monkeypatch):
    monkeypatch.setenv("EVENHAND_RATER", "Ann")


def test_grades_copied_from_the_judge_can_only_count_against_it(cli, endpoint, as_ann):
    def grade(grades):
        for item, one in zip(evenhand.grade.queue(1, rater="Ann", again=True), grades, strict=True):
            evenhand.grade.save(item, one, rater="Ann")

    align(cli, people=())
    cli("report", "--reveal", "--all")
    grade(GRADES)
    code, status, line = gated(cli)
    assert (code, status, "20 that no one graded blind" in line) == (1, "not_validated", True)
    assert line in cli("report", 1).words
    grade(GRADES[::-1])
    assert gated(cli)[:2] == (1, "not_aligned")
    assert "evenhand refine" in cli("report", "--require-validated").words


def test_a_blind_grade_counts_though_it_was_discussed_or_regraded_since(cli, endpoint, as_ann):
    align(cli, people=GRADES[:16])
    cli("report", "--reveal", "--all")
    for item, grade in zip(evenhand.grade.queue(rater="Ann"), GRADES, strict=True):
        evenhand.grade.save(item, grade, rater="Ann")
    _, status, line = gated(cli)
    assert (status, "on 16 cases" in line, "leaves out 4" in line) == ("validated", True, True)


def copies_of(originals):
    return [
        row | {"id": f"copy-{n}", "response": row["response"].replace(" ", "  ", 1)}
        for n, row in enumerate(originals)
    ]


def test_a_renamed_copy_of_what_the_rubric_learned_from_proves_nothing(cli, judge_server):
    judge_server.script = Script()
    aligned(cli, rows(20))
    cli("refine", "--by", "wording", "--save")
    cli("rubric", "export", "gear", "--to", "out.yaml")
    trust = aligned(cli, copies_of(rows(20)), "out.yaml")["trust"]["gear"]
    assert (trust["status"], trust["validation"]["left_out"]) == ("not_validated", 20)
    aligned(cli, copies_of(rows(20)), "gear@1")
    assert cli("refine", "--edit", "out.yaml", "--json").json["verdict"] == "not_proven"


def test_a_case_counts_once_however_often_it_is_repeated(cli):
    four = [row | {"ai_grade": row["human_grade"]} for row in offset_rows(4)]
    trust = recorded(cli, copies_of(four * 5))["trust"]["gear"]
    assert (trust["status"], trust["validation"]["copies"]) == ("not_validated", 16)
    assert "11 more fresh cases" in trust["line"]


def test_a_run_that_the_judge_left_half_done_validates_only_once_resumed(
    cli, endpoint, judge_server
):
    sound = judge_server.script
    judge_server.script = lambda request: "Unsure." if as_told(request) == 3 else sound(request)
    assert align(cli).code == 3
    code, status, line = gated(cli)
    assert (code, status, "lacks 4 grades" in line) == (1, "not_validated", True)
    assert "validations" not in cli("rubric", "export", "gear").out
    judge_server.script = sound
    align(cli, GRADES, GRADES, "--resume")
    assert gated(cli)[:2] == (0, "validated")


def test_going_back_to_easier_cases_does_not_undo_a_finding_against_the_judge(cli, endpoint):
    align(cli)
    align(cli, people=GRADES + [1] * 20, judge=GRADES + [5] * 20)
    cli("rerun", 1)
    assert gated(cli)[:2] == (1, "not_aligned")
    align(cli, GRADES[:16], GRADES[:16])
    assert gated(cli)[:2] == (1, "not_aligned")
    align(cli, GRADES[::-1], GRADES[::-1])
    assert gated(cli)[:2] == (0, "validated")


def test_a_validation_says_when_it_met_no_failure(cli, endpoint):
    align(cli, [4, 5] * 10, [4, 5] * 10)
    assert "not known to catch a failure" in gated(cli)[2]


def test_refining_a_run_that_the_judge_failed_does_not_ask_people_for_more(cli, judge_server):
    judge_server.script = lambda request: "Unsure."
    align(cli)
    assert "lacks the judge's grade of 20 results" in cli("refine").words


def test_recorded_grades_that_come_with_no_text_are_not_copies(cli):
    bare = [row | {"response": "", "ai_grade": row["human_grade"]} for row in offset_rows(20)]
    trust = recorded(cli, bare)["trust"]["gear"]
    assert (trust["status"], trust["validation"]["cases"]) == ("validated", 20)
