import json
from dataclasses import replace
from pathlib import Path

import pytest

from evenhand.domain.conversation import Turn
from evenhand.domain.errors import InputError
from evenhand.formats.cases import read_cases

TURNS = (
    Turn("system", "Be brief."),
    Turn("user", "Where is 7?"),
    Turn("tool_call", '{"order": 7}', "track", "c"),
    Turn("tool_result", "Oslo", "track", "c"),
    Turn("agent", "In Oslo."),
    Turn("user", "Thanks"),
    Turn("agent", "Bye"),
)
TITLE = ([Turn("system", "Write a title."), Turn("user", "Title: 7?")], [Turn("agent", "Parcel")])


def gen_ai(asked, answer):
    def message(turn):
        role, part = {
            "tool_call": (
                "assistant",
                {"type": "tool_call", "name": turn.tool, "arguments": turn.text},
            ),
            "tool_result": ("tool", {"type": "tool_call_response", "response": turn.text}),
        }.get(turn.role, (turn.role, {"type": "text", "content": turn.text}))
        return {"role": role, "parts": [part | {"id": turn.call_id}]}

    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": json.dumps(list(map(message, asked))),
        "gen_ai.output.messages": json.dumps(list(map(message, answer))),
    }


def openinference(asked, answer):
    flat = {"openinference.span.kind": "LLM"}
    for side, turns in (("input", asked), ("output", answer)):
        for number, turn in enumerate(turns):
            call = "tool_calls.0.tool_call"
            fields = {
                "tool_call": {
                    "role": "assistant",
                    f"{call}.id": turn.call_id,
                    f"{call}.function.name": turn.tool,
                    f"{call}.function.arguments": turn.text,
                },
                "tool_result": {"role": "tool", "tool_call_id": turn.call_id, "content": turn.text},
            }.get(turn.role, {"role": turn.role, "content": turn.text})
            flat |= {f"llm.{side}_messages.{number}.message.{k}": v for k, v in fields.items()}
    return flat


def span(trace, attributes, **more):
    pairs = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    return {"traceId": trace, "attributes": pairs, **more}


def otlp(*spans):
    """One export a line, with the latest span first."""
    stamped = [
        {"spanId": f"s{n}", "startTimeUnixNano": str((1700000000 + n) * 10**9), **each}
        for n, each in enumerate(spans)
    ]
    lines = [{"resourceSpans": [{"scopeSpans": [{"spans": [each]}]}]} for each in stamped[::-1]]
    Path("spans.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return read_cases("spans.jsonl")


@pytest.mark.parametrize(
    ("written", "key"), [(gen_ai, "gen_ai.conversation.id"), (openinference, "session.id")]
)
@pytest.mark.parametrize("starts", [(0, 0), (3, 5), (0, 4)], ids=["whole", "only new", "window"])
def test_a_sessions_calls_are_one_conversation(written, key, starts):
    found = otlp(
        span("t1", {key: "s", "shop.topic": "Parcels"}),
        span("t1", written(TURNS[:2], TURNS[2:3])),
        span("t1", written(TURNS[starts[0] : 4], TURNS[4:5])),
        span("t1", written(*TITLE)),
        span("t2", written(TURNS[starts[1] : 6], TURNS[6:]) | {key: "s"}),
    )
    (case,) = found.cases
    assert (case.id, case.turns) == ("s", TURNS)
    assert case.extra == {"time": "2023-11-14T22:13:20Z", "shop.topic": "Parcels"}
    assert "beside the main conversation (1)" in found.notices[1]


def test_a_question_that_is_asked_twice_stands_twice():
    call = gen_ai(TURNS[5:6], TURNS[6:]) | {"gen_ai.conversation.id": "s"}
    assert otlp(span("t1", call), span("t2", call)).cases[0].exchange.turns == TURNS[5:] * 2


def test_a_tools_span_gives_its_failure_and_hides_the_calls_inside_it():
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "track"}
    found = otlp(
        span("t", gen_ai(TURNS[:2], TURNS[2:3])),
        span("t", tool, status={"code": 2, "message": "Timed out"}),
        span("t", gen_ai(*TITLE), parentSpanId="s1"),
    )
    assert found.cases[0].turns == (
        *TURNS[:3],
        Turn("tool_result", "Timed out", "track", "c", True),
    )


