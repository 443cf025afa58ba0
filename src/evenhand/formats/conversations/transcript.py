"""The turns that a reader has found so far, and a count of what it left out."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from evenhand.domain.conversation import Role, Turn
from evenhand.formats.conversations.loose_json import Object, text_of

LeftOut = Counter[str]
"""How many there were of each thing, by its name in the plural."""

REASONING = "passages of reasoning"
_KINDS = {
    "image": "images",
    "screenshot": "images",
    "audio": "recordings",
    "video": "videos",
    "file": "files",
    "document": "files",
    "blob": "files",
    "uri": "files",
    "inline": "files",
    "thinking": REASONING,
    "reasoning": REASONING,
}


@dataclass(slots=True)
class Transcript:
    left_out: LeftOut = field(default_factory=Counter)
    turns: list[Turn] = field(default_factory=list)
    contexts: list[str] = field(default_factory=list)
    """The sources given for the last exchange."""
    unanswered: list[Turn] = field(default_factory=list)
    """The calls that have no result yet."""

    def say(self, role: Role, text: str) -> None:
        if text:
            self.turns.append(Turn(role, text))

    def call(self, tool: Any, arguments: Any, call_id: Any = None) -> None:
        turn = Turn("tool_call", text_of(arguments), _name(tool), _name(call_id))
        self.turns.append(turn)
        self.unanswered.append(turn)

    def result(
        self, content: Any, call_id: Any = None, tool: Any = None, *, failed: bool = False
    ) -> None:
        """Where it or its call has no id, it answers the oldest open call of its tool."""
        call_id, tool = _name(call_id), _name(tool)
        by_id = (call for call in self.unanswered if call_id and call.call_id == call_id)
        unnumbered = (call for call in self.unanswered if not (call_id and call.call_id))
        by_tool = (call for call in unnumbered if tool in (None, call.tool))
        if call := next(by_id, None) or next(by_tool, None):
            call_id, tool = call.call_id, call.tool
            self.unanswered.remove(call)
        self.turns.append(Turn("tool_result", self._returned(content), tool, call_id, failed))

    def omit(self, kind: str) -> None:
        """Count a part that is not text, by the type that its format gives it."""
        self.left_out[_plural(kind) or f"parts of the type {kind[:40]!r}"] += 1

    def _returned(self, content: Any) -> str:
        """A result is text, parts as a message has them, or any other JSON."""
        if not (isinstance(content, list) and content and all(map(_is_content, content))):
            return text_of(content)
        for part in content:
            if "text" not in part:
                self.omit(part["type"])
        return "\n\n".join(text_of(p.get("text", f"[{p['type']} left out]")) for p in content)


@dataclass(frozen=True, slots=True)
class Found:
    """One conversation of a file that holds many."""

    turns: tuple[Turn, ...]
    columns: Object


PartReader = Callable[[Object, Transcript], None]


def left_out_notes(left_out: LeftOut) -> list[str]:
    counts = ", ".join(f"{kind} ({count:,})" for kind, count in (+left_out).most_common())
    return [f"Left out, so no judge or rater sees them: {counts}."] if counts else []


def _plural(kind: str) -> str | None:
    return next((plural for word, plural in _KINDS.items() if word in kind.lower()), None)


def _is_content(part: Any) -> bool:
    if not isinstance(part, dict) or not isinstance(kind := part.get("type"), str):
        return False
    if kind in ("text", "input_text", "output_text"):
        return "text" in part
    # A tool's own records may have a `type` such as "file", and are no attachment.
    holders = ("source", "image_url", "data", "file_data", "file_id", "file_url")
    return _plural(kind) is not None and any(key in part for key in holders)


def _name(value: Any) -> str | None:
    return text_of(value) or None
