"""Reading what a function or an endpoint returned."""

import json
from collections.abc import Mapping
from typing import Any

from evenhand.agents.protocol import AgentError
from evenhand.domain.conversation import Exchange
from evenhand.domain.response import Message, Reply, Source
from evenhand.formats.conversations.cards import CARD, flatten
from evenhand.formats.conversations.loose_json import Object, first, objects
from evenhand.formats.conversations.messages import messages_in, read_messages
from evenhand.formats.conversations.openai_chat import CALL_LISTS, read_listed
from evenhand.formats.conversations.transcript import LeftOut, Transcript

TEXT_KEYS = ("text", "response", "answer", "reply", "output", "content", "message", "messages")
_SOURCE_KEYS = ("sources", "context", "citations")
_DEEPEST_MESSAGE = 5


def read_answer(answer: Any) -> Reply:
    """Text, a list of messages, or a mapping with `text` and what else the agent can show."""
    answer = _plain(answer)
    fields = answer if isinstance(answer, Mapping) else {"text": answer}
    words = first(fields, *TEXT_KEYS)
    holders = (fields.get("messages"), words, fields)
    held = next((each for each in holders if not isinstance(each, str) and messages_in(each)), None)
    transcript = _latest_turns(held, fields)
    turns = tuple(transcript.turns)
    said = tuple(Message(turn.text) for turn in turns if turn.role == "agent")
    has_cards = any("attachments" in each for each in (fields, *objects(words)))
    is_worded_apart = held is None or has_cards or (held is not words and isinstance(words, str))
    messages = _messages(answer) if is_worded_apart else said
    if [each.readable for each in messages] != [each.text for each in said]:
        turns = tuple(turn for turn in turns if turn.role != "agent")
    called = tuple(dict.fromkeys(turn.tool or "" for turn in turns if turn.role == "tool_call"))
    # In a reply of OpenAI's own, `tools` are those on offer.
    listed = None if fields.get("object") == "response" else _tools(fields.get("tools"))
    shows_calls = bool(called) or isinstance(held, list) or "tool_calls" in fields
    return Reply(
        messages=messages,
        sources=_sources(first(fields, *_SOURCE_KEYS)),
        topic=None if fields.get("topic") is None else _name(fields["topic"], "topic"),
        tools=tuple(dict.fromkeys((*(listed or ()), *called))) if shows_calls else listed,
        turns=turns if any(not turn.is_spoken for turn in turns) else (),
        left_out=tuple(transcript.left_out.elements()),
    )


def _latest_turns(held: Any, fields: Mapping[str, Any]) -> Transcript:
    """Many frameworks return the whole conversation; the reply follows the user's last line."""
    transcript = Transcript() if held is None else read_messages(held)
    transcript.left_out -= _left_out_before_the_reply(messages_in(held) or [])
    after = Exchange.last(tuple(transcript.turns)).after
    transcript.turns = [turn for turn in after if turn.role != "system"]
    if all(turn.is_spoken for turn in transcript.turns):
        said, transcript.turns = transcript.turns, []
        read_listed(first(fields, *CALL_LISTS), transcript)
        transcript.turns += said
    return transcript


def _left_out_before_the_reply(messages: list[Object]) -> LeftOut:
    for at in reversed(range(len(messages))):
        one = messages[at]
        is_users = first(one, "role", "type") in ("user", "human")
        if is_users and any(turn.role == "user" for turn in read_messages([one]).turns):
            return read_messages(messages[: at + 1]).left_out
    return LeftOut()


def _plain(value: Any, depth: int = 0) -> Any:
    """The SDKs' messages are pydantic models."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_none=True)
    if depth < _DEEPEST_MESSAGE and isinstance(value, Mapping):
        return {key: _plain(item, depth + 1) for key, item in value.items()}
    if depth < _DEEPEST_MESSAGE and isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    return value


def message(text: str, attachments: list[dict[str, Any]]) -> Message:
    return Message(text, tuple(attachments), flatten(attachments))


def _messages(value: Any) -> tuple[Message, ...]:
    if value is None:
        return ()
    if isinstance(value, str):
        return (Message(value),)
    if isinstance(value, list | tuple):
        return tuple(each for item in _latest_turn(value) for each in _messages(item))
    if not isinstance(value, Mapping):
        raise AgentError(f"The agent's reply is {type(value).__name__}, not text. Return text.")
    if not any(key in value for key in (*TEXT_KEYS, "attachments")):
        keys = ", ".join(map(str, list(value)[:12])) or "none"
        raise AgentError(
            f"The agent's answer has no `text`; its keys are: {keys}. Return the reply under "
            "`text` or, for an HTTP agent, set `reply` to its path in evenhand.toml."
        )
    messages = _messages(first(value, *TEXT_KEYS))
    if attachments := [_attachment(item) for item in _as_list(value.get("attachments"))]:
        last = messages[-1] if messages else Message()
        return (*messages[:-1], message(last.text, [*last.attachments, *attachments]))
    return messages


def _latest_turn(items: list[Any] | tuple[Any, ...]) -> list[Any]:
    turn: list[Any] = []
    for item in items:
        role = item.get("role") if isinstance(item, Mapping) else None
        if role == "user":
            turn.clear()
        elif role not in ("system", "developer", "tool"):
            turn.append(item)
    return turn


def _attachment(value: Any) -> dict[str, Any]:
    try:
        attachment = json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError):
        attachment = None
    if not isinstance(attachment, dict):
        raise AgentError("The agent returned an attachment that is not a JSON object.")
    if attachment.get("type") == "AdaptiveCard":
        return {"contentType": f"{CARD}adaptive", "content": attachment}
    return attachment


def _sources(value: Any) -> tuple[Source, ...]:
    return tuple(_source(item) for item in _as_list(value) if item)


def _source(item: Any) -> Source:
    if not isinstance(item, Mapping):
        return Source(text=str(item))
    source = Source(
        text=str(first(item, "text", "content", "page_content", "snippet", "abstract") or ""),
        title=str(first(item, "title", "name") or ""),
        url=str(item.get("url") or ""),
    )
    # A passage under a key that we do not know must still reach the judge.
    if not source.text and item.keys() - {"title", "name", "url"}:
        return Source(text=json.dumps(dict(item), ensure_ascii=False, default=str))
    return source


def _tools(value: Any) -> tuple[str, ...] | None:
    return None if value is None else tuple(_name(tool, "tool") for tool in _as_list(value))


def _name(value: Any, what: str) -> str:
    if isinstance(value, Mapping):
        return _name(first(value, "name", "function", "tool"), what)
    if not isinstance(value, str):
        raise AgentError(f"The agent returned a {what} that has no name. Give each as text.")
    return value


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | set) else [value]