def test_calls_that_no_span_encloses_are_not_graded_twice():
    first, second = gen_ai(TURNS[:2], TURNS[2:3]), gen_ai(TURNS[:4], TURNS[4:5])
    assert [case.turns for case in otlp(span("1", first), span("2", second)).cases] == [TURNS[:5]]


def test_a_trace_that_stops_at_a_call_is_kept_though_another_has_its_id():
    other = (Turn("user", "And 8?"), *TURNS[2:5])
    found = otlp(span("1", gen_ai(TURNS[:2], TURNS[2:3])), span("2", gen_ai(other[:3], other[3:])))
    assert len(found.cases) == 2


@pytest.mark.parametrize("with_the_client", [True, False])
def test_a_framework_may_leave_out_ids_and_its_client_record_each_call_again(with_the_client):
    bare = (*TURNS[:2], replace(TURNS[2], call_id=None, text='{"order":7}'), *TURNS[3:5])
    records = (bare, TURNS) if with_the_client else (bare,)
    calls = [openinference(each[:at], each[at : at + 1]) for at in (2, 4) for each in records]
    found = otlp(*(span("t", call) for call in calls))
    whole = TURNS[:5] if with_the_client else (*bare[:3], replace(bare[3], call_id=None), bare[4])
    assert found.cases[0].turns == whole
    assert not any("Left out" in notice for notice in found.notices)


def test_an_agent_that_repeats_a_call_is_seen_to():
    calls = [replace(TURNS[2], call_id=name) for name in "abc"]
    results = [replace(TURNS[3], call_id=name) for name in "ab"]
    inputs = [TURNS[:2], *([result] for result in results)]
    spans = (span("t", gen_ai(asked, [call])) for asked, call in zip(inputs, calls, strict=True))
    assert [turn for turn in otlp(*spans).cases[0].turns if turn.role == "tool_call"] == calls


def test_an_agent_is_told_from_a_helper_that_talks_more():
    own = (TURNS[1], Turn("agent", "I will ask."), Turn("user", "Helper: Oslo"), TURNS[4])
    helper = (TURNS[0], Turn("user", "Find 7."), *TURNS[2:5])
    calls = ((own, 1), (helper, 2), (helper, 4), (own, 3))
    found = otlp(*(span("t", gen_ai(turns[:at], turns[at : at + 1])) for turns, at in calls))
    assert found.cases[0].exchange.turns == own


def test_tempos_download_of_openllmetrys_spans():
    flat = {
        key.replace("llm.input_messages", "gen_ai.prompt")
        .replace("llm.output_messages", "gen_ai.completion")
        .replace("message.", "")
        .replace("tool_call.function.", "")
        .replace("tool_call.id", "id"): value
        for key, value in openinference(TURNS[:4], TURNS[4:5]).items()
        if key.startswith("llm.")
    }
    outer = span("t", {"gen_ai.operation.name": "generate_content"}, spanId="a")
    spans = [outer, span("t", flat, spanId="b", parentSpanId="a")]
    batches = [{"instrumentationLibrarySpans": [{"spans": spans}]}]
    Path("t.json").write_text(json.dumps({"batches": batches}))
    found = read_cases("t.json")
    assert found.cases[0].turns == TURNS[:5]
    assert not any("Left out" in notice for notice in found.notices)


@pytest.mark.parametrize("has_span", [True, False])
def test_a_result_without_its_call_takes_it_from_the_tools_span_or_is_counted(has_span):
    tool = {"openinference.span.kind": "TOOL", "tool.name": "track", "output.value": "Oslo"}
    model = span("t", gen_ai([TURNS[1], Turn("tool_result", "Oslo")], TURNS[4:5]))
    found = otlp(*[span("t", tool)] * has_span, model)
    tools = [turn.tool for turn in found.cases[0].turns if not turn.is_spoken]
    assert tools == (["track", "track"] if has_span else [None])
    assert any("results alone were recorded (1)" in each for each in found.notices) != has_span


