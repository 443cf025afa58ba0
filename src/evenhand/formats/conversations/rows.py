"""Records that hold one conversation in several fields, as requests and their replies do."""

from typing import Any

from evenhand.formats.conversations.loose_json import Object, decoded, first, objects, time_of
from evenhand.formats.conversations.messages import messages_in

_WHOLE = ("conversation", "messages")
_ASKED = (*_WHOLE, "query", "inputs.query", "input", "request")
_ANSWERED = ("response", "outputs.response", "inputs.response", "output", "choices")
_SYSTEM = {"messages": "system", "input": "instructions"}
"""Where Anthropic and the Responses API keep the system prompt."""
_TIMES = ("createdAt", "created_at", "timestamp")


def joined(record: Any) -> Any:
    """The record with its conversation under one key. Any other record is left as it is."""
    if not isinstance(record, dict):
        return record
    if record.keys() == {"item"} and isinstance(record["item"], dict):
        record = record["item"]
    asked_key, answer_key = (
        next((key for key in keys if record.get(key)), "") for keys in (_ASKED, _ANSWERED)
    )
    if not asked_key:
        return record
    asked, answer = messages_in(record[asked_key]), record.get(answer_key)
    answered = messages_in({"choices": answer} if answer_key == "choices" else answer)
    system_key = key if record.get(key := _SYSTEM.get(asked_key, "")) else ""
    calls = [call for call in objects(decoded(record.get("tool_calls"))) if "tool_call_id" in call]
    rest = dict(record)
    if asked and not {"time", *_TIMES} & record.keys():
        stamp = next(filter(None, (first(message, *_TIMES) for message in asked)), None)
        rest |= {"time": time_of(stamp)} if stamp else {}
    if not (answered or calls or (asked and (system_key or asked_key.endswith("query")))):
        return rest
    if not asked and (asked_key in _WHOLE or not isinstance(record[asked_key], str)):
        return rest

    system = [_said("system", rest.pop(system_key))] if system_key else []
    question = rest.pop(asked_key)
    if answered:
        del rest[answer_key]
    elif calls:
        # Foundry lists calls apart where the response is only text.
        answered = [_said("assistant", calls)]
        del rest["tool_calls"]
    if answered and answered[0].get("role") == "system":  # A reply repeats its instructions.
        system, answered = system or answered[:1], answered[1:]
        system = [] if asked and asked[0].get("role") == "system" else system
    if (
        asked
        and answered
        and all(asked[-1].get(k) == answered[0].get(k) for k in ("role", "content"))
    ):
        asked = asked[:-1]  # Inspect logs the reply among the messages too.
    messages = [*system, *(asked or [_said("user", question)]), *(answered or [])]
    whole = {"context": first(question, "context"), "messages": messages}
    return {"conversation": whole, **rest}


def _said(role: str, content: object) -> Object:
    return {"role": role, "content": content}
