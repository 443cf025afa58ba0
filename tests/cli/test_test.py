from pathlib import Path

import pytest

from tests.support.judge_server import KEY, QUOTA_SPENT, Fault
from tests.support.sets import as_told, cases, write_csv, write_rubric

pytestmark = pytest.mark.both_databases


@pytest.fixture
def run(cli, judge_server):
    judge_server.script = as_told
    write_rubric()

    def run(rows, *flags, rubric=("--rubric", "gear.yaml")):
        return cli("test", write_csv("cases.csv", rows), *rubric, "--judge", "openai:m", *flags)

    return run


def outcomes(done):
    return [result["outcome"] for result in done.json["results"]]


def test_a_case_passes_at_grade_four_and_a_failure_fails_the_gate(run):
    done = run(cases([5, 4, 3]), "--json")
    assert done.code == 1
    assert done.json["counts"] == {"passed": 2, "failed": 1, "error": 0, "skipped": 0}
    assert done.json["pass_rate"]["gear"] == {"judge": 2 / 3, "human": None}
    expected = {"case": "c3", "rubric": "gear", "grade": 3, "rationale": None, "error": None}
    assert expected.items() <= done.json["results"][2].items()


@pytest.mark.parametrize(("least", "code"), [("0.75", 0), ("75%", 0), ("0.76", 1), ("75", 2)])
def test_the_gate_can_ask_for_a_pass_rate(run, least, code):
    assert run(cases([5, 4, 4, 1]), "--min-pass-rate", least).code == code


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("rates", "code", "said"),
    [
        (["90%"], 1, "The pass rate on gear is 70.0%, under the 90% required"),
        (["90%", "Gear=70%"], 0, "Gate Passed"),
        (["relevance=50%"], 1, "3 cases failed on gear"),
        (["geer=70%"], 2, "'geer'"),
        (["gear=70%", "gear=80%"], 2, "one rate for each rubric"),
    ],
)
def test_each_rubric_must_reach_its_own_rate(run, rates, code, said):
    rows = cases([1] * 3 + [5] * 27)
    for row, rubric in zip(rows[10:], ["relevance", "groundedness"] * 10, strict=True):
        row |= {"rubric": rubric, "context": "The guide."}
    done = run(rows, *(word for rate in rates for word in ("--min-pass-rate", rate)))
    assert (done.code, said in done.words) == (code, True)


def test_a_cases_own_passing_grade_beats_the_flag(run):
    rows = cases([3, 3])
    rows[1]["passing_grade"] = "4 - (Strong)"
    assert outcomes(run(rows, "--passing-grade", 3, "--json")) == ["passed", "failed"]


def test_each_case_is_judged_by_the_one_standard_that_applies(run, judge_server):
    rows = cases([5, 5, 2])
    rows[0] |= {"rubric": "relevance", "validation_instructions": "Ignored words."}
    rows[1] |= {"validation_instructions": "Mentions boots."}
    results = run(rows, "--json").json["results"]
    assert [(r["rubric"], r["grade"]) for r in results] == [
        ("relevance", 5),
        (None, None),
        ("gear", 2),
    ]
    prompts = "".join(request.prompt for request in judge_server.requests)
    assert "Mentions boots." in prompts
    assert "Ignored words." not in prompts


def test_with_no_rubric_the_judge_compares_with_the_expected_response(run, judge_server):
    rows = [row | {"expected_response": "Wear boots."} for row in cases([5, 1])]
    assert outcomes(run(rows, "--json", rubric=())) == ["passed", "failed"]
    assert "Wear boots." in judge_server.requests[0].case


def test_several_rubrics_and_repeats_each_give_a_result(run, judge_server):
    done = run(cases([5, 2]), "--rubric", "relevance", "--repeat", 2, "--json")
    assert [(r["case"], r["repeat"], r["rubric"]) for r in done.json["results"][:4]] == [
        ("c1", 0, "gear"),
        ("c1", 0, "relevance"),
        ("c1", 1, "gear"),
        ("c1", 1, "relevance"),
    ]
    assert len(done.json["results"]) == len(judge_server.requests) == 8
    assert all(case["steady"] for case in done.json["consistency"])


def test_all_faults_of_a_file_are_reported_together_before_any_call(run, judge_server):
    rows = cases([5, 5, 5, 5])
    rows[1]["id"] = "c1"
    rows[2]["rubric"] = "relevence"
    rows[3]["human_grade"] = "7"
    done = run(rows)
    assert done.code == 2
    assert all(f"row {row}" in done.err for row in (3, 4, 5))
    assert "Did you mean relevance?" in done.words
    assert (judge_server.requests, done.out) == ([], "")
    assert not Path(".evenhand").exists()


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([{"utterance": "Boots?", "expected_response": "Yes."}], "--agent"),
        (cases([5, 5]), "--rubric"),
    ],
)
def test_a_set_that_cannot_be_checked_says_what_it_lacks(run, rows, cause):
    done = run(rows, rubric=())
    assert done.code == 2
    assert cause in done.err


