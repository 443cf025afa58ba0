"""Gemini's parts, as traces hold them. A part has no type: its key says what it is."""

from evenhand.formats.conversations.loose_json import Object, first
from evenhand.formats.conversations.openai_chat import read_call
from evenhand.formats.conversations.transcript import Transcript


def read_part(part: Object, transcript: Transcript) -> object:
    """Gives the part's words, if it has any."""
    if isinstance(call := first(part, "function_call", "functionCall"), dict):
        read_call(call, transcript)
    elif result := first(part, "function_response", "functionResponse"):
        transcript.result(first(result, "response"), first(result, "id"), first(result, "name"))
    elif part.get("thought"):
        transcript.omit("reasoning")
    elif "text" in part:
        return part["text"]
    else:
        transcript.omit(next(iter(part), "empty"))
    return None
