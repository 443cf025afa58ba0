"""A run: one execution of a set."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from evenhand.domain.alignment import Targets
from evenhand.domain.case import Case
from evenhand.domain.form import Form
from evenhand.domain.reading import Reading
from evenhand.domain.rubric import Rubric
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.domain.written_grade import off_scale


class Mode(StrEnum):
    TESTING = "testing"
    REFINEMENT = "refinement"

    def default_passing_grade(self, rubric: Rubric | None) -> int:
        """In refinement mode, where it decides nothing, the top grade unless the rubric has one."""
        if rubric and (self is Mode.TESTING or rubric.passing_grade is not None):
            return rubric.passes_from
        scale = rubric.scale if rubric else ONE_TO_FIVE
        return scale.usual_passing_grade if self is Mode.TESTING else scale.highest


class Status(StrEnum):
    UNFINISHED = "unfinished"
    """Under way, or killed before its end."""
    FINISHED = "finished"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True, kw_only=True)
class Draw:
    """A run's cases as a random sample of a larger set."""

    cases: int
    of: int
    seed: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """What a process needs, beside its own environment, to carry out any part of a run."""

    mode: Mode
    judge: str
    agent: str | None = None
    passing_grade: int
    passing_grade_given: bool = False
    """Otherwise each rubric goes by its own, and `passing_grade` is the first rubric's."""
    targets: Targets | None = None
    """What its verdicts go by. Plans of stored format 0001 have none."""
    repeat: int = 1
    cache: bool = True
    has_ids: bool = True
    reading: Reading | None = None
    """Of its cases. Plans of stored format 0001 have none."""
    sample: Draw | None = None
    replay: bool = False
    """The answers are an earlier run's, and the agent is never asked."""
    rubrics: tuple[int, ...] = ()
    """The run's own rubric versions."""
    case_rubrics: dict[str, int] = field(default_factory=dict)
    """The version that each name in the cases' `rubric` column stood for."""
    reasons: bool = False
    """In testing mode, the user asked for the judge's reasons."""
    max_cost: float | None = None
    """The most that its judge may cost, in dollars. Resuming the run sets it anew."""
    forms: dict[str, Form] = field(default_factory=dict)
    """How the judge is asked about each rubric, by its fingerprint."""
    judge_settings: dict[str, Any] = field(default_factory=dict)
    agent_limits: dict[str, Any] = field(default_factory=dict)

    @property
    def chosen_passing_grade(self) -> int | None:
        """Plans of stored format 0001 do not say whether theirs was given."""
        unusual = self.targets is None and self.passing_grade != self.mode.default_passing_grade(
            None
        )
        return self.passing_grade if self.passing_grade_given or unusual else None

    def passing_grade_of(self, case: Case, rubric: Rubric | None) -> int:
        """One that was meant for another rubric's scale gives way to this rubric's own."""
        for grade in (case.passing_grade, self.chosen_passing_grade):
            if grade is not None and not (rubric and off_scale(grade, rubric.scale)):
                return int(grade)
        return self.mode.default_passing_grade(rubric)

    def gating_grade(self, rubric: Rubric, passing_grade: int | None) -> int:
        """Where `test` would gate a result that has this passing grade in this run.

        Unless told otherwise, a refinement run passes only the top grade, which decides nothing.
        """
        chosen = self.mode is Mode.TESTING or self.passing_grade_given
        if passing_grade is None or (passing_grade == rubric.scale.highest and not chosen):
            return rubric.passes_from
        return passing_grade


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    id: int
    name: str
    """Of the set."""
    plan: Plan
    judge_name: str
    """The judge's own name for itself, which corrections and validations are tied to."""
    status: Status
    created_at: datetime
    finished_at: datetime | None
    rerun_of: int | None
    stopped_by: str | None
    """The fault that ended it early."""

    @property
    def ended_early(self) -> bool:
        return self.status is Status.CANCELLED or self.stopped_by is not None
