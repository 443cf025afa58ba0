"""What became of a case in a run."""

from dataclasses import dataclass
from enum import StrEnum

from evenhand.domain.scale import ONE_TO_FIVE, Scale


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """The result of checking one reply."""

    outcome: Outcome
    grade: int | None = None
    raw_grade: int | None = None
    """The judge's own grade, before any correction."""
    score: float | None = None
    rationale: str | None = None
    """The judge's reasons, why a rule held or did not, or why the case was skipped."""
    error: str | None = None
    judgement_id: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class StepResult:
    """One step of a multi-turn case."""

    case: str
    utterance: str
    response: str | None
    critical: bool
    rubric: str | None
    finding: Finding
    scale: Scale = ONE_TO_FIVE

    @property
    def outcome_in_words(self) -> str:
        """With the grade, where that says more."""
        finding = self.finding
        if finding.grade is None or self.scale.pass_fail:
            return finding.outcome
        return f"{finding.outcome}, grade {finding.grade}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """One case, on one rubric, in one repeat."""

    case: str
    rubric: str | None
    outcome: Outcome | None
    """None until the case has been run."""
    response: str | None
    grade: int | None
    score: float | None = None
    """The judge's finer grade, where it gave one. No correction changes it."""
    rationale: str | None
    human_grade: int | None
    error: str | None

    position: int
    """Its place among the run's results, from 0."""
    repeat: int
    type: str
    utterance: str
    """Of a conversation that is graded whole, the user's first message."""
    group: str | None
    passing_grade: int | None
    raw_grade: int | None
    human_reason: str | None
    raters: int
    disputed: bool
    blind: bool | None
    """Whether every rater graded before seeing another grade; None with no human grade."""
    response_key: str | None
    """What the response's human grades are filed under."""
    judgement_id: str | None
    agent_seconds: float | None
    steps: tuple[StepResult, ...]
    scale: Scale | None = None
    """Its rubric's."""

    def shown(self, grade: int | None) -> str:
        """One of its grades, as people read it."""
        return "" if grade is None else (self.scale or ONE_TO_FIVE).show(grade)


@dataclass(frozen=True, slots=True)
class Counts:
    passed: int = 0
    failed: int = 0
    error: int = 0
    skipped: int = 0

    @property
    def checked(self) -> int:
        return self.passed + self.failed

    @property
    def total(self) -> int:
        return self.checked + self.error + self.skipped

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.checked if self.checked else None
