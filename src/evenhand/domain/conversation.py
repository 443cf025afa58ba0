"""The turns of a conversation, and the exchange within it that a grade is about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Any, Literal, Self

Role = Literal["system", "user", "agent", "tool_call", "tool_result"]

_SPOKEN = ("user", "agent")


class Scope(StrEnum):
    """What a rubric grades."""

    RESPONSE = "response"
    """The agent's last answer."""
    CONVERSATION = "conversation"


@dataclass(frozen=True, slots=True)
class Turn:
    """One step of a conversation."""

    role: Role
    text: str
    """The words; for a tool call its arguments, and for a result what the tool returned."""
    tool: str | None = None
    call_id: str | None = None
    """Ties a result to its call."""
    failed: bool = False
    """The source marks this result as an error."""

    @property
    def is_spoken(self) -> bool:
        return self.role in _SPOKEN

    @property
    def speaker(self) -> str:
        if self.role == "tool_call":
            return f"Agent calls {self.tool or 'a tool'}"
        if self.role == "tool_result":
            return f"{'Error from' if self.failed else 'Result of'} {self.tool or 'a tool'}"
        return "System prompt" if self.role == "system" else self.role.capitalize()


def spoken(turns: Iterable[Turn]) -> tuple[Turn, ...]:
    return tuple(turn for turn in turns if turn.is_spoken)


def is_plain(turns: Sequence[Turn]) -> bool:
    """Whether a history, an utterance and a response say all that these turns do."""
    return all(turn.is_spoken for turn in turns) and (not turns or turns[-1].role == "agent")


@dataclass(frozen=True, slots=True)
class Exchange:
    """A conversation, cut at one of the user's messages."""

    before: tuple[Turn, ...]
    utterance: str
    after: tuple[Turn, ...]

    @classmethod
    def last(cls, turns: tuple[Turn, ...]) -> Self:
        """At the user's last message, answered or not."""
        return cls._at_last_user(turns, len(turns))

    @classmethod
    def last_answered(cls, turns: tuple[Turn, ...]) -> Self:
        """At the message that drew the agent's last answer."""
        return cls._at_last_user(turns, last_answer(turns) or len(turns))

    @classmethod
    def _at_last_user(cls, turns: tuple[Turn, ...], end: int) -> Self:
        for at in reversed(range(end)):
            if turns[at].role == "user":
                return cls(turns[:at], turns[at].text, turns[at + 1 :])
        return cls((), "", turns)

    @property
    def answer(self) -> str:
        return "\n\n".join(turn.text for turn in self.after if turn.role == "agent")

    @property
    def turns(self) -> tuple[Turn, ...]:
        asked = (Turn("user", self.utterance),) if self.utterance else ()
        return (*self.before, *asked, *self.after)


def last_answer(turns: Sequence[Turn]) -> int | None:
    """The number of the agent's last message, unless that is a greeting before the user's first.

    Turns are numbered from 1, for judges and people.
    """
    asked = next((n for n, turn in enumerate(turns, 1) if turn.role == "user"), 0)
    return next((n for n in range(len(turns), asked, -1) if turns[n - 1].role == "agent"), None)


def last_words(turns: tuple[Turn, ...]) -> tuple[str, str]:
    """The last answer's utterance, and that answer."""
    exchange = Exchange.last_answered(turns)
    return exchange.utterance, exchange.answer


def graded_turns(turns: Sequence[Turn], scope: Scope) -> list[int]:
    """The numbers of the messages that make up the last answer, if that alone is graded."""
    if scope == Scope.CONVERSATION:
        return []
    after = Exchange.last_answered(tuple(turns)).after
    numbered = enumerate(after, len(turns) - len(after) + 1)
    return [number for number, turn in numbered if turn.role == "agent"]


def with_answer(turns: tuple[Turn, ...], text: str) -> tuple[Turn, ...]:
    """The conversation with that text as its last answer, where the last message stood."""
    graded = graded_turns(turns, Scope.RESPONSE)
    if text == "\n\n".join(turns[number - 1].text for number in graded):
        return turns
    last = max(graded, default=len(turns))
    kept = (turn for number, turn in enumerate(turns[:last], 1) if number not in graded)
    return (*kept, Turn("agent", text), *turns[last:])


def calls_answered(turns: Sequence[Turn]) -> dict[int, int]:
    """The number of each result's call, by the result's own. Without ids, a tool's name tells."""
    waiting: dict[tuple[str, str | None], list[int]] = {}
    answered = {}
    for number, turn in enumerate(turns, 1):
        name = ("id", turn.call_id) if turn.call_id else ("tool", turn.tool)
        if turn.role == "user":
            # A call that was left unanswered must not take a later call's result.
            waiting = {name: calls for name, calls in waiting.items() if name[0] == "id"}
        elif turn.role == "tool_call":
            waiting[name] = [number] if turn.call_id else [*waiting.get(name, ()), number]
        elif turn.role == "tool_result" and waiting.get(name):
            answered[number] = waiting[name].pop(0)
    return answered


@lru_cache(maxsize=64)
def _held_once(turn: Turn) -> Turn:
    """The first of its equals, so that a set keeps one copy of a long system prompt in memory."""
    return turn


def case_fields(turns: Iterable[Turn]) -> dict[str, Any]:
    """The fields of a `Case` that holds this conversation. Those that it lacks are empty."""
    whole = tuple(_held_once(turn) if turn.role == "system" else turn for turn in turns)
    exchange = Exchange.last(whole)
    return {
        "history": spoken(exchange.before),
        "utterance": exchange.utterance,
        "response": exchange.answer or None,
        "turns": () if is_plain(whole) else whole,
    }
