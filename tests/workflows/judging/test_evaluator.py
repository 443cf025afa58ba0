import json
from pathlib import Path

import pytest

from evenhand.domain.correction import Correction
from evenhand.domain.errors import EvenhandError
from evenhand.domain.rubric import Example, Rubric
from evenhand.formats.cases import read_cases
from evenhand.workflows.judging.evaluator import Evaluator
from tests.support.foundry import evaluate
from tests.support.judge_server import Fault

RUBRIC = Rubric(name="trail-guide", description="Safe, specific advice.")

WITH_FOUNDRY = """
from azure.ai.evaluation import evaluate
from evenhand.workflows.judging.evaluator import Evaluator

gear = Evaluator("rubric.yaml", judge="openai:m", passing_grade=4)
evaluate(data="rows.jsonl", evaluators={"gear": gear}, output_path="results.json")
"""
WITH_FOUNDRYS_OWN = """
import os
from azure.ai.evaluation import F1ScoreEvaluator, RelevanceEvaluator, evaluate

address = os.environ["OPENAI_BASE_URL"]
model = {"type": "openai", "model": "m", "api_key": "none", "base_url": address}
evaluators = {"rel": RelevanceEvaluator(model), "f1": F1ScoreEvaluator()}
evaluate(data="rows.jsonl", evaluators=evaluators, output_path="results.json")
"""


@pytest.mark.sqlite_only
def test_the_results_of_foundrys_own_evaluators_serve_as_a_recorded_judge(judge_server, cli):
    def script(request):
        grade = next((n for n in (5, 2) if f"Boots of kind {n}." in request.case), None)
        return {"score": grade, "reason": f"Worth {grade}."} if grade else Fault(400)

    judge_server.script = script
    rows = [
        {"id": case, "query": "Boots?", "response": f"Boots of kind {n}.", "ground_truth": "Boots"}
        for case, n in (("007", 5), ("1e3", 2), ("lost", 0))
    ]
    evaluate(WITH_FOUNDRYS_OWN, rows)
    Path("people.csv").write_text("case,Ann\n007,5\n1e3,3\n")
    flags = ("--rubric", "relevance", "--judge", "recorded", "--ratings", "people.csv", "--json")
    done = cli("align", "results.json", *flags)
    assert [(r["case"], r["grade"], r["human_grade"]) for r in done.json["results"]] == [
        ("007", 5, 5),
        ("1e3", 2, 3),
        ("lost", None, None),
    ]
    assert done.json["results"][0]["rationale"] == "Worth 5."
    assert "scores for f1 are not grades" in done.words


def test_foundrys_evaluate_runs_a_rubric(judge_server):
    judge_server.script = lambda r: {"Stiff ones.": 5, "Any.": 2, "Red.": 4}.get(r.response, "Hm")
    turns = [("user", "Boots?"), ("assistant", "Yes."), ("user", "Colour?"), ("assistant", "Red.")]
    rows = [
        {"query": "Boots?", "response": "Stiff ones.", "context": "Scree", "ground_truth": "B2"},
        {"query": "Boots?", "response": "Any."},
        {"conversation": {"messages": [{"role": role, "content": text} for role, text in turns]}},
        {"query": "Boots?", "response": "The judge garbles this one."},
    ]
    Path("rubric.yaml").write_text("name: trail-guide\ndescription: Safe, specific advice.\n")
    assert "Unclosed" not in evaluate(WITH_FOUNDRY, rows).stderr

    results = json.loads(Path("results.json").read_text())
    assert [row["outputs.gear.trail_guide"] for row in results["rows"][:3]] == [5, 2, 4]
    verdicts = [row["outputs.gear.trail_guide_result"] for row in results["rows"]]
    assert verdicts[:3] == ["pass", "fail", "pass"]
    assert verdicts[3] not in ("pass", "fail")
    assert results["rows"][0]["outputs.gear.trail_guide_reason"] == "The stand-in says 5."
    assert results["metrics"]["gear.trail_guide"] == pytest.approx(11 / 3)
    asked = {request.response: request for request in judge_server.requests}
    assert [asked[text].part("context") for text in ("Stiff ones.", "Any.")] == ["Scree", None]
    assert "B2" in asked["Stiff ones."].case
    assert asked["Red."].part("utterance") == "Colour?"
    assert "Boots?" in asked["Red."].case
    assert not Path(".evenhand").exists()
    read_back = read_cases("results.json").cases
    assert [case.response for case in read_back] == [
        *("Stiff ones.", "Any.", "Red.", "The judge garbles this one.")
    ]
    grades = [[(one.criterion, one.grade) for one in case.recorded_grades] for case in read_back]
    assert grades == [[("trail_guide", 5)], [("trail_guide", 2)], [("trail_guide", 4)], []]


