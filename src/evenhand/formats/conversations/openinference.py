"""OpenInference's span attributes, which flatten lists into keys such as `a.0.b`."""

from typing import Any

from evenhand.formats.conversations.loose_json import Object, first, flat_list

_KINDS = {"LLM": "model", "TOOL": "tool", "RETRIEVER": "tool"}


def step_fields(attributes: Object) -> dict[str, Any]:
    """What a span's attributes say of a `Step`."""
    found = flat_list(attributes, "retrieval.documents")
    return {
        "kind": _KINDS.get(str(attributes.get("openinference.span.kind"))),
        "input": _messages(attributes, "llm.input_messages") or attributes.get("input.value"),
        "output": _messages(attributes, "llm.output_messages")
        or [each.get("document.content") for each in found]
        or attributes.get("output.value"),
        "name": attributes.get("tool.name"),
        "call_id": first(attributes, "tool.id", "tool_call.id"),
        "session": attributes.get("session.id"),
        "model": attributes.get("llm.model_name"),
    }


def _messages(attributes: Object, prefix: str) -> list[Object]:
    """As OpenAI's chat messages."""
    return [
        {
            "role": flat.get("message.role", "assistant"),
            "name": flat.get("message.name"),
            "tool_call_id": flat.get("message.tool_call_id"),
            "content": list(map(_part, flat_list(flat, "message.contents")))
            or flat.get("message.content"),
            "tool_calls": _calls(flat),
        }
        for flat in flat_list(attributes, prefix)
    ]


def _part(flat: Object) -> Object:
    kind, text = flat.get("message_content.type", "text"), flat.get("message_content.text")
    return {"type": kind} if text is None else {"type": kind, "text": text}


def _calls(message: Object) -> list[Object]:
    if name := message.get("message.function_call_name"):
        return [{"name": name, "arguments": message.get("message.function_call_arguments_json")}]
    return [
        {
            "id": flat.get("tool_call.id"),
            "name": flat.get("tool_call.function.name"),
            "arguments": flat.get("tool_call.function.arguments"),
        }
        for flat in flat_list(message, "message.tool_calls")
    ]
