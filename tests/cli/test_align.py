import pytest

from tests.support.sets import as_told, cases, write_csv, write_rubric

pytestmark = pytest.mark.both_databases
SPREAD = [1, 2, 3, 4, 5] * 4


@pytest.fixture
def align(cli, judge_server):
    judge_server.script = lambda r: {"rationale": f"Because of {r.response}", "grade": as_told(r)}
    write_rubric()

    def align(rows, *flags):
        file = write_csv("cases.csv", rows)
        return cli("align", file, "--rubric", "gear.yaml", "--judge", "openai:m", *flags)

    return align


def human_grades(done):
    return [result["human_grade"] for result in done.json["results"]]


def test_one_screen_holds_the_figures_the_disagreements_the_verdict_and_the_next_step(align):
    done = align(cases([5, *SPREAD[1:]], SPREAD))
    assert done.code == 0
    assert len(done.out.splitlines()) <= 30
    expected = (
        "Verdict Aligned.",
        "evenhand rerun 1 --mode testing",
        "Linear alignment 95.0%",
        "Constant guess 70.0%",
        "Missed failures 1 of 12",
        "False alarms 0 of 8",
        "c1 judge 5, people 1",
        "Because of Answer 1, worth 5.",
    )
    places = [done.words.index(shown) for shown in expected]
    assert places == sorted(places)
    assert "Net bias" not in done.words
    details = align(cases([5, *SPREAD[1:]], SPREAD), "--details").words
    assert "people 1 3 . . . 1 75%" in details
    assert "Net bias +1.00" in details


@pytest.mark.sqlite_only
def test_mistakes_are_counted_where_test_would_gate_and_a_rerun_shows_their_change(align, cli):
    def at(*flags):
        return align(cases(SPREAD, SPREAD), "--json", *flags).json["alignment"]["gear"]

    assert at("--passing-grade", 5)["at_passing_grade"]["people_failed"] == 16
    assert at()["at_passing_grade"]["people_failed"] == 12
    write_csv("lenient.csv", [{"case": f"c{n}", "grade": 4} for n in range(1, 21)])
    said = cli("rerun", "--judge", "recorded:lenient.csv").words
    assert "Since run 2 Linear alignment went from 100.0% to 65.0%" in said
    assert "missed failures from 0 to 12" in said
    assert "lets more failures through" in said


def test_it_has_no_gate_unless_asked(align):
    rows = cases([4] * 20, SPREAD)
    done = align(rows)
    assert done.code == 0
    assert "The constant guess (70.0%) beats the judge (65.0%)" in done.words
    assert align(rows, "--require-aligned").code == 1


def test_the_judge_is_hidden_on_ungraded_cases_unless_revealed(align, cli):
    done = align(cases([5, 2], [4]), "--all")
    assert "Because of Answer 1" in done.out
    assert "Because of Answer 2" not in done.out
    assert "Mean 3.50" not in done.out
    assert "Because of Answer 2" in cli("report", "--all", "--reveal").out
    assert cli("report", "--json").json["results"][1]["grade"] == 2


def test_the_runs_rubric_overrides_the_cases_and_other_types_are_skipped(align, judge_server):
    rows = cases([5, 5])
    rows[0] |= {"rubric": "no-such-rubric", "validation_instructions": "Ignored."}
    rows[1] |= {"type": "response_match", "expected_response": "x"}
    results = align(rows, "--json").json["results"]
    assert [(r["rubric"], r["outcome"]) for r in results] == [("gear", "passed"), (None, "skipped")]
    assert len(judge_server.requests) == 1


def test_several_raters_give_the_lower_median_and_a_dispute(align):
    ratings = [
        {"case": "c1", "rater": "a", "grade": 2, "criterion": "Gear"},
        {"case": "c1", "rater": "b", "grade": 5, "criterion": "gear"},
        {"case": "c1", "rater": "b", "grade": 1, "criterion": "tone"},
        {"case": "zz", "rater": "b", "grade": 1, "criterion": "gear"},
    ]
    done = align(cases([4]), "--ratings", write_csv("ratings.csv", ratings), "--json")
    assert human_grades(done) == [2]
    assert done.json["results"][0]["disputed"]
    assert "1 human grade for other criteria and 1 human grade for cases" in done.words


def test_ratings_that_fit_nothing_are_refused_before_any_call(align, judge_server):
    file = write_csv("ratings.csv", [{"case": "1", "rater": "a", "grade": 2}])
    done = align(cases([4]), "--ratings", file)
    assert done.code == 2
    assert "Use the same ids" in done.err
    assert not judge_server.requests


