"""A conversation as people read it, on a page, in a terminal or in a workbook."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.domain.conversation import Role, Scope, Turn, calls_answered, graded_turns
from evenhand.domain.response import Response

_LINE = 72
_GIST = 400


@dataclass(frozen=True, slots=True)
class Entry:
    """A turn; for a tool call, with its result."""

    number: int
    """As the judge knows it."""
    turn: Turn
    graded: bool = False
    result: "Entry | None" = None

    @property
    def role(self) -> Role:
        return self.turn.role

    @property
    def numbers(self) -> str:
        return f"{self.number}, {self.result.number}" if self.result else str(self.number)

    @property
    def text(self) -> str:
        """With a tool's JSON laid out."""
        return laid_out(self.turn.text) if self.role.startswith("tool") else self.turn.text

    @property
    def gist(self) -> str:
        """The start of the text, on one line, without JSON's quotes or its arguments' names."""
        text = self.turn.text
        if self.role.startswith("tool") and (value := _parsed(text)) is not None:
            values = ", ".join(_bare(item) for _, item in _members(value))
            text = values if self.role == "tool_call" else _bare(value, outermost=True)
        return " ".join(text[:_GIST].split())


def is_conversation(response: Response, scope: Scope = Scope.RESPONSE) -> bool:
    """Whether there is more to show than one question and its answer."""
    return bool(response.turns or response.history) or scope is Scope.CONVERSATION


def transcript(turns: Sequence[Turn], scope: Scope) -> list[Entry]:
    graded, calls = graded_turns(turns, scope), calls_answered(turns)
    results = {call: Entry(number, turns[number - 1]) for number, call in calls.items()}
    return [
        Entry(number, turn, number in graded, results.get(number))
        for number, turn in enumerate(turns, 1)
        if number not in calls
    ]


def transcript_text(turns: Sequence[Turn], scope: Scope) -> str:
    """Every turn in full, for where nothing can be folded."""
    return "\n\n".join("\n".join(_lines(entry)) for entry in transcript(turns, scope))


def _lines(entry: Entry) -> Iterator[str]:
    for one in filter(None, (entry, entry.result)):
        speaker = one.turn.speaker + " (the answer to grade)" * one.graded
        text = one.turn.text.strip()
        if one.role.startswith("tool") and (value := _parsed(text)) is not None:
            text = _bare(value, outermost=True)
        yield f"[{one.number}] {speaker}: {text or '(empty)'}"


class _Number(str):
    """As it was written, so that 10.50 does not become 10.5."""


class _Pairs(list[tuple[str, Any]]):
    """An object's entries, with any key that it repeats."""


def _parsed(text: str) -> list[Any] | None:
    """An object or a list, if the text is one in JSON, and of a depth that is worth laying out."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        value: list[Any] = json.loads(
            text, object_pairs_hook=_Pairs, parse_float=_Number, parse_int=_Number
        )
    except (ValueError, RecursionError):
        return None
    return value if _is_shallow(value, 20) else None


def _is_shallow(value: Any, room: int) -> bool:
    if not isinstance(value, list):
        return True
    return room > 0 and all(_is_shallow(item, room - 1) for _, item in _members(value))


def _members(value: list[Any]) -> list[tuple[str | None, Any]]:
    return list(value) if isinstance(value, _Pairs) else [(None, item) for item in value]


def laid_out(text: str) -> str:
    """JSON indented, with what is short kept on one line. Other text stays as it is."""
    value = _parsed(text)
    return text if value is None else _indented(value, "")


def _indented(value: Any, indent: str) -> str:
    if not isinstance(value, list):
        return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)
    opening, closing = "{}" if isinstance(value, _Pairs) else "[]"
    items = [
        ("" if key is None else f"{_indented(key, '')}: ") + _indented(item, indent + "  ")
        for key, item in _members(value)
    ]
    line = ", ".join(items)
    if not items or (len(indent + line) <= _LINE and "\n" not in line):
        return opening + line + closing
    body = ",\n".join(f"{indent}  {item}" for item in items)
    return f"{opening}\n{body}\n{indent}{closing}"


def _bare(value: Any, *, outermost: bool = False) -> str:
    if not isinstance(value, list):
        return value if isinstance(value, str) and value else json.dumps(value)
    line = ", ".join(
        _bare(item) if key is None else f"{key}: {_bare(item)}" for key, item in _members(value)
    )
    if isinstance(value, _Pairs):
        return line if outermost and line else f"{{{line}}}"
    return f"[{line}]"
