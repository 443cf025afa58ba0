"""OpenAI's chat messages, which are also the form in which evenhand writes turns."""

from collections.abc import Iterable

from evenhand.domain.conversation import Turn
from evenhand.formats.conversations.loose_json import Object, decoded, dig, first, text_of
from evenhand.formats.conversations.transcript import PartReader, Transcript

CALL_LISTS = ("tool_calls", "toolCalls", "tools_called", "toolInvocations", "function_calls")
_NAMES = ("name", "tool_name", "toolName", "tool", "function")
_IDS = ("tool_call_id", "toolCallId", "id")
_ARGUMENTS = ("arguments", "args", "input", "input_parameters", "parameters", "params")
_RESULTS = ("result", "output", "response", "observation", "tool_result")
_BOOKKEEPING = (
    *("type", "index", "description", "state", "status", "error", "is_error"),
    *("cache_control", "caller", "server_name", "server_tool_call", "extra_content"),
)
_KNOWN = frozenset((*_NAMES, *_IDS, *_ARGUMENTS, *_RESULTS, *_BOOKKEEPING))


def read_calls(message: Object, transcript: Transcript) -> None:
    """The calls that stand beside a message's content."""
    # LangChain keeps the provider's form apart, and may have its own as well.
    places = (
        *map(message.get, CALL_LISTS),
        dig(message, "additional_kwargs", "tool_calls"),
        message.get("function_call"),
        # On any other message, `tools` are those on offer.
        message.get("tools") if message.get("role") == "assistant" else None,
    )
    read_listed(next(filter(None, places), None), transcript)


def read_listed(calls: object, transcript: Transcript) -> None:
    """One call or many. A call that is only text, such as `refund(7)`, is shown as written."""
    calls = decoded(calls)
    for call in calls if isinstance(calls, list) else [calls]:
        if isinstance(call, dict):
            read_call(call, transcript)
        elif text_of(call):
            transcript.call(None, call)


def read_call(call: Object, transcript: Transcript) -> None:
    """Logs that teams write themselves have their own words, and put a result in its call."""
    for wrapper in ("tool_call", "function", "custom"):  # Foundry's older form, then OpenAI's.
        if isinstance(inner := call.get(wrapper), dict):
            call = call | {wrapper: None} | inner
    name, arguments, call_id = (first(call, *keys) for keys in (_NAMES, _ARGUMENTS, _IDS))
    rest = {key: value for key, value in call.items() if key not in _KNOWN and value is not None}
    if rest and arguments is None:
        arguments = rest
    else:
        transcript.left_out.update(f"fields {str(key)[:40]!r} of tool calls" for key in rest)
    transcript.call(name, arguments, call_id)
    if (result := first(call, *_RESULTS)) is not None or is_failure(call):
        transcript.result(_with_error(result, call), call_id, name, failed=is_failure(call))


def read_result(message: Object, transcript: Transcript) -> None:
    """A tool's message may be the only record of its call."""
    name, call_id = first(message, *_NAMES), first(message, "tool_call_id", "toolCallId")
    if (arguments := first(message, *_ARGUMENTS)) is not None and not transcript.unanswered:
        transcript.call(name, arguments, call_id)
    content = _with_error(first(message, "content", *_RESULTS), message)
    transcript.result(content, call_id, name, failed=is_failure(message))


def _with_error(content: object, holder: Object) -> object:
    error = holder.get("error")
    if not error or error is True or text_of(error) in text_of(content):
        return content
    return "\n\n".join(filter(None, map(text_of, (content, error))))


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
