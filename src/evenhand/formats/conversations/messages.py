"""Lists of chat messages as turns. Each part says its own format, so formats may be mixed."""

import re
from collections import Counter
from typing import Any

from evenhand.domain.conversation import Role, Turn, case_fields, spoken
from evenhand.formats.conversations import (
    anthropic,
    foundry,
    gemini,
    gen_ai,
    openai_chat,
    openai_responses,
    vercel,
)
from evenhand.formats.conversations.loose_json import Object, decoded, dig, first, objects, text_of
from evenhand.formats.conversations.transcript import REASONING, LeftOut, Transcript

_SHAPE = (
    'it must be a JSON list of messages, such as [{"role": "user", "content": "Hello"}]; '
    "if the column means something else, rename it"
)
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("user", "human", "customer"), "user"),
    **dict.fromkeys(("assistant", "agent", "bot", "ai", "model", "aimessagechunk"), "agent"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function"), "tool_result"),
}
_LANGCHAIN = ("human", "ai", "aimessagechunk", "system", "tool")
"""It calls the role `type`."""
_PARTS = {
    **openai_chat.PARTS,
    **anthropic.PARTS,
    **gen_ai.PARTS,
    **vercel.PARTS,
    "tool_call": openai_chat.read_call,
}
_DEEDS = re.compile("tool|function|action|step|attachment|image|file", re.IGNORECASE)
"""In a key of a message, these suggest something that a judge would want to see."""
_SYSTEM_KEYS = ("system", "instructions", "system_instruction")


def conversation_fields(text: str, left_out: LeftOut | None = None) -> dict[str, Any]:
    """A case's fields, from a cell that holds its conversation. Raises ValueError."""
    fields = last_exchange(decoded(text), left_out)
    if not fields["utterance"]:
        raise ValueError("it has no message from the user; add one")
    return fields


def last_exchange(document: object, left_out: LeftOut | None = None) -> dict[str, Any]:
    """A case's fields for the last exchange, with every turn and the sources given."""
    transcript = read_messages(document, left_out)
    contexts = (_words(first(document, "context")), *transcript.contexts)
    fields = case_fields(transcript.turns)
    return fields | {
        "response": fields["response"] or "",
        "context": "\n\n".join(dict.fromkeys(filter(None, contexts))),
    }


def read_turns(text: str) -> tuple[Turn, ...]:
    return spoken(read_messages(decoded(text)).turns)


def read_messages(document: object, left_out: LeftOut | None = None) -> Transcript:
    """Raises ValueError."""
    if (messages := listed_messages(document)) is None:
        raise ValueError(_SHAPE)
    transcript = Transcript(Counter() if left_out is None else left_out)
    for message in messages:
        if not _role_name(message) and openai_responses.is_item(message):
            openai_responses.read_item(message, transcript)
        else:
            _read_message(message, transcript)
    return transcript


def listed_messages(document: object) -> list[Object] | None:
    """The messages of a list, a request or a reply, with its system prompt first."""
    if isinstance(document, list):
        return document if all(isinstance(one, dict) for one in document) else None
    if not isinstance(document, dict):
        return None
    if is_message(document):
        return [document]
    if "choices" in document or "candidates" in document:
        document = next(iter(objects(first(document, "choices", "candidates"))), {})
    if is_message(reply := first(document, "message", "content")):
        return [reply]
    asked = first(document, "messages", "contents", "input")
    if isinstance(asked, str) and ("model" in document or "output" in document):
        asked = [{"role": "user", "content": asked}]
    answered = document.get("output")
    lists = [each for each in (asked, answered) if isinstance(each, list)]
    if not lists or any(listed_messages(each) is None for each in lists):
        return None
    system = first(document, *_SYSTEM_KEYS) or dig(document, "config", "system_instruction")
    prompt = [{"role": "system", "content": system}] if system else []
    return [*prompt, *(message for each in lists for message in each)]


def messages_in(value: object) -> list[Object] | None:
    """As `listed_messages`, for a value that may as well be something else."""
    messages = listed_messages(decoded(value))
    return messages if messages and is_message(messages[0]) else None


