"""What a judge is asked, and what it answers."""

from dataclasses import dataclass, field
from typing import Any

from evenhand.domain.case import RecordedGrade
from evenhand.domain.conversation import Scope
from evenhand.domain.response import Response
from evenhand.domain.rubric import Rubric


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """One response to judge.

    With a rubric the answer is a grade. With instructions it is passed or failed. With neither,
    it is whether the response agrees with its expected response.
    """

    response: Response
    rubric: Rubric | None = None
    """As the judge reads it: without the examples that would give this response away."""
    whole_rubric: Rubric | None = None
    """As it is stored, which is what a correction belongs to."""
    instructions: str | None = None
    explain: bool = False
    """Ask for a rationale before the grade."""
    scored: bool = False
    """Ask for a score after the grade, too."""
    repeat: int = 0
    recorded_grades: tuple[RecordedGrade, ...] = ()

    @property
    def scope(self) -> Scope:
        return self.rubric.scope if self.rubric else Scope.RESPONSE


@dataclass(frozen=True, slots=True)
class Prompt:
    """The exact text that a model reads."""

    instructions: str
    """The part that all cases share. It comes first, so that prefix caches work."""
    case: str
    opening: int = field(default=0, metadata={"internal": True})
    """How many of its first characters the case may share with others: its system prompt."""

    @property
    def tokens(self) -> int:
        """Roughly. Bytes follow tokens better than characters do, outside the Latin alphabet."""
        return len((self.instructions + self.case).encode(errors="replace")) // 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Judgement:
    """A judge's answer. Exactly one of `grade`, `passed`, `error` and `skipped` is set."""

    grade: int | None = None
    passed: bool | None = None
    error: str | None = None
    skipped: str | None = None
    """Why the judge had nothing to say."""

    score: float | None = None
    """Finer than the grade, on the same scale. No correction changes it."""
    rationale: str | None = None
    checks: dict[str, float] | None = None
    """The probability that each check holds, from a judge that gives them."""
    prompt: Prompt | None = None
    reply: str | None = None
    model: str | None = None
    """The model version that the endpoint reported."""
    parameters: dict[str, Any] | None = None
    """The settings really sent."""
    input_tokens: int = 0
    cached_input_tokens: int = 0
    """Those of the input that the provider read from its own cache, at a lower price."""
    output_tokens: int = 0
    usd: float | None = None
    """What it cost, where that is known."""
    seconds: float = 0.0
