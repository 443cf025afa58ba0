"""Logs that teams write themselves: the judge sees each call and result, or a note says not."""

import json
import re

import pytest

import evenhand

ASK = {"role": "user", "content": "Refund order 7."}
DONE = {"role": "assistant", "content": "Done."}
CALL = {"name": "SEEN_name", "arguments": {"order": "SEEN_order"}, "result": "SEEN_result"}


def beside(key, call):
    return {"messages": [ASK, DONE | {key: [call]}]}


def tool_says(**fields):
    return {"messages": [ASK, {"role": "tool", "name": "SEEN_name", **fields}, DONE]}


SEEN = {
    "camel case": beside("toolCalls", CALL),
    "tools": beside("tools", CALL),
    "DeepEval's turn": beside("tools_called", CALL),
    "output": beside("tool_calls", {"name": "SEEN_name", "input": "SEEN_in", "output": "SEEN_out"}),
    "other words": beside(
        "tool_calls",
        {"tool": "SEEN_name", "parameters": "SEEN_in", "response": "SEEN_out", "error": "SEEN_why"},
    ),
    "unheard-of words": beside("tool_calls", {"verb": "SEEN_name", "with": "SEEN_in"}),
    "an unheard-of result": beside("tool_calls", {"name": "SEEN_name", "gave": "SEEN_out"}),
    "a call as text": beside("tool_calls", "SEEN_name(7)"),
    "a tool's message": tool_says(args={"order": "SEEN_in"}, result="SEEN_out"),
    "an error beside content": tool_says(content="SEEN_out", error="SEEN_why"),
    "speakers": {
        "messages": [
            {"speaker": "Customer", "text": "SEEN_question"},
            {"speaker": "Bot", "text": "SEEN_answer", "tool_calls": [CALL]},
        ]
    },
    "a column beside messages": {"messages": [ASK, DONE], "tool_calls": [CALL]},
    "a column beside texts": {"question": "Refund.", "answer": "Done.", "tool_calls": [CALL]},
    "DeepEval's column": {
        "input": "Refund.",
        "actual_output": "Done.",
        "tools_called": [
            {"name": "SEEN_name", "input_parameters": "SEEN_in", "output": "SEEN_out"}
        ],
    },
}


class Notes(evenhand.Listener):
    def __init__(self):
        self.text = ""

    def notice(self, message):
        self.text += message


def marks(text):
    return set(re.findall(r"SEEN_\w+", text))


def grade(tmp_path, record, **options):
    path, notes = tmp_path / "log.jsonl", Notes()
    path.write_text(json.dumps(record))
    evenhand.test(
        path, "tool-use", judge="openai:any", workspace=tmp_path / "w", listener=notes, **options
    )
    return notes.text


@pytest.mark.parametrize("shape", SEEN)
def test_the_judge_sees_all_of_a_call(shape, tmp_path, judge_server):
    judge_server.script = lambda request: 1
    grade(tmp_path, SEEN[shape])
    [request] = judge_server.requests
    assert marks(request.case) == marks(json.dumps(SEEN[shape]))


@pytest.mark.parametrize(
    ("record", "note"),
    [
        (beside("tool_calls", CALL | {"gave": "No."}), "fields 'gave' of tool calls (1)"),
        (beside("actions", CALL), "fields 'actions' of messages (1)"),
    ],
)
def test_what_is_not_understood_is_counted(record, note, tmp_path, judge_server):
    judge_server.script = lambda request: 1
    assert note in grade(tmp_path, record)


def test_a_sheets_column_of_calls_is_mapped_and_survives_an_export(tmp_path, judge_server):
    judge_server.script = lambda request: 1
    sheet, export = tmp_path / "sheet.csv", tmp_path / "export.csv"
    sheet.write_text("question,answer,Did\nRefund.,Done.,refund(7) -> Error\n")
    options = {"judge": "openai:any", "workspace": tmp_path / "w"}
    evenhand.test(sheet, "tool-use", map={"tool_calls": "Did"}, **options)
    evenhand.export(to=export, workspace=tmp_path / "w")
    evenhand.test(export, "tool-use", **options | {"workspace": tmp_path / "other"})
    first, second = judge_server.requests
    assert first.case == second.case
    assert first.case.index("Refund.") < first.case.index("refund(7)") < first.case.index("Done.")


def test_images_in_a_live_agents_replies_are_counted(tmp_path, judge_server):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}
    content = [{"type": "text", "text": "Here."}, image]

    def agent(utterance):
        return [{"role": role, "content": content} for role in ("user", "assistant")]

    rows = [{"utterance": "A map?"}, {"utterance": "A photo?"}]
    report = evenhand.test(
        rows, "relevance", agent=agent, judge="openai:any", workspace=tmp_path / "w"
    )
    assert "images (2)" in " ".join(report.notices)


def test_an_evaluator_shows_its_calls_or_refuses(tmp_path, judge_server):
    judge_server.script = lambda request: 1
    evaluator = evenhand.Evaluator("tool-use", judge="openai:any", workspace=tmp_path)
    evaluator(query="Refund.", response="Done.", tool_calls=["SEEN_name(7)"])
    assert marks(judge_server.requests[0].case) == {"SEEN_name"}
    with pytest.raises(evenhand.EvenhandError, match="would not see `tool_calls`"):
        evaluator(conversation={"messages": [ASK, DONE]}, tool_calls=[CALL])


def test_a_row_for_each_message_is_refused_with_the_shape_that_works(tmp_path, judge_server):
    with pytest.raises(evenhand.EvenhandError, match="each row seems to be one message"):
        grade(tmp_path, [ASK | {"id": "a"}, DONE | {"id": "a"}])
