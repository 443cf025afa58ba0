import json

import pytest

from evenhand.domain.conversation import Turn
from evenhand.formats.cases import case_set
from evenhand.formats.conversations.messages import read_messages
from evenhand.formats.conversations.openai_chat import as_messages

REFUND = (
    Turn("system", "Be brief."),
    Turn("user", "Refund 7."),
    Turn("tool_call", '{"order": 7}', "refund", "c"),
    Turn("tool_result", "Done", "refund", "c"),
    Turn("agent", "Refunded."),
)
FUNCTION = {"name": "refund", "arguments": '{"order": 7}'}
FOUNDRY_CALL = {
    "type": "tool_call",
    "tool_call_id": "c",
    "name": "refund",
    "arguments": {"order": 7},
}


def said(role, content, **more):
    return {"role": role, "content": content, **more}


def text(words, kind="text"):
    return [{"type": kind, "text": words}]


SYSTEM, ASKED, ANSWER = (as_messages([REFUND[at]])[0] for at in (0, 1, -1))
CHAT = [
    *(SYSTEM, ASKED, said("assistant", None, tool_calls=[{"id": "c", "function": FUNCTION}])),
    said("tool", text("Done"), tool_call_id="c"),
]
FOUNDRY_RESULT = said("tool", [{"type": "tool_result", "tool_result": "Done"}], tool_call_id="c")
FOUNDRY = {
    "query": [SYSTEM, said("user", text("Refund 7."))],
    "response": [said("assistant", [FOUNDRY_CALL]), FOUNDRY_RESULT, ANSWER],
}
OLD_CALL = {"type": "tool_call", "tool_call": {"id": "c", "function": FUNCTION}}
USE = {"type": "tool_use", "id": "c", "name": "refund", "input": {"order": 7}}
RECORDS = {
    "chat": {"messages": [*CHAT, ANSWER]},
    "chat log": {"request": {"messages": CHAT}, "response": {"choices": [{"message": ANSWER}]}},
    "responses": {
        "instructions": "Be brief.",
        "input": "Refund 7.",
        "output": [
            {"type": "function_call", "id": "fc", "call_id": "c", **FUNCTION},
            {"type": "function_call_output", "call_id": "c", "output": "Done"},
            said("assistant", text("Refunded.", "output_text"), type="message"),
        ],
    },
    "anthropic": {
        "system": text("Be brief."),
        "messages": [
            *(ASKED, said("assistant", [USE])),
            said("user", [{"type": "tool_result", "tool_use_id": "c", "content": text("Done")}]),
            ANSWER,
        ],
    },
    "foundry": FOUNDRY,
    "foundry item": {"item": FOUNDRY},
    "foundry in cells": {key: json.dumps(value) for key, value in FOUNDRY.items()},
    "older foundry": {
        "messages": [SYSTEM, ASKED, said("assistant", [OLD_CALL]), FOUNDRY_RESULT, ANSWER]
    },
}


def only_case(record):
    found = case_set([record], "s")
    assert found.problems == []
    return found.cases[0]


@pytest.mark.parametrize("name", RECORDS)
def test_each_format_gives_the_same_turns(name):
    case = only_case(RECORDS[name])
    assert case.turns == REFUND
    assert (case.history, case.utterance, case.response) == ((), "Refund 7.", "Refunded.")


def test_calls_listed_beside_a_text_response_come_before_it():
    case = only_case({"query": "Refund 7.", "response": "Refunded.", "tool_calls": [FOUNDRY_CALL]})
    assert case.exchange.turns == (REFUND[1], REFUND[2], REFUND[-1])


def test_turns_are_written_so_that_they_read_back():
    turns = (
        *REFUND,
        Turn("tool_call", "", "a"),
        Turn("tool_call", "not JSON", "b"),
        Turn("tool_result", '[{"type": "text"}]', "b", failed=True),
        Turn("tool_result", "", "a"),
        Turn("user", " 7 \n"),
    )
    assert tuple(read_messages(json.loads(json.dumps(as_messages(turns)))).turns) == turns


def test_words_and_results_in_one_message_keep_their_order():
    failure = {"type": "web_search_tool_result_error", "error_code": "unavailable"}
    result = {"type": "web_search_tool_result", "tool_use_id": "c", "content": failure}
    parts = [USE | {"type": "server_tool_use"}, result, *text("No luck.")]
    turns = read_messages([said("assistant", parts)]).turns
    assert [(turn.role, turn.failed) for turn in turns] == [
        ("tool_call", False),
        ("tool_result", True),
        ("agent", False),
    ]


def test_what_is_left_out_is_counted_and_other_fields_are_kept():
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    messages = [
        said("user", [*text("This?"), image], createdAt=1700000060),
        said("assistant", [{"type": "thinking", "thinking": "Hm"}, {"type": "hologram"}, USE]),
        said("tool", [image]),
    ]
    found = case_set([{"messages": messages, "channel": "web"}], "s")
    (note,) = (notice for notice in found.notices if notice.startswith("Left out"))
    assert all(part in note for part in ("images (2)", "reasoning (1)", "'hologram' (1)"))
    assert found.cases[0].extra == {"channel": "web", "time": "2023-11-14T22:14:20Z"}


@pytest.mark.parametrize("data", [{"type": "sales_call", "id": 1}, {"type": "user", "text": "Al"}])
def test_an_agents_own_json_is_not_taken_for_messages(data):
    assert json.loads(only_case({"query": "Sort it", "response": data}).response) == data


def test_a_tools_own_records_are_not_taken_for_attachments():
    listing = [{"type": "file", "name": "a.txt"}]
    assert json.loads(read_messages([said("tool", listing)]).turns[0].text) == listing


def test_an_unknown_role_is_a_fault_of_its_row():
    (problem,) = case_set([{"messages": [ASKED, said("critic", "Bad")]}], "s").problems
    assert "'critic'" in problem.message
