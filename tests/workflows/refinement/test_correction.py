import pytest

from tests.support.refining import aligned, offset_rows, recorded, rows
from tests.support.sets import write_csv, write_rubric


def test_a_steady_offset_is_corrected_and_the_file_carries_it_to_an_empty_workspace(cli):
    recorded(cli, offset_rows())
    done = cli("refine", "--by", "correction", "--save", "--json").json
    assert (done["verdict"], done["saved"], done["calls"]) == ("better", "gear@2", 0)
    assert (done["before"]["exact"], done["after"]["exact"], done["after"]["cases"]) == (0, 1, 40)

    cli("rubric", "export", "gear", "--to", "out.yaml")
    fresh = ("--judge", "recorded", "--workspace", "ci", "--json")
    results = cli("align", "cases.csv", "--rubric", "out.yaml", *fresh).json["results"]
    assert [(r["raw_grade"], r["grade"]) for r in results[:4]] == [(2, 1), (3, 2), (4, 3), (5, 4)]


def test_a_recorded_judge_gets_a_correction_and_hears_what_a_chat_model_would_add(cli):
    recorded(cli, offset_rows())
    done = cli("refine")
    assert "would also learn from examples" in done.words
    assert "The judge's 2 becomes 1, 3 becomes 2, 4 becomes 3, 5 becomes 4." in done.words
    assert "too lenient, by 1.00 of a grade" in cli("refine", "--dry-run").words
    refused = cli("refine", "--by", "wording")
    assert (refused.code, "--by correction" in refused.words) == (2, True)


def test_saving_warns_that_a_rerun_is_no_fair_test(cli):
    recorded(cli, offset_rows())
    assert "may flatter it" in cli("refine", "--save").words


def test_a_judge_that_agrees_keeps_its_rubric(cli):
    recorded(cli, [row | {"ai_grade": row["human_grade"]} for row in offset_rows()])
    done = cli("refine", "--save", "--unproven", "--json")
    assert (done.code, done.json["verdict"], done.json["saved"]) == (0, "not_proven", None)
    assert "Keep the rubric you have" in done.json["reason"]


def test_a_correction_lapses_under_new_wording_and_is_fitted_again(cli, script):
    script.offset = -1
    aligned(cli, [row | {"human_grade": 3 + n % 3} for n, row in enumerate(rows())])
    assert cli("refine", "--by", "correction", "--save", "--json").json["saved"] == "gear@2"
    cli("rerun")
    edit = write_rubric("draft", "A good answer is apt.")
    done = cli("refine", "--edit", edit, "--json").json
    assert (done["by"], done["by_hand"], done["after"]["exact"]) == (["correction"], True, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--by", "magic"], "examples, wording and correction"),
        (["--save", "--save-as", "x"], "not both"),
        (["--unproven"], "with --save"),
        (["--until-done", "--unproven"], "saves only proven ones"),
        (["--save-as", "gear"], "already a rubric named gear"),
        (["--budget", "0"], "with --budget"),
        (["--rubric", "other"], "Run 1 used gear@1"),
        (["--edit", "gear.yaml"], "Recorded grades cannot change"),
        (["7"], "There is no run 7"),
    ],
)
def test_bad_requests_name_the_fix_and_keep_nothing(cli, arguments, message):
    recorded(cli, offset_rows(8))
    done = cli("refine", *arguments)
    assert (done.code, message in done.words) == (2, True), done.words
    assert cli("proposal", "list", "--json").json == {"proposals": []}


def test_a_run_without_human_grades_says_how_to_add_them(cli):
    recorded(cli, [row | {"human_grade": ""} for row in offset_rows()])
    done = cli("refine")
    assert (done.code, "evenhand grade 1" in done.words) == (2, True)


def test_a_judge_that_needs_no_correction_leaves_another_judges_alone(cli, script):
    cases = [
        row | {"ai_grade": 2 + n % 3, "human_grade": 3 + n % 3} for n, row in enumerate(rows(15))
    ]
    recorded(cli, cases)
    assert cli("refine", "--save", "--json").json["saved"] == "gear@2"
    cli("rerun", "--judge", "openai:m")
    assert cli("refine", "--by", "correction", "--json").json["changes"] == []


def graded(pairs, **columns):
    return [
        {"id": f"c{n}", "response": f"Answer {n}", "ai_grade": judge, "human_grade": human}
        | {name: values[n] for name, values in columns.items()}
        for n, (judge, human) in enumerate(pairs)
    ]


@pytest.mark.sqlite_only
def test_a_pass_fail_judge_is_corrected_by_its_score_in_any_workspace(cli):
    cases = graded([(0, 0), (1, 0), (1, 0), (1, 1)] * 8, ai_score=[0.1, 0.6, 0.7, 0.9] * 8)
    recorded(cli, cases, write_rubric("gear", "Apt.", "scale: pass/fail"))
    said = cli("refine", "--save", "--details").words
    assert ("Better." in said, "Missed failures 16 of 24 0 of 24" in said) == (True, True), said
    assert "Pass to Fail" in said
    cli("rubric", "export", "gear", "--to", "out.yaml")
    fresh = ("--judge", "recorded", "--workspace", "ci", "--json")
    report = cli("align", "cases.csv", "--rubric", "out.yaml", *fresh).json
    assert report["alignment"]["gear"]["exact"] == 1


@pytest.mark.sqlite_only
def test_a_zero_counts_on_a_scale_of_eleven(cli):
    cases = graded((grade + 2, grade) for grade in list(range(9)) * 3)
    recorded(cli, cases, write_rubric("gear", "Apt.", "scale: 0-10"))
    done = cli("refine", "--json").json
    assert (done["verdict"], done["after"]["cases"], done["after"]["exact"]) == ("better", 27, 1)


@pytest.mark.sqlite_only
def test_a_change_that_lets_more_failures_through_says_so_and_can_be_refused(cli):
    recorded(cli, graded([(4, 5)] * 15 + [(3, 4)] * 15 + [(3, 3)] * 3 + [(1, 2)] * 7))
    done = cli("refine", "--json").json
    assert done["verdict"] == "better"
    assert "would pass 3, up from 0" in done["warnings"][0]
    assert "It lets more failures through" in cli("proposal", "show").words
    assert "3 more failures" in cli("proposal", "save", "--no-more-misses").words

    held = cli("refine", "--save", "--no-more-misses", "--json").json
    assert (held["saved"], held["after"]["at_passing_grade"]["missed_failures"]) == ("gear@2", 0)
    assert held["before"]["exact"] < held["after"]["exact"] < done["after"]["exact"]


@pytest.mark.sqlite_only
def test_a_judge_that_can_replace_a_rater_is_told_that_little_is_left(cli):
    truth = [2, 3, 4, 5] * 10
    recorded(cli, graded((grade, "") for grade in truth))
    people = [
        {"case": f"c{n}"}
        | {name: grade - (n % 5 == at) for at, name in enumerate(("ann", "bo", "cy"))}
        for n, grade in enumerate(truth)
    ]
    report = cli("report", "--ratings", write_csv("people.csv", people), "--json").json
    assert report["alignment"]["gear"]["replaces_rater"] is True
    assert "could replace one of your raters" in cli("report").words
    assert "little left to gain" in cli("refine", "--dry-run").words
    assert "little left to gain" in cli("refine").words
