"""OpenTelemetry's conventions for generative AI: the parts of a message, and a span's keys."""

from typing import Any

from evenhand.formats.conversations.loose_json import Object, decoded, first, flat_list
from evenhand.formats.conversations.openai_chat import is_failure, read_call
from evenhand.formats.conversations.transcript import PartReader, Transcript


def _read_result(part: Object, transcript: Transcript) -> None:
    # The convention says `response`; its earlier drafts, and Pydantic AI, say `result`.
    content = first(part, "response", "result", "server_tool_call_response")
    transcript.result(content, part.get("id"), part.get("name"), failed=is_failure(part))


def _read_server_call(part: Object, transcript: Transcript) -> None:
    read_call({**part, "arguments": part.get("server_tool_call")}, transcript)


PARTS: dict[str, PartReader] = {
    "tool_call_response": _read_result,
    "server_tool_call": _read_server_call,
    "server_tool_call_response": _read_result,
}

_KINDS = {
    **dict.fromkeys(("chat", "generate_content", "text_completion"), "model"),
    **dict.fromkeys(("execute_tool", "retrieval"), "tool"),
}


def step_fields(attributes: Object) -> dict[str, Any]:
    """What a span's attributes say of a `Step`."""
    asked = decoded(attributes.get("gen_ai.input.messages")) or _flat(attributes, "gen_ai.prompt")
    if (system := decoded(attributes.get("gen_ai.system_instructions"))) and asked:
        asked = {"system": system, "messages": asked}
    operation = attributes.get("gen_ai.operation.name")
    return {
        "kind": _KINDS.get(str(operation), "model" if asked and not operation else None),
        "input": asked
        or first(attributes, "gen_ai.tool.call.arguments", "gen_ai.retrieval.query.text"),
        "output": first(
            attributes,
            *("gen_ai.output.messages", "gen_ai.tool.call.result", "gen_ai.retrieval.documents"),
        )
        or _flat(attributes, "gen_ai.completion"),
        "name": attributes.get("gen_ai.tool.name"),
        "call_id": attributes.get("gen_ai.tool.call.id"),
        "session": attributes.get("gen_ai.conversation.id"),
        "model": first(attributes, "gen_ai.response.model", "gen_ai.request.model"),
    }


def _flat(attributes: Object, prefix: str) -> list[Object]:
    """The earlier form, which OpenLLMetry writes."""
    return [
        {"role": "assistant", **message, "tool_calls": flat_list(message, "tool_calls")}
        for message in flat_list(attributes, prefix)
    ]
