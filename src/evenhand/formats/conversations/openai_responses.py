"""The items of OpenAI's Responses API that have no role: calls and their results."""

from evenhand.formats.conversations.loose_json import Object, first
from evenhand.formats.conversations.openai_chat import is_failure
from evenhand.formats.conversations.transcript import Transcript

_ARGUMENTS = ("arguments", "input", "action", "actions", "queries", "code", "operation")
_OUTPUTS = ("output", "outputs", "results", "error")
_BOOKKEEPING = ("item_reference", "compaction", "compaction_trigger", "additional_tools")


def is_item(item: Object) -> bool:
    """A type alone is not enough: an agent's own JSON may say `"type": "sales_call"`."""
    kind = item.get("type")
    if not isinstance(kind, str):
        return False
    if kind.endswith(("_call", "_output")):
        return any(key in item for key in ("call_id", "tool_call_id", "server_label")) or (
            "id" in item and "status" in item
        )
    return kind in _BOOKKEEPING or kind.startswith("mcp_") or _is_reasoning(item)


def _is_reasoning(item: Object) -> bool:
    return item["type"] == "reasoning" and ("id" in item or "summary" in item)


def read_item(item: Object, transcript: Transcript) -> None:
    kind, call_id = item["type"], first(item, "call_id", "tool_call_id", "id")
    if kind.endswith("_output"):
        output = item.get("output")
        is_picture = first(output, "type") == "computer_screenshot"
        transcript.result([output] if is_picture else output, call_id, failed=is_failure(item))
    elif kind.endswith("_call"):
        tool = item.get("name") or kind.removesuffix("_call")
        transcript.call(tool, first(item, *_ARGUMENTS), call_id)
        # A tool that OpenAI runs has its result in the same item.
        if (output := first(item, *_OUTPUTS)) is not None or is_failure(item):
            transcript.result(output, call_id, failed=is_failure(item))
        if kind == "image_generation_call":
            transcript.omit("image")
    else:
        transcript.omit(kind)
