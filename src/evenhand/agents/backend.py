"""What a back end provides. `guarded.py` adds all that they share, and makes an Agent of it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from math import inf
from typing import Any

from evenhand.calls.secrets import Secrets, read_secret
from evenhand.domain.errors import EvenhandError
from evenhand.domain.response import Message, Reply, Turn
from evenhand.formats.conversations.openai_chat import as_messages


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    """The user's side of one turn."""

    conversation_id: str
    utterance: str = ""
    payload: Any = None
    """A card's answer, sent instead of an utterance."""
    history: tuple[Turn, ...] = ()
    variables: dict[str, Any] = field(default_factory=dict)
    context: str | None = None
    wait_seconds: float = 0.0
    is_generative: bool = False
    """The case expects a generated answer, which may be slow to come."""
    timeout: float = inf

    def values(self) -> dict[str, Any]:
        """What a function's parameters and a request's placeholders can ask for."""
        history = as_messages(self.history)
        return {
            "utterance": self.utterance,
            "history": history,
            "messages": [*history, {"role": "user", "content": self.utterance}],
            "conversation_id": self.conversation_id,
            "variables": dict(self.variables),
            "context": self.context,
            "payload": self.payload,
        }


class Line(ABC):
    """One conversation. A method that raises Transient may be called again."""

    async def greet(self, prompt: Prompt) -> Reply:
        """Send the start event. With none, a blank greeting keeps messages' positions."""
        return Reply(messages=(Message(),))

    @abstractmethod
    async def send(self, prompt: Prompt) -> Reply: ...

    def hang_up(self) -> None:
        return


class Backend(ABC):
    remembers = False
    """The agent keeps the conversation itself, so a case's history must be replayed to it."""
    is_copilot = False
    """Its replies may be Copilot Studio's error codes."""
    starts_with_event = False
    settling_seconds = 0.0
    """How long after the time-out a turn may still end. Until then, it keeps the time itself."""

    def __init__(self) -> None:
        self.secrets = Secrets()

    @abstractmethod
    def line(self) -> Line: ...

    async def prepare(self) -> None:
        """Do what may be slow but is not the agent's doing, such as signing in."""
        return

    async def aclose(self) -> None:
        return


def required_secret(variable: str, holding: str) -> str:
    if (value := read_secret(variable)) is None:
        raise EvenhandError(f"{variable} is not set. Set it to {holding}.")
    return value
