"""An order-keeping map from one judge's scores or grades to people's grades."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from evenhand.domain.form import Form
from evenhand.domain.scale import HIGHEST, LOWEST

_Grade = Annotated[int, Field(ge=LOWEST, le=HIGHEST)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Score = Annotated[float, Field(ge=LOWEST, le=HIGHEST)]


def grade_earned(from_score: Mapping[int, float], score: float) -> int:
    return max((g for g, lowest in from_score.items() if score >= lowest), default=min(from_score))


def _require_rising(from_score: Mapping[int, float]) -> None:
    scores = [from_score[grade] for grade in sorted(from_score)]
    if scores != sorted(scores):
        raise ValueError("a higher grade cannot start from a lower score")


class CheckScale(BaseModel):
    """Grades read off a weighted mean of the probabilities that a judge gave its checks.

    Stored corrections hold these. New ones are fitted on the score.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    weights: dict[str, _Share] = Field(min_length=1)
    from_score: dict[_Grade, _Share] = Field(min_length=1)
    """The lowest score that earns each grade. A grade left out is never given."""

    @model_validator(mode="after")
    def _keeps_order(self) -> Self:
        _require_rising(self.from_score)
        return self

    def grade(self, checks: Mapping[str, float] | None) -> int | None:
        present = [(self.weights[n], p) for n, p in (checks or {}).items() if n in self.weights]
        if not (total := sum(weight for weight, _ in present)):
            return None
        return grade_earned(self.from_score, sum(weight * p for weight, p in present) / total)


class Correction(BaseModel):
    """It belongs to one judge and one rubric text, and lapses when either changes."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    judge: str
    rubric_text: str
    """The `text_fingerprint` of the rubric that it was fitted to."""
    grades: dict[_Grade, _Grade]
    checks: CheckScale | None = None
    """Where a case has these checks, they decide instead of `grades`."""
    from_score: Annotated[dict[_Grade, _Score], Field(min_length=1)] | None = None
    """The lowest score that earns each grade. Where the judge gave a score, this decides."""
    asked_for: Form = Form.REASONS
    """How the judge was asked for the answers that it was fitted to."""

    @model_validator(mode="after")
    def _keeps_order(self) -> Self:
        given = sorted(self.grades)
        if len(given) < 2 or given[-1] - given[0] >= len(given):
            raise ValueError("a correction must say what each grade of its scale becomes")
        corrected = [self.grades[grade] for grade in given]
        cut = {*(self.from_score or ()), *(self.checks.from_score if self.checks else ())}
        if not {*corrected, *cut} <= set(given):
            raise ValueError("a correction cannot give a grade that is off its scale")
        if corrected != sorted(corrected):
            raise ValueError("a correction cannot put a lower grade above a higher one")
        _require_rising(self.from_score or {})
        return self

    def apply(
        self, grade: int, checks: Mapping[str, float] | None, score: float | None = None
    ) -> int:
        if self.from_score and score is not None:
            return grade_earned(self.from_score, score)
        from_checks = self.checks.grade(checks) if self.checks else None
        return self.grades[grade] if from_checks is None else from_checks

    def score_to_earn(self, grade: int) -> float:
        """About the lowest of the judge's scores that becomes this grade, or a higher one."""
        starts = [(new, old - 0.5) for old, new in self.grades.items()]
        starts = list(self.from_score.items()) if self.from_score else starts
        return min((start for given, start in starts if given >= grade), default=float("inf"))
