"""Foundry's agent messages, whose calls and results are parts of a message's content."""

from evenhand.formats.conversations import openai_chat
from evenhand.formats.conversations.loose_json import Object
from evenhand.formats.conversations.transcript import Transcript


def read_result(part: Object, message: Object, transcript: Transcript) -> None:
    """The call's id stands on the message, not on the part. A call may hold its own result."""
    if part.get("type") == "tool_call":
        openai_chat.read_call(part, transcript)
        return
    transcript.result(
        part["tool_result"],
        part.get("tool_call_id") or message.get("tool_call_id"),
        failed=openai_chat.is_failure(part) or openai_chat.is_failure(message),
    )
