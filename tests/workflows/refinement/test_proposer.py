import re
from dataclasses import replace

import pytest

from evenhand.domain.conversation import Scope, Turn
from evenhand.domain.response import Response
from evenhand.domain.rubric import Rubric
from evenhand.domain.scale import PASS_FAIL
from evenhand.workflows.refinement.evidence import GradedCase
from evenhand.workflows.refinement.proposer import ask_for_wording

pytestmark = pytest.mark.sqlite_only
RUBRIC = Rubric(name="gear", description="Apt.")
POLICY = "Never change a booking before the customer has agreed to the price."


def case(n, human, text="Fine.", turns=()):
    response = Response(case=f"c{n}", utterance="Boots?", text=f"{text} {n}", turns=turns)
    return GradedCase(
        key=response.fingerprint,
        unit=str(n),
        response=response,
        repeat=0,
        human=human,
        reason=None,
        disputed=False,
        grade=1,
        raw_grade=1,
        checks=None,
        rationale=None,
        passing_grade=1,
    )


def ask(rubric, cases):
    return ask_for_wording(rubric, cases, [], attempt=0, most=4000)


def test_past_one_prompt_a_sample_keeps_the_rare_grades_and_the_true_counts():
    cases = [case(n, 1 if n < 3 else 5, "Long. " * 900) for n in range(600)]
    material = ask(RUBRIC, cases).prompt.case
    shown = re.findall(r"## People gave (\d)", material)
    assert len(material) < 102_000
    assert (shown.count("1"), 50 < len(shown) < 600) == (3, True)
    assert "5: people 597" in material


def test_conversations_show_their_tools_and_their_system_prompt_once():
    talk = (
        Turn("system", POLICY),
        Turn("user", "Move my flight."),
        *[Turn("tool_call", "{}", "rebook"), Turn("tool_result", "seat " * 9000, "rebook")] * 200,
        Turn("agent", "Done."),
    )
    rubric = RUBRIC.replace(scale=PASS_FAIL, scope=Scope.CONVERSATION)
    cases = [replace(case(n, n % 2, turns=talk), key=str(n)) for n in range(20)]
    asked = ask(rubric, cases)
    material = asked.prompt.case
    assert (material.count(POLICY), material.count("Move my flight.")) == (1, 20)
    assert ("rebook" in material, len(material) < 102_000) == (True, True)
    reply = {"edits": [{"part": "x", "reason": "y"}], "description": POLICY, "themes": []}
    written = asked.read(reply | {"grades": {"1": "Kept.", "0": "Broken."}}).rubric
    assert (written.scope, written.definition(0)) == (Scope.CONVERSATION, "Broken.")
    assert list(asked.schema["properties"]["grades"]["properties"]) == ["1", "0"]
