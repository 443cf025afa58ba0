"""Reading what a function or an endpoint returned."""

import json
from collections.abc import Mapping
from typing import Any

from evenhand.agents.protocol import AgentError
from evenhand.domain.response import Message, Reply, Source
from evenhand.formats.conversations.cards import CARD, flatten

TEXT_KEYS = ("text", "response", "answer", "reply", "output", "content", "message", "messages")
_SOURCE_KEYS = ("sources", "context", "citations")


def read_answer(answer: Any) -> Reply:
    """Text, a list of messages, or a mapping with `text` and what else the agent can show."""
    if not isinstance(answer, Mapping):
        return Reply(messages=_messages(answer))
    return Reply(
        messages=_messages(answer),
        sources=_sources(_first(answer, _SOURCE_KEYS)),
        topic=None if answer.get("topic") is None else _name(answer["topic"], "topic"),
        tools=_tools(answer.get("tools")),
    )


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
    messages = _messages(_first(value, TEXT_KEYS))
    if attachments := [_attachment(item) for item in _as_list(value.get("attachments"))]:
        last = messages[-1] if messages else Message()
        return (*messages[:-1], message(last.text, [*last.attachments, *attachments]))
    return messages


def _latest_turn(items: list[Any] | tuple[Any, ...]) -> list[Any]:
    """Many frameworks return the whole conversation; the reply follows the user's last line."""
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
        text=str(_first(item, ("text", "content", "page_content", "snippet", "abstract")) or ""),
        title=str(_first(item, ("title", "name")) or ""),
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
        return _name(_first(value, ("name", "function", "tool")), what)
    if not isinstance(value, str):
        raise AgentError(f"The agent returned a {what} that has no name. Give each as text.")
    return value


def _first(mapping: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((mapping[key] for key in keys if mapping.get(key) is not None), None)


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | set) else [value]