def test_a_correction_applies_to_its_own_judge_alone(judge_server):
    grades = {1: 1, 2: 1, 3: 2, 4: 3, 5: 5}
    fitted = Correction(judge="openai:m", rubric_text=RUBRIC.text_fingerprint, grades=grades)
    rubric = RUBRIC.replace(correction=fitted)
    corrected = Evaluator(rubric, judge="openai:m", passing_grade=4)(response="Boots.")
    assert (corrected["trail_guide"], corrected["trail_guide_result"]) == (3, "fail")
    with pytest.warns(UserWarning, match="fitted to openai:m"):
        assert Evaluator(rubric, judge="openai:other")(response="Boots.")["trail_guide"] == 4


def test_an_agents_messages_are_graded_with_its_tool_calls(judge_server):
    Evaluator(RUBRIC, judge="openai:m")(
        query=[{"role": "system", "content": "Sell."}, {"role": "user", "content": "Boots?"}],
        response=[
            {"role": "assistant", "content": [{"type": "tool_call", "name": "stock"}]},
            {"role": "tool", "content": [{"type": "tool_result", "tool_result": 3}]},
            {"role": "assistant", "content": [{"type": "text", "text": "We have three."}]},
        ],
    )
    (request,) = judge_server.requests
    names = ("1-system", "2-user", "3-tool-call", "4-result-of-turn-3", "5-response")
    shown = [request.part(f"turn-{name}") for name in names]
    assert shown == ["Sell.", "Boots?", "stock", "3", "We have three."]


def test_calls_may_stand_beside_a_text_and_hold_their_results(judge_server):
    call = {"type": "tool_call", "tool_call_id": "c", "name": "stock", "tool_result": 3}
    Evaluator(RUBRIC, judge="openai:m")(query="Boots?", response="Three.", tool_calls=[call])
    names = ("2-tool-call", "3-result-of-turn-2", "4-response")
    shown = [judge_server.requests[0].part(f"turn-{name}") for name in names]
    assert shown == ["stock", "3", "Three."]


def test_what_the_judge_does_not_see_is_a_warning(judge_server):
    parts = [{"type": "text", "text": "These?"}, {"type": "image_url", "image_url": {}}]
    with pytest.warns(UserWarning, match=r"images \(1\)"):
        Evaluator(RUBRIC, judge="openai:m")(
            query=[{"role": "user", "content": parts}], response="No."
        )


def test_a_whole_conversation_is_graded_however_it_ends(judge_server):
    said = [("user", "Boots?"), ("assistant", "Yes."), ("user", "Thanks.")]
    messages = [{"role": role, "content": text} for role, text in said]
    for scope in ("conversation", "response"):
        Evaluator(RUBRIC.replace(scope=scope), judge="openai:m")(conversation=messages)
    whole, last = judge_server.requests
    assert (whole.part("turn-2-agent"), whole.part("turn-3-user")) == ("Yes.", "Thanks.")
    assert (last.part("turn-2-response"), last.part("turn-3-user")) == ("Yes.", None)


def test_a_row_is_not_judged_with_itself_as_an_example(judge_server):
    example = Example(label="bad", utterance="Boots?", response="Any.", reason="Gives no advice")
    evaluator = Evaluator(RUBRIC.replace(examples=(example,)), judge="openai:m")
    evaluator(query="Boots?", response="Any.")
    evaluator(query="Tents?", response="Green.")
    assert ["Gives no advice" in r.prompt for r in judge_server.requests] == [False, True]


def test_a_row_with_no_response_says_what_to_map(judge_server):
    with pytest.raises(EvenhandError, match="evaluator_config"):
        Evaluator(RUBRIC, judge="openai:m")(query="Boots?", response=float("nan"))
