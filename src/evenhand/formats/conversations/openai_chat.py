"""OpenAI's chat messages, which are also the form in which evenhand writes turns."""

from collections.abc import Iterable

from evenhand.domain.conversation import Turn
from evenhand.formats.conversations.loose_json import Object, dig, first, objects
from evenhand.formats.conversations.transcript import PartReader, Transcript


def read_calls(message: Object, transcript: Transcript) -> None:
    """The calls that stand beside a message's content."""
    # LangChain keeps the provider's form apart, and may have its own as well.
    listed = message.get("tool_calls") or dig(message, "additional_kwargs", "tool_calls")
    for call in objects(listed) or objects([message.get("function_call")]):
        read_call(call, transcript)


def read_call(call: Object, transcript: Transcript) -> None:
    named = first(call, "function", "custom") or call
    arguments = first(named, "arguments", "args", "input", "input_parameters")
    transcript.call(first(named, "name"), arguments, first(call, "tool_call_id", "id"))


def read_result(message: Object, transcript: Transcript) -> None:
    transcript.result(
        message.get("content"),
        message.get("tool_call_id"),
        first(message, "name", "tool_name", "function"),
        failed=is_failure(message),
    )


def is_failure(result: Object) -> bool:
    marked = str(result.get("is_error")).lower() == "true" or bool(result.get("error"))
    return marked or result.get("status") in ("error", "failed")


PARTS: dict[str, PartReader] = {"function": read_call}


def as_messages(turns: Iterable[Turn]) -> list[Object]:
    """These read back as the same turns."""
    messages: list[Object] = []
    for turn in turns:
        if turn.role == "tool_call":
            if not messages or messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant", "content": None})
            function = {"name": turn.tool, "arguments": turn.text}
            call = _filled(id=turn.call_id, type="function", function=function)
            messages[-1].setdefault("tool_calls", []).append(call)
        elif turn.role == "tool_result":
            about = _filled(tool_call_id=turn.call_id, name=turn.tool, is_error=turn.failed)
            messages.append({"role": "tool", **about, "content": turn.text})
        else:
            role = "assistant" if turn.role == "agent" else turn.role
            messages.append({"role": role, "content": turn.text})
    return messages


def _filled(**values: object) -> Object:
    return {key: value for key, value in values.items() if value}