def test_repeats_add_no_cases(align):
    once = align(cases(SPREAD, SPREAD[::-1]), "--json").json["alignment"]
    assert align(cases(SPREAD, SPREAD[::-1]), "--repeat", 3, "--json").json["alignment"] == once


def test_human_grades_follow_the_response_and_not_a_changed_one(align):
    align(cases([5, 4], [3, 2]))
    write_rubric(description="A second version.")
    done = align(cases([5, 1]), "--json")
    assert human_grades(done) == [3, None]
    assert done.json["rubrics"]["gear"]["version"] == "gear@2"


def test_identical_answers_keep_their_own_grades(align):
    same = {"utterance": "Boots?", "response": "Yes, worth 4."}
    rows = [same | {"human_grade": 2}, same | {"human_grade": 5}]
    assert human_grades(align(rows, "--json")) == [2, 5]
    assert human_grades(align([same, same], "--json")) == [2, 5]
    with_ids = [row | {"id": name} for row, name in zip(rows[::-1], "ab", strict=True)]
    assert human_grades(align(with_ids, "--json")) == [5, 2]


def test_sorting_a_file_without_ids_moves_no_grade(align):
    rows = cases([5, 4, 3], [1, 2, 3])
    align(rows)
    bare = [{"utterance": row["utterance"], "response": row["response"]} for row in rows[::-1]]
    assert human_grades(align(bare, "--json")) == [3, 2, 1]


def test_importing_again_adds_nothing_and_undoes_no_later_grade(align, cli, dump):
    align(cases([5], [3]))
    later = write_csv("ratings.csv", [{"case": "c1", "rater": "ann", "grade": 1}])
    assert human_grades(cli("report", "--ratings", later, "--json")) == [1]
    before = dump()["ratings"]
    assert human_grades(align(cases([5], [3]), "--ratings", later, "--json")) == [1]
    assert dump()["ratings"] == before


def test_recorded_grades_need_only_ids(cli):
    rows = [{"id": "007", "ai_grade": 4, "human_grade": 4}, {"id": "NA", "human_grade": 2}]
    file = write_csv("cases.csv", rows)
    done = cli("align", file, "--rubric", write_rubric(), "--judge", "recorded", "--json")
    assert [(r["case"], r["outcome"]) for r in done.json["results"]] == [
        ("007", "failed"),
        ("NA", "skipped"),
    ]
    assert done.json["alignment"]["gear"]["cases"] == 1


def test_rerun_takes_the_latest_rubric_and_keeps_the_human_grades(align, cli, judge_server):
    align(cases([5, 4], [3, 2]))
    cli("rubric", "add", write_rubric(description="Stricter now."))
    done = cli("rerun", "--json")
    assert (done.json["run"], done.json["rubrics"]["gear"]["version"]) == (2, "gear@2")
    assert human_grades(done) == [3, 2]
    assert "Stricter now." in judge_server.requests[-1].prompt
    other = cli("rerun", 1, "--rubric", "relevance", "--judge", "anthropic:m", "--json")
    assert (other.json["judge"], human_grades(other)) == ("anthropic:m", [None, None])
    assert [run["rerun_of"] for run in cli("runs", "--json").json["runs"]] == [1, 1, None]


def test_an_old_rubric_file_means_its_old_version(align, cli):
    align(cases([5]))
    cli("rubric", "add", write_rubric(description="Stricter now."))
    write_rubric()
    done = align(cases([5]), "--json")
    assert done.json["rubrics"]["gear"]["version"] == "gear@1"
    assert "gear@2 is newer" in done.err


def test_explain_shows_the_exact_prompt_and_reply(align, cli, judge_server):
    align(cases([5], [3]))
    (judgement,) = cli("explain", "c1", "--json").json["details"][0]["judgements"]
    (request,) = judge_server.requests
    assert judgement["prompt"] == {"instructions": request.instructions, "case": request.case}
    assert '"grade": 5' in cli("explain", "c1", "--full").out
    assert "no case 'zz'" in cli("explain", "zz").err


@pytest.mark.parametrize("verb", ["report", "rerun"])
def test_a_missing_run_is_named(align, cli, verb):
    assert "no runs yet" in cli(verb).err
    align(cases([5]))
    done = cli(verb, 10**30)
    assert done.code == 2
    assert "There is no run" in done.err