def test_an_unreadable_reply_is_an_error_and_no_grade(run, judge_server):
    judge_server.script = lambda r: "Let me think." if "Answer 4" in r.response else as_told(r)
    done = run(cases([5, 5, 2, 1], [5, 5, 2, 1]), "--json")
    assert done.code == 3
    assert outcomes(done) == ["passed", "passed", "failed", "error"]
    assert done.json["rubrics"]["gear"]["mean_grade"] == 4
    assert done.json["alignment"]["gear"]["cases"] == 3
    assert run(cases([5, 5, 2, 1]), "--max-errors", 1).code == 1


def test_a_spent_quota_leaves_the_rest_as_errors_in_plain_sight(run, judge_server):
    judge_server.script = lambda r: 5 if len(judge_server.requests) <= 2 else QUOTA_SPENT
    done = run(cases([5] * 10), "--concurrency", 1)
    assert done.code == 3
    assert "Mean 5.00 over 2 of 10" in done.words
    assert "8 errors" in done.words
    assert len(judge_server.requests) == 3


def test_an_error_is_not_cached_and_a_grade_is(run, judge_server):
    judge_server.script = lambda r: Fault(500) if "Answer 2" in r.response else 5
    assert run(cases([5, 5, 5])).code == 3
    judge_server.script = as_told
    judge_server.requests.clear()
    assert run(cases([5, 5, 5])).code == 0
    assert [r.response for r in judge_server.requests] == ["Answer 2, worth 5."]
    assert run(cases([5, 5, 5]), "--no-cache", "--json").json["usage"]["judged"] == 3


def test_resume_finishes_the_same_run_and_never_passes_on_a_finished_one(run, judge_server):
    judge_server.script = lambda r: Fault(500) if "Answer 2" in r.response else 5
    run(cases([5, 5]))
    judge_server.script = as_told
    resumed = run(cases([5, 5]), "--resume", "--json")
    assert (resumed.code, resumed.json["run"]) == (0, 1)
    assert run(cases([5, 5]), "--resume", "--json").json["run"] == 2


def test_a_wrong_key_gives_one_message_and_leaves_the_workspace_as_it_was(run, judge_server, dump):
    run(cases([5]))
    before = dump()
    write_rubric(description="Something new.")
    judge_server.script = lambda r: Fault(401, f"Incorrect API key provided: {KEY}")
    done = run(cases([4] * 30, [4] * 30))
    assert done.code == 2
    assert done.err.count("OPENAI_API_KEY") == 1
    assert KEY not in done.err
    assert dump() == before


def test_a_run_that_checks_nothing_fails_its_gate(cli):
    rows = [{"id": "a", "type": "topic_match", "expected_topic": "Hours", "utterance": "Open?"}]
    done = cli("test", write_csv("cases.csv", [rows[0] | {"response": "At nine."}]))
    assert done.code == 1
    assert "Nothing was checked" in done.out


def test_cases_can_be_chosen_by_id_or_tag(run):
    rows = cases([5, 5, 5])
    rows[2]["tags"] = "Smoke, boots"
    done = run(rows, "--case", "c1", "--tag", "smoke", "--json")
    assert [result["case"] for result in done.json["results"]] == ["c1", "c3"]
    assert "No case has the tag 'smok'" in run(rows, "--tag", "smok").err


def test_a_dry_run_counts_what_is_still_to_pay_and_pays_nothing(run, judge_server):
    fresh = run(cases([5, 4]), "--dry-run", "--json").json
    assert (fresh["judge_calls"], fresh["cached"]) == (2, 0)
    assert fresh["input_tokens"] > 100
    assert not judge_server.requests
    assert not Path(".evenhand").exists()
    run(cases([5, 4]))
    assert "1 call to openai:m; 2 already cached" in run(cases([5, 4, 3]), "--dry-run").words


def test_users_text_does_not_drive_the_terminal(run, judge_server):
    judge_server.script = lambda request: 1
    done = run([{"id": "[bold]x", "utterance": "?", "response": "\x1b[2J[/red] :smile:"}])
    assert "[bold]x" in done.out
    assert "\\x1b[2J[/red] :smile:" in done.out
    assert "\x1b" not in done.out