def is_message(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    if _role_name(value) in _ROLES:
        return any(key in value for key in ("content", "parts", "text", *openai_chat.CALL_LISTS))
    return openai_responses.is_item(value)


def _role_name(message: Object) -> str:
    kind = text_of(message.get("type")).lower()
    role = text_of(first(message, "role", "speaker")).strip().lower()
    return role or (kind if kind in _LANGCHAIN else "")


def _read_message(message: Object, transcript: Transcript) -> None:
    name = _role_name(message)
    role = _ROLES.get(name)
    content = first(message, "content", "parts", "text", "refusal")
    if role is None:
        # Langfuse's LangChain handler writes a tool's name as the role of its result.
        tool = text_of(message.get("role"))
        if not any(call.tool == tool for call in transcript.unanswered):
            raise ValueError(f"a message has the role {name[:40]!r}; use user or assistant")
        transcript.result(content, message.get("tool_call_id"), tool)
        return
    if role == "tool_result" and dig(decoded(content), "function", "parameters") is not None:
        transcript.left_out["definitions of tools"] += 1  # LangChain lists them as messages.
        return
    if role == "tool_result" and not any(map(_is_tool_part, objects(content))):
        openai_chat.read_result({**message, "content": content}, transcript)
        return
    parts = content if isinstance(content, list) else [text_of(content)]
    start = place = len(transcript.turns)
    words = []
    for part in parts:
        if said := text_of(_read_part(part, message, transcript)):
            words.append(said)
            place = len(transcript.turns)
    if words and role == "tool_result":
        transcript.result("\n\n".join(words), message.get("tool_call_id"))
    elif words:
        # A message is one turn, which stands where its last words do.
        transcript.turns.insert(place, Turn(role, "\n\n".join(words)))
    if not any(turn.role == "tool_call" for turn in transcript.turns[start:]):
        openai_chat.read_calls(message, transcript)
    _note_the_rest(message, transcript, is_question=role == "user" and bool(words))


def _read_part(part: Any, message: Object, transcript: Transcript) -> object:
    """Gives the part's words, if it has any."""
    if not isinstance(part, dict):
        return part
    if "type" not in part:
        return gemini.read_part(part, transcript) if "parts" in message else part
    kind = text_of(part["type"])
    if "tool_result" in part:
        foundry.read_result(part, message, transcript)
    elif kind in _PARTS:
        _PARTS[kind](part, transcript)
    elif "tool_use_id" in part:  # Each tool that Anthropic runs has a type of result of its own.
        anthropic.read_result(part, transcript)
    elif kind in ("text", "refusal"):
        words = first(part, kind, "content")
        return first(words, "value") or words  # The Assistants API wraps its text.
    elif "text" in part and kind not in ("reasoning", "thinking"):
        return part["text"]
    else:
        transcript.omit(text_of(part.get("modality")) or kind)
    return None


def _is_tool_part(part: Object) -> bool:
    kind = text_of(part.get("type"))
    if kind == "function":  # A tool's own records may have this type too.
        return isinstance(part.get("function"), dict)
    return kind in _PARTS or bool(first(part, "function_response", "functionResponse"))


def _note_the_rest(message: Object, transcript: Transcript, *, is_question: bool) -> None:
    if is_question:
        transcript.contexts.clear()
    if context := _words(first(message, "context", "retrieval_context")):
        transcript.contexts.append(context)
    if message.get("parts") == [] and _role_name(message) == "user":
        transcript.left_out["messages that were recorded with no content"] += 1
    if message.get("audio"):
        transcript.omit("audio")
    if message.get("reasoning_content") or message.get("reasoning"):
        transcript.left_out[REASONING] += 1
    read = (*openai_chat.CALL_LISTS, "function_call", "tools")
    for key, value in message.items():
        if value and isinstance(value, list | dict) and key not in read and _DEEDS.search(str(key)):
            transcript.left_out[f"fields {str(key)[:40]!r} of messages"] += 1


def _words(content: object) -> str:
    parts = content if isinstance(content, list) else [content]
    texts = (p.get("text") if isinstance(p, dict) and "type" in p else p for p in parts)
    return "\n\n".join(filter(None, map(text_of, texts)))
