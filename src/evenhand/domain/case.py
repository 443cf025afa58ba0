"""Test cases and sets of them."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from evenhand.domain.conversation import Exchange, Turn, spoken
from evenhand.domain.errors import Problem
from evenhand.domain.rating import FileRating
from evenhand.domain.reading import Reading
from evenhand.domain.response import Message, Reply
from evenhand.domain.written_grade import GivenGrade


class CaseType(StrEnum):
    GENERATIVE_ANSWER = "generative_answer"
    RESPONSE_MATCH = "response_match"
    ATTACHMENTS = "attachments"
    TOPIC_MATCH = "topic_match"
    MULTI_TURN = "multi_turn"
    PLAN_VALIDATION = "plan_validation"


class Operator(StrEnum):
    EQUALS = "equals"
    DOES_NOT_EQUAL = "does_not_equal"
    CONTAINS = "contains"
    DOES_NOT_CONTAIN = "does_not_contain"
    BEGINS_WITH = "begins_with"
    DOES_NOT_BEGIN_WITH = "does_not_begin_with"
    ENDS_WITH = "ends_with"
    DOES_NOT_END_WITH = "does_not_end_with"
    CONTAINS_DATA = "contains_data"


class Operation(StrEnum):
    """How an attachments case is checked."""

    COMPARISON_OPERATOR = "comparison_operator"
    AI_VALIDATION = "ai_validation"
    INVOKE_ACTIONS = "invoke_actions"


class ExpectedOutcome(StrEnum):
    ANSWERED = "answered"
    NOT_ANSWERED = "not_answered"
    MODERATED = "moderated"
    NO_SEARCH_RESULTS = "no_search_results"


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordedGrade:
    """A grade that another tool's judge gave."""

    grade: GivenGrade
    score: float | None = None
    rationale: str | None = None
    criterion: str | None = None
    judge: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """An utterance, the behaviour expected, and a way to check it."""

    id: str
    utterance: str = ""
    response: str | None = None
    expected_response: str | None = None
    context: str | None = None
    history: tuple[Turn, ...] = ()
    group: str | None = None
    tags: tuple[str, ...] = ()

    type: CaseType = CaseType.GENERATIVE_ANSWER
    rubric: str | None = None
    passing_grade: GivenGrade | None = None
    validation_instructions: str | None = None
    operator: Operator = Operator.EQUALS
    operation: Operation = Operation.COMPARISON_OPERATOR
    expected_outcome: ExpectedOutcome | None = None
    expected_topic: str | None = None
    expected_attachments: Any = None
    expected_tools: tuple[str, ...] = ()
    pass_threshold: int = 100
    message_position: int | None = None
    """The one message to check, from 0. None checks the whole turn."""

    start_event: bool | None = None
    """Whether to trigger the greeting first. None leaves it to the agent's settings."""
    variables: dict[str, Any] | None = None
    card_payload: Any = None
    wait_seconds: float | None = None

    steps: tuple["Case", ...] = ()
    """A multi-turn case's steps, in order."""
    critical: bool = False

    turns: tuple[Turn, ...] = ()
    """The conversation as it was written down, where the fields above leave any of it out."""

    recorded_grades: tuple[RecordedGrade, ...] = ()
    extra: dict[str, str] | None = None
    """Columns that evenhand does not use, kept for export."""

    @property
    def exchange(self) -> Exchange:
        """The conversation around the utterance. A field that differs from `turns` overrules it."""
        written = Exchange.last(self.turns)
        before = written.before if spoken(written.before) == self.history else self.history
        after = written.after
        if written.answer != (self.response or ""):
            answer = (Turn("agent", self.response),) if self.response else ()
            after = (*(turn for turn in after if turn.role != "agent"), *answer)
        return Exchange(before, self.utterance, after)

    @property
    def recorded_reply(self) -> Reply | None:
        """The answer that came with the case, as if an agent had given it."""
        if not self.turns:
            return None if self.response is None else Reply(messages=(Message(self.response),))
        turns = self.exchange.turns
        if all(turn.role in ("system", "user") for turn in turns):
            return None
        answered = Exchange.last_answered(turns)
        return Reply(messages=(Message(answered.answer),), turns=answered.after)


@dataclass(frozen=True, slots=True, kw_only=True)
class CaseSet:
    """The cases of one file, with what came along."""

    name: str
    cases: list[Case]
    has_ids: bool = True
    """False when the ids are only positions."""
    ratings: list[FileRating] = field(default_factory=list)
    """From the `human_grade` column."""
    places: dict[str, str] = field(default_factory=dict)
    """Where each case and step stands, by id, such as "row 7"."""
    problems: list[Problem] = field(default_factory=list)
    """Faults by row. A run reports them together with those that only it can find."""
    notices: list[str] = field(default_factory=list)
    reading: Reading | None = None
    drawn_from: int | None = None
    """Of a random sample: how many cases the file has."""
