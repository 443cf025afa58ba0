import pytest

from tests.support.judge_server import Completion
from tests.support.sets import as_told, cases, write_csv, write_rubric


def run(cli, grades, *options, edit=lambda rows: rows, rubric=None):
    rows = [row | {"ai_grade": g} for row, g in zip(cases(grades), grades, strict=True)]
    write_csv("cases.csv", edit(rows))
    cli("test", "cases.csv", "--rubric", rubric or write_rubric(), "--judge", "recorded", *options)


def compare(cli, *options):
    return cli("compare", 1, 2, "--json", *options).json


def test_a_real_change_has_a_verdict_its_cases_and_a_gate(cli):
    run(cli, [1] + [3] * 9 + [4] * 10)
    run(cli, [5] + [4] * 9 + [4] * 10)
    result = compare(cli)
    assert (result["verdict"], result["warnings"]) == ("better", [])
    assert result["overall"]["mean_grade"]["difference"] == pytest.approx(13 / 20)
    assert result["overall"]["pass_rate"]["difference"] == pytest.approx(0.5)
    assert (result["rose_most"][0]["case"], result["fell_most"]) == ("c1", [])

    assert cli("compare", 1, 2, "--fail-if-worse").code == 0
    assert cli("compare", 2, 1).code == 0
    worse = cli("compare", 2, 1, "--fail-if-worse")
    assert (worse.code, "Worse." in worse.out, "5 to 1" in worse.out) == (1, True, True)


def test_a_few_changes_are_no_clear_difference(cli):
    run(cli, [3] * 20)
    run(cli, [4] * 4 + [2] + [3] * 15)
    assert compare(cli)["verdict"] == "no_clear_difference"


def test_identical_runs_still_have_an_interval(cli):
    run(cli, [3] * 30)
    assert cli("compare", 1, 1, "--json").json["overall"]["pass_rate"]["interval"] == [-0.1, 0.1]


@pytest.mark.parametrize(
    ("edit", "options", "count"),
    [
        (lambda rows: [row | {"group": n % 3} for n, row in enumerate(rows)], [], 30),
        (lambda rows: rows, ["--repeat", 8], 4),
    ],
    ids=["groups", "repeats"],
)
def test_groups_and_repeats_add_no_evidence(cli, edit, options, count):
    run(cli, [2] * count, *options, edit=edit)
    run(cli, [5] * count, *options, edit=edit)
    assert compare(cli)["verdict"] == "too_little_evidence"


def test_runs_with_no_case_in_common_give_no_number_and_fail_a_gate(cli):
    run(cli, [3] * 8)
    run(cli, [5] * 8, edit=lambda rows: [row | {"id": f"x{row['id']}"} for row in rows])
    assert compare(cli)["overall"] is None
    done = cli("compare", 1, 2, "--fail-if-worse")
    assert (done.code, "no case in common" in done.words) == (1, True)


def test_without_ids_a_sorted_file_still_pairs_each_case_with_itself(cli):
    def no_ids(rows):
        return [{key: value for key, value in row.items() if key != "id"} for row in rows]

    run(cli, [1, 2, 3, 4, 5, 5], edit=no_ids)
    run(cli, [1, 2, 3, 4, 5, 5], edit=lambda rows: no_ids(rows)[::-1])
    result = compare(cli)
    assert (result["pairs"], result["rose_most"], result["fell_most"]) == (6, [], [])


def test_a_changed_rubric_or_passing_grade_is_warned_of(cli):
    run(cli, [3] * 8)
    run(cli, [4] * 8, "--passing-grade", 3, rubric=write_rubric(description="Be kind."))
    (warning,) = compare(cli)["warnings"]
    assert "the rubric (gear@1 to gear@2) and the passing grade" in warning


def test_cases_without_grades_are_compared_by_pass_rate(cli):
    def matched(expected):
        return lambda rows: [
            r | {"type": "response_match", "expected_response": expected or r["response"]}
            for r in rows
        ]

    run(cli, [3] * 8, edit=matched(None))
    run(cli, [3] * 8, edit=matched("Something else"))
    result = compare(cli)
    assert (result["measure"], result["verdict"]) == ("pass_rate", "worse")
    assert "passed to failed" in cli("compare", 1, 2).out


