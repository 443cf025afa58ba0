import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.domain.conversation import Scope, Turn
from evenhand.domain.rubric import Example, Rubric
from evenhand.formats.cases import case_set
from evenhand.formats.conversations.openai_chat import as_messages
from evenhand.formats.rubric_file import parse_rubric, rubric_yaml
from evenhand.formats.transcript import laid_out, transcript_text

TURNS = (
    Turn("user", "Refund it."),
    Turn("tool_call", '{"order": "007", "sum": 10.50}', "refund", "c1"),
    Turn("tool_result", "No card.", "refund", "c1", failed=True),
    Turn("agent", "Done."),
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


@given(VALUES)
def test_laying_out_json_changes_no_value(value):
    assert json.loads(laid_out(json.dumps([value]))) == [value]


def test_long_json_is_indented_with_its_numbers_and_repeated_keys_as_written():
    text = '{"a": 10.50, "a": "caf\\u00e9", "b": [1, 2], "c": "' + "x" * 70 + '"}'
    lines = ["{", '  "a": 10.50,', '  "a": "café",', '  "b": [1, 2],']
    assert laid_out(text).splitlines()[:4] == lines


@pytest.mark.parametrize("text", ["{not json", "[" * 5000 + "]" * 5000, "Error: [1]", ""])
def test_other_text_stays_as_it_is(text):
    assert laid_out(text) == text


def test_a_transcript_numbers_every_turn_and_marks_what_is_graded():
    assert transcript_text(TURNS, Scope.RESPONSE).split("\n") == [
        *("[1] User: Refund it.", ""),
        "[2] Agent calls refund: order: 007, sum: 10.50",
        *("[3] Error from refund: No card.", ""),
        "[4] Agent (the answer to grade): Done.",
    ]
    assert "to grade" not in transcript_text(TURNS, Scope.CONVERSATION)


def test_a_rubric_file_keeps_its_scope_and_its_examples_turns():
    example = Example(label="bad", utterance="Refund it.", response="Done.", turns=TURNS)
    rubric = Rubric(name="r", description="d", scope=Scope.CONVERSATION, examples=(example,))
    assert parse_rubric(rubric_yaml(rubric), "r.yaml") == rubric
    assert rubric.text_fingerprint != rubric.replace(scope=Scope.RESPONSE).text_fingerprint


def test_a_history_column_keeps_its_tool_calls():
    row = {"history": as_messages(TURNS), "utterance": "Sure?", "response": "Yes."}
    (case,) = case_set([row], "cases").cases
    assert case.history == (TURNS[0], TURNS[3])
    assert case.exchange.turns == (*TURNS, Turn("user", "Sure?"), Turn("agent", "Yes."))
