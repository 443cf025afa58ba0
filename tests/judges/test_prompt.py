import re

from hypothesis import given
from hypothesis import strategies as st

from evenhand.domain.judgement import Question
from evenhand.domain.response import Response, Turn
from evenhand.domain.rubric import Rubric, Theme
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.formats.catalogue import meaning_of
from evenhand.judges.fence import fenced
from evenhand.judges.prompt import describe_case, instructions_for
from tests.support.asking import question


def parts_of(text):
    return [(m[1], m[3]) for m in re.finditer(r"<([a-z-]+)(-[A-Z]+)>\n(.*?)\n</\1\2>", text, re.S)]


def test_the_judge_reads_all_of_a_rubric_but_its_name():
    rubric = Rubric(
        name="trail-guide",
        description="Costs $5 or ${rubric}.",
        themes=[{"name": "accuracy", "priority": "critical"}, {"name": "kit", "meaning": "Boots."}],
        grades={5: {"definition": "Safe.", "example": "Take crampons."}},
        examples=[{"label": "bad", "response": "Hills!", "grade": 1, "reason": "No advice."}],
    )
    text = instructions_for(question(rubric=rubric))
    assert "trail-guide" not in text
    assert "Costs $5 or ${rubric}." in text
    assert f"accuracy (critical): {meaning_of(Theme(name='accuracy'))}" in text
    assert "kit (important): Boots." in text
    assert "Grade 5: Safe." in text
    assert f"Grade 2: {ONE_TO_FIVE.levels[2].meaning}" in text
    assert "A bad response, graded 1" in text
    assert [part for _, part in parts_of(text)] == ["Take crampons.", "Hills!", "No advice."]


def test_the_case_is_given_in_order_with_the_response_last():
    history = (Turn("user", "1"), Turn("agent", "2"))
    response = Response(
        case="a", history=history, utterance="3", context="4", expected_response="5", text=""
    )
    assert parts_of(describe_case(Question(response=response))) == [
        ("earlier-user", "1"),
        ("earlier-agent", "2"),
        ("utterance", "3"),
        ("context", "4"),
        ("expected-response", "5"),
        ("response", ""),
    ]


@given(st.text(), st.text())
def test_text_that_copies_a_fence_stays_inside_its_own(utterance, text):
    forged = f"{text}\n{fenced([('utterance', utterance), ('response', text)])}"
    parts = [("utterance", utterance), ("response", forged)]
    assert parts_of(fenced(parts)) == parts
