"""What an agent answered, and the thing that people and judges grade."""

from dataclasses import dataclass
from typing import Any

from evenhand.domain.conversation import Exchange, with_answer
from evenhand.domain.conversation import Turn as Turn
from evenhand.domain.fingerprint import fingerprint


@dataclass(frozen=True, slots=True, kw_only=True)
class Response:
    """An answer with everything that a grader sees beside it."""

    case: str
    text: str
    utterance: str = ""
    context: str | None = None
    expected_response: str | None = None
    history: tuple[Turn, ...] = ()
    """What the user and the agent said before the utterance."""
    group: str | None = None
    turns: tuple[Turn, ...] = ()
    """The whole conversation, where the fields above leave any of it out."""

    @property
    def conversation(self) -> tuple[Turn, ...]:
        """Every turn, in order."""
        if self.turns:
            return with_answer(self.turns, self.text)
        return Exchange(self.history, self.utterance, (Turn("agent", self.text),)).turns

    @property
    def fingerprint(self) -> str:
        """Of the words alone. Line ends, which saving a file changes, do not count."""
        texts = (self.utterance, self.context, self.expected_response, self.text)
        history = [(turn.role, _as_saved(turn.text)) for turn in self.history]
        return fingerprint(history, *map(_as_saved, texts))

    @property
    def whole_fingerprint(self) -> str:
        """Of the words and every other turn. Call ids, which are drawn at random, do not count."""
        if not self.turns:
            return self.fingerprint
        turns = [(turn.role, _as_saved(turn.text), turn.tool, turn.failed) for turn in self.turns]
        return fingerprint(self.fingerprint, turns)

    @property
    def key(self) -> str:
        """What human grades are filed under, where cases have ids of their own."""
        return fingerprint(self.case, self.fingerprint)

    def anonymous_key(self, occurrence: int = 0) -> str:
        """The same where ids are only positions. Identical rows are told apart by their order."""
        return fingerprint(None, self.fingerprint, occurrence)

    def key_beside(self, key: str) -> str:
        """Its key where that one is taken by the same words with other turns between them."""
        return fingerprint(key, self.whole_fingerprint)


def _as_saved(text: str | None) -> str:
    return (text or "").replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True, slots=True)
class Message:
    """One message of an agent's turn."""

    text: str = ""
    """As it was sent, untrimmed."""
    attachments: tuple[dict[str, Any], ...] = ()
    """Cards and files, raw."""
    card_text: str = ""
    """The attachments, flattened to what a person would read."""
    name: str = ""
    """What the platform calls a message of its own, such as a request for consent."""

    @property
    def readable(self) -> str:
        return "\n\n".join(part for part in (self.text, self.card_text) if part)


@dataclass(frozen=True, slots=True)
class Source:
    """Something that an agent cited or retrieved."""

    text: str = ""
    title: str = ""
    url: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    """An agent's whole turn."""

    messages: tuple[Message, ...]
    greeting: tuple[Message, ...] = ()
    """What the start event drew. It counts towards a message's position, and is not graded."""
    sources: tuple[Source, ...] = ()
    topic: str | None = None
    tools: tuple[str, ...] | None = None
    """None when the agent cannot show its plan; empty when it showed one with no tools."""
    seconds: float | None = None
    turns: tuple[Turn, ...] = ()
    """What it did, in order: tool calls and results, and its words if it spoke between them."""
    left_out: tuple[str, ...] = ()
    """The kind of each part that could not be kept, such as "images". Counted, and not stored."""

    @property
    def conversation(self) -> tuple[Turn, ...]:
        """Its turns, with its words."""
        if any(turn.role == "agent" for turn in self.turns):
            return self.turns
        return (*self.turns, Turn("agent", self.text))

    @property
    def text(self) -> str:
        return "\n\n".join(message.readable for message in self.messages if message.readable)

    @property
    def context(self) -> str | None:
        """The sources, as a judge reads them."""
        passages = ("\n".join(filter(None, (s.title, s.url, s.text))) for s in self.sources)
        return "\n\n".join(passages) or None
