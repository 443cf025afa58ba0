import re
from itertools import count

import pytest

from evenhand.domain.events import Listener
from evenhand.workflows.refinement.recipes import FOLDS
from evenhand.workflows.refinement.verbs import refine
from tests.support.judge_server import QUOTA_SPENT, Fault
from tests.support.refining import RULE, aligned, rows, shown_cases, wording
from tests.support.sets import write_rubric

WORDING = ("refine", "--by", "wording")
calls_only = pytest.mark.sqlite_only


def unchanged(cli):
    history = cli("rubric", "history", "gear", "--json").json
    return len(history["versions"]) == 1 and not cli("proposal", "list", "--json").json["proposals"]


def groups(cases):
    return {int(case[1:]) // 2 for case in cases}


def test_every_case_tests_a_text_that_never_saw_its_group(cli, script, judge_server):
    taught, numbers = {}, count()

    def propose(request):
        taught[number := next(numbers)] = shown_cases([request.prompt])
        return wording(f"Text {number}. {RULE}")

    script.propose = propose
    aligned(cli, rows(30, group_size=2))
    cli("examples", "mark", "bad", "c1")
    done = cli(*WORDING, "--save", "--json").json
    assert (done["verdict"], done["saved"], done["looks"]) == ("better", "gear@2", 1)
    assert (done["after"]["cases"], done["after"]["exact"], done["broken"]) == (30, 1, [])
    assert done["chance_better"] > 0.99
    assert done["edits"] == [{"part": "description", "reason": "People mark speculation down."}]

    final = int(re.search(r"\d+", done["proposed"]["description"])[0])
    assert (len(taught), len(taught.pop(final))) == (FOLDS + 1, 30)
    for number, cases in taught.items():
        met = [r.case for r in judge_server.requests if f"Text {number}." in r.instructions]
        assert groups(shown_cases(met)) == set(range(15)) - groups(cases)
    judge_server.requests.clear()
    assert cli("rerun", "--json").json["alignment"]["gear"]["exact"] == 1
    assert judge_server.requests == []


@calls_only
def test_the_default_keeps_the_simplest_of_the_recipes_that_work(cli, script):
    aligned(cli, rows(20))
    done = cli("refine", "--json").json
    best = {one["name"] for one in done["attempts"] if one["gain"] == done["proof"]["gain"]}
    assert {"wording", "examples", "wording + correction"} <= best
    assert (done["by"], done["proposed"]["examples"]) == (["wording"], [])
    assert cli("proposal", "show").out.splitlines()[1].startswith("Verdict Better.")


@calls_only
def test_the_default_falls_back_on_a_correction_when_new_text_adds_nothing(cli, script):
    script.offset = -1
    aligned(cli, [row for row in rows(60) if "guessing" not in row["response"]])
    done = cli("refine", "--json").json
    assert (done["by"], done["verdict"], done["looks"]) == (["correction"], "better", None)
    assert done["proposed"]["learned_from"] == []


@calls_only
def test_the_proposer_gets_every_case_with_both_grades_and_reasons(cli, script):
    aligned(cli, rows(12))
    cli("examples", "mark", "good", "c8")
    promised = cli(*WORDING, "--show-prompt").out
    cli(*WORDING)
    prompt = max(script.proposer_prompts, key=len)
    assert prompt.split() == promised.split()
    grades = re.findall(r"## People gave (\d)", prompt)
    assert grades == sorted((str(row["human_grade"]) for row in rows(12)), reverse=True)
    for part in ("It only speculates.", "The stand-in says 3.", "as a good example, graded 5"):
        assert part in prompt


@calls_only
def test_examples_span_the_scale_and_no_case_meets_its_group(cli, script, judge_server):
    aligned(cli, rows(30, group_size=2))
    done = cli("refine", "--by", "examples", "--json").json
    examples = done["proposed"]["examples"]
    assert (done["verdict"], len(examples), script.proposer_prompts) == ("better", 8, [])
    assert {example["grade"] for example in examples} == {1, 2, 3, 4, 5}
    for request in judge_server.requests:
        assert not groups(shown_cases([request.case])) & groups(shown_cases([request.instructions]))


@calls_only
def test_wording_and_a_correction_are_proved_together(cli, script):
    script.offset = -1
    aligned(cli, [row for row in rows(60) if row["human_grade"] > 1])
    done = cli("refine", "--by", "wording,correction", "--save", "--json").json
    assert (done["by"], done["after"]["exact"]) == (["wording", "correction"], 1)
    assert cli("rerun", "--json").json["alignment"]["gear"]["exact"] == 1


@calls_only
def test_a_second_round_shows_the_proposer_what_its_text_did(cli, script, judge_server):
    script.propose = lambda r: wording() if "First draft" in r.prompt else wording("First draft.")
    aligned(cli, rows(12))
    judge_server.requests.clear()
    most = cli(*WORDING, "--rounds", 2, "--dry-run", "--json").json["most_calls"]
    done = cli(*WORDING, "--rounds", 2, "--json").json
    assert (done["verdict"], RULE in done["proposed"]["description"]) == ("better", True)
    assert len(judge_server.requests) <= done["calls"] <= most


@calls_only
def test_a_final_text_that_fails_is_not_vouched_for_by_its_recipe(cli, script):
    script.propose = lambda r: wording(RULE if len(shown_cases([r.prompt])) < 20 else "Be apt.")
    aligned(cli, rows(20))
    done = cli(*WORDING, "--save", "--json").json
    assert (done["verdict"], done["saved"], done["proof"]["gain"]) == ("not_proven", None, 0)


@calls_only
def test_a_worse_change_is_never_saved(cli, script):
    script.propose = lambda request: wording("Be generous.")
    aligned(cli, rows(30))
    done = cli(*WORDING, "--save", "--unproven", "--json").json
    assert (done["verdict"], done["saved"], done["fixed"]) == ("worse", None, [])
    assert done["chance_better"] < 0.05


@calls_only
def test_collapsing_to_one_grade_cannot_win(cli, script):
    script.propose = lambda request: wording("Always two.")
    aligned(cli, [row for row in rows(40) if row["human_grade"] < 4])
    done = cli(*WORDING, "--save", "--json").json
    assert (done["verdict"], done["saved"]) == ("not_proven", None)
    assert "giving every case one grade" in done["reason"]


@calls_only
@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (wording(grades={"5": "Good."}), "must define each grade"),
        (Fault(400, "No."), "No candidate could be tested"),
        (QUOTA_SPENT, "quota"),
    ],
)
def test_a_failing_proposer_changes_nothing(cli, script, reply, message):
    script.propose = lambda request: reply
    aligned(cli, rows(8))
    done = cli(*WORDING, "--save", "--unproven")
    assert (done.code, message in done.words) == (2, True), done.words
    assert unchanged(cli)