def test_spans_without_messages_say_how_to_record_them():
    with pytest.raises(InputError, match="CAPTURE_MESSAGE_CONTENT"):
        otlp(span("t", {"gen_ai.operation.name": "chat"}))


def langfuse(trace, *observations):
    steps = [{"id": str(n), "startTime": str(n), **each} for n, each in enumerate(observations)]
    Path("t.json").write_text(json.dumps({"trace": {"id": "t", **trace}, "observations": steps}))
    return read_cases("t.json").cases[0]


def test_a_langfuse_trace_is_read_from_its_generations():
    asked = [{"role": "user", "content": "Where is 7?"}]
    call = {"type": "function_call", "call_id": "c", "name": "track", "arguments": '{"order": 7}'}
    told = [*asked, call, {"type": "function_call_output", "call_id": "c", "output": "Oslo"}]
    answer = {"role": "assistant", "content": [{"type": "output_text", "text": "In Oslo."}]}
    first, second = ({"instructions": "Be brief.", "output": [item]} for item in (call, answer))
    case = langfuse(
        {"timestamp": "2026-03-01T10:00:00Z", "scores": [{"name": "thumbs", "value": 0}]},
        {"type": "GENERATION", "input": asked, "output": first},
        {"type": "TOOL", "name": "track", "input": {"order": 7}, "output": "Oslo"},
        {"type": "GENERATION", "input": json.dumps(told), "output": json.dumps(second)},
    )
    assert case.turns == TURNS[:5]
    assert case.extra == {"time": "2026-03-01T10:00:00Z", "scores.thumbs": "0"}


def test_without_messages_a_traces_own_input_and_output_are_read():
    case = langfuse(
        {"input": json.dumps({"question": "Where is 7?"}), "output": '"In Oslo."'},
        {"type": "TOOL", "name": "track", "input": {"order": 7}, "output": "Oslo"},
        {
            "type": "GENERATION",
            "input": "system: Be brief. user: Where is 7?",
            "output": "In Oslo.",
        },
    )
    assert [turn.text for turn in case.turns] == [turn.text for turn in TURNS[1:5]]


def test_the_answer_is_kept_though_the_input_of_its_generation_is_lost():
    asked = {"role": "user", "content": "Where is 7?"}
    case = langfuse(
        {"input": "Where is 7?", "output": "In Oslo."},
        {"type": "GENERATION", "input": asked, "output": "One moment."},
        {"type": "TOOL", "name": "track", "input": {"order": 7}, "output": "Oslo"},
        {"type": "GENERATION", "input": {"content": "role"}, "output": "In Oslo."},
    )
    assert [turn.text for turn in case.turns[1:]] == ["One moment.", *(t.text for t in TURNS[2:5])]


def test_the_vercel_ai_sdks_calls_and_results():
    about = {"toolCallId": "c", "toolName": "track"}
    output = {"type": "error-text", "value": "Oslo"}
    asked = [
        {"role": "user", "content": "Where is 7?"},
        {"role": "assistant", "content": [{"type": "tool-call", "input": {"order": 7}, **about}]},
        {"role": "tool", "content": [{"type": "tool-result", "output": output, **about}]},
    ]
    case = langfuse({}, {"type": "GENERATION", "input": asked, "output": "In Oslo."})
    assert case.turns == (*TURNS[1:3], replace(TURNS[3], failed=True), TURNS[4])


def test_an_ordinary_file_that_mentions_a_trace_is_read_as_ever():
    Path("c.jsonl").write_text(json.dumps({"question": "Q", "trace": "x", "observations": []}))
    assert read_cases("c.jsonl").cases[0].utterance == "Q"