def test_many_errors_withhold_the_verdict(cli, judge_server):
    judge_server.script = lambda request: (
        "Hmm." if "worth 1" in request.response else as_told(request)
    )
    run(cli, [3] * 12, "--judge", "openai:any")
    run(cli, [5] * 9 + [1] * 3, "--judge", "openai:any")
    result = compare(cli)
    assert (result["verdict"], result["unchecked"]) == ("too_little_evidence", 3)
    assert cli("compare", 1, 2, "--fail-if-worse").code == 3
    assert cli("compare", 1, 2, "--fail-if-worse", "--max-errors", 3).code == 1


@pytest.mark.both_databases
def test_judges_on_the_same_responses_are_compared_by_alignment_and_cost(cli, judge_server):
    def script(request):
        model = request.body["model"]
        grade = 4 if model == "lazy" else as_told(request)
        tokens = 900 if model == "big" else 100
        return Completion(f'{{"grade": {grade}}}', input_tokens=tokens)

    judge_server.script = script
    grades = [1, 2, 3, 4, 5] * 4
    write_csv("cases.csv", cases(grades, grades))
    for model in ("big", "small", "lazy", "big"):
        cli("test", "cases.csv", "--rubric", write_rubric(), "--judge", f"openai:{model}")

    from_cache = cli("compare", 4, 2, "--json").json
    assert "the judge (openai:big to openai:small)" in from_cache["warnings"][0]
    assert from_cache["judges"]["gear"]["before"]["input_tokens"] == 900
    assert from_cache["judges"]["gear"]["good_enough"] == [2, 4]
    assert "run 2 uses fewer tokens" in cli("compare", 4, 2).words

    lazy = cli("compare", 1, 3, "--json").json["judges"]["gear"]
    assert lazy["good_enough"] == [1]
    assert lazy["linear_alignment"]["interval"][1] < 0


def payroll(rows):
    return [row | {"utterance": f"When is payday {n}?"} for n, row in enumerate(rows)]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (lambda: {"edit": payroll}, "20 of those cases ask something else"),
        (lambda: {"rubric": write_rubric("tone")}, "things: gear (1-5), and tone (1-5)"),
        (lambda: {"rubric": write_rubric(description="Be kind.")}, "grading changed as well"),
    ],
)
def test_unrelated_runs_get_no_verdict(cli, second, cause):
    run(cli, [2] * 20)
    run(cli, [5] * 20, **second())
    result = compare(cli, "--fail-if-worse")
    assert (result["verdict"], result["gate"]["passed"]) == ("too_little_evidence", False)
    assert cause in result["why_no_verdict"]


def test_a_kinder_judge_does_not_make_the_agent_better(cli, judge_server):
    run(cli, [2] * 20)
    run(cli, [3] * 20, "--judge", "openai:kind")
    result = compare(cli)
    assert result["verdict"] == "too_little_evidence"
    assert "evenhand rerun 1 --judge openai:kind" in result["why_no_verdict"]


def test_random_samples_are_weighed_without_pairing_when_told(cli):
    run(cli, [5, 4, 4, 2] * 15)
    run(cli, [4, 2, 2, 1] * 10, edit=payroll)
    run(cli, [5, 4, 3, 2] * 5 + [4] * 4, edit=payroll)
    assert "--samples" in compare(cli)["why_no_verdict"]
    result = compare(cli, "--samples")
    assert (result["verdict"], result["samples"], result["pairs"]) == ("worse", [60, 40], 0)
    rate = result["overall"]["pass_rate"]
    assert rate["interval"][0] < rate["difference"] == -0.5 < rate["interval"][1] < 0
    assert "No clear difference" in cli("compare", 1, 3, "--samples").words


def test_a_gain_on_one_rubric_does_not_hide_a_fall_on_another(cli):
    def two(rows):
        return [row | {"rubric": "relevance"} if n < 10 else row for n, row in enumerate(rows)]

    run(cli, [5] * 10 + [2] * 50, edit=two)
    run(cli, [3] * 10 + [5] * 50, edit=two)
    result = compare(cli, "--fail-if-worse")
    assert result["verdict"] == "better"
    assert result["gate"]["reasons"] == ["The second run is worse on relevance."]