@calls_only
def test_an_interruption_changes_nothing_and_what_was_paid_for_is_reused(cli, script, judge_server):
    class Interrupter(Listener):
        def progress(self, task, done, total):
            if "final" in task:
                raise KeyboardInterrupt

    aligned(cli, rows(20))
    with pytest.raises(KeyboardInterrupt):
        refine(by="examples", save=True, listener=Interrupter())
    assert unchanged(cli)
    judge_server.requests.clear()
    assert refine(by="examples").looks == 1
    assert len(judge_server.requests) == 20 - 8


@calls_only
def test_a_judge_that_fails_on_a_candidate_gives_no_verdict(cli, script, judge_server):
    aligned(cli, rows(8))
    judge_server.script = lambda request: "Hmm." if "guessing" in request.case else script(request)
    done = cli("refine", "--by", "examples", "--save")
    assert (done.code, "The judge failed on" in done.words) == (2, True)
    assert unchanged(cli)


@calls_only
def test_the_stated_budget_holds_and_a_dry_run_spends_none(cli, script, judge_server):
    numbers = count()
    script.propose = lambda request: wording(f"Variant {next(numbers)}.")
    aligned(cli, rows(40))
    judge_server.requests.clear()
    assert "It only speculates." in cli("refine", "--dry-run").words
    assert judge_server.requests == []
    stated = int(re.search(r"Up to (\d+) calls", cli("refine", "--budget", 110).words)[1])
    assert 60 < len(judge_server.requests) <= stated <= 110
    assert "Raise it to" in cli(*WORDING, "--budget", 20).words


@calls_only
def test_another_model_can_propose(cli, script, judge_server):
    aligned(cli, rows(8))
    cli(*WORDING, "--proposer", "openai:writer")
    models = {(r.body["model"], "edits" in r.schema["properties"]) for r in judge_server.requests}
    assert models == {("m", False), ("writer", True)}


@calls_only
def test_a_hand_edit_is_put_to_the_same_proof(cli, script):
    aligned(cli, rows(12))
    done = cli("refine", "--edit", write_rubric("draft", RULE), "--save", "--json").json
    assert (done["verdict"], done["after"]["cases"], done["saved"]) == ("better", 12, "gear@2")
    assert "nothing to test" in cli("refine", "--edit", "gear.yaml").words
    other_scale = write_rubric("other", RULE, "scale: 1-4")
    assert "Keep the scale" in cli("refine", "--edit", other_scale).words


def test_cases_that_have_tested_many_changes_draw_a_warning_until_fresh_ones_come(cli, script):
    def try_edit(n):
        return cli("refine", "--edit", write_rubric("draft", f"Try {n}."), "--json").json

    aligned(cli, rows(5))
    assert [try_edit(n)["looks"] for n in (1, 1, 2, 3, 4)] == [1, 1, 2, 3, 4]
    assert try_edit(5)["worn"]
    assert "have tested 5 changes" in cli("proposal", "show").words
    aligned(cli, rows(10))
    assert not try_edit(6)["worn"]


@calls_only
def test_one_group_cannot_be_split(cli, script):
    aligned(cli, rows(10, group_size=10))
    done = cli("refine", "--by", "examples")
    assert (done.code, "Grade cases from other groups" in done.words) == (2, True)


@calls_only
def test_wording_that_lets_more_failures_through_can_be_passed_over(cli, script):
    script.propose = lambda request: wording("Be generous.")
    worth = [(3, 4), (4, 5)] * 8 + [(3, 3)]
    aligned(
        cli, [{"response": f"{n} worth {w}", "human_grade": h} for n, (w, h) in enumerate(worth)]
    )
    done = cli("refine", "--by", "wording,correction", "--no-more-misses", "--json").json
    refused = {one["name"]: one["rejected"] for one in done["attempts"]}
    assert (done["by"], "1 more failure" in refused["wording"]) == (["correction"], True)
