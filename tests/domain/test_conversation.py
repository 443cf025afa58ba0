from dataclasses import replace

import pytest

from evenhand.domain.case import Case
from evenhand.domain.conversation import Scope, Turn, calls_answered, case_fields, graded_turns
from evenhand.domain.grading_rules import Past, response_of
from evenhand.domain.response import Message, Reply, Response
from evenhand.domain.rubric import Example

SYSTEM, ASKED, THANKS = Turn("system", "Sell."), Turn("user", "Boots?"), Turn("user", "Thanks.")
CALL, RESULT = Turn("tool_call", "{}", "stock"), Turn("tool_result", "3", "stock")
ANSWER = Turn("agent", "Three.")


def recorded(*turns, **fields):
    case = Case(id="1", **case_fields(turns) | fields)
    return response_of(case, case.recorded_reply)


@pytest.mark.parametrize("ending", [(), (THANKS,), (CALL, RESULT), (THANKS, CALL, RESULT)])
def test_every_turn_is_kept_and_the_last_answer_found_however_it_ends(ending):
    turns = (SYSTEM, ASKED, CALL, RESULT, ANSWER, *ending)
    response = recorded(*turns)
    assert (response.utterance, response.text, response.conversation) == ("Boots?", "Three.", turns)
    assert graded_turns(turns, Scope.RESPONSE) == [5]


def test_the_words_alone_make_the_fingerprint_and_every_turn_the_whole_one():
    plain = Response(case="1", utterance="Boots?", text="Three.")
    assert recorded(ASKED, ANSWER) == plain
    called = recorded(SYSTEM, ASKED, CALL, RESULT, ANSWER)
    other = recorded(SYSTEM, ASKED, CALL, replace(RESULT, text="0"), ANSWER)
    assert called.key == other.key == plain.key
    assert len({one.whole_fingerprint for one in (plain, called, other)}) == 3
    numbered = (replace(CALL, call_id="x"), replace(RESULT, call_id="x"))
    assert recorded(SYSTEM, ASKED, *numbered, ANSWER).whole_fingerprint == called.whole_fingerprint


def test_a_response_column_answers_the_last_message():
    response = recorded(SYSTEM, ASKED, ANSWER, THANKS, response="Welcome.")
    assert response.conversation == (SYSTEM, ASKED, ANSWER, THANKS, Turn("agent", "Welcome."))
    assert (response.history, response.utterance) == ((ASKED, ANSWER), "Thanks.")


def test_a_conversation_that_the_agent_never_joined_has_no_reply():
    assert Case(id="1", **case_fields((SYSTEM, ASKED))).recorded_reply is None


def test_a_live_answer_replaces_the_recorded_one_and_later_steps_see_its_calls():
    case = Case(id="1", **case_fields((SYSTEM, ASKED, Turn("agent", "None."))))
    reply = Reply(messages=(Message("Three."),), turns=(CALL, RESULT))
    assert response_of(case, reply).conversation == (SYSTEM, ASKED, CALL, RESULT, ANSWER)
    silence = Reply(messages=(), turns=(CALL,))
    then = response_of(Case(id="2", utterance="Thanks."), silence, Past.of(case).then(case, reply))
    assert then.conversation[4:] == (ANSWER, THANKS, CALL, Turn("agent", ""))
    assert then.history == (ASKED, ANSWER)


def test_results_find_their_calls_by_id_or_else_by_name_in_order():
    a, b = (replace(CALL, call_id=name) for name in "ab")
    by_id = [a, b, replace(RESULT, call_id="b"), replace(RESULT, call_id="a")]
    assert calls_answered(by_id) == {3: 2, 4: 1}
    assert calls_answered([CALL, ASKED, CALL, CALL, RESULT, RESULT, RESULT]) == {5: 3, 6: 4}


def test_an_example_gives_away_its_own_conversation_and_not_all_that_end_alike():
    turns = (Turn("user", "Hi."), Turn("agent", "Hello."), ASKED, CALL, RESULT, ANSWER)
    example = Example(label="good", utterance="Boots?", response="Three.", turns=turns)
    assert example.gives_away(recorded(*turns))
    assert not example.gives_away(recorded(*turns[2:]))
