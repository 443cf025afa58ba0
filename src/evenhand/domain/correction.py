"""A monotone map from one judge's grades, or from its checks, to people's grades."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from evenhand.domain.scale import HIGHEST, LOWEST

_Grade = Annotated[int, Field(ge=LOWEST, le=HIGHEST)]
_Share = Annotated[float, Field(ge=0, le=1)]


def check_score(weights: Mapping[str, float], checks: Mapping[str, float] | None) -> float | None:
    """The weighted mean of the checks that a case has; None if it has none that count."""
    present = [(weights[name], p) for name, p in (checks or {}).items() if name in weights]
    total = sum(weight for weight, _ in present)
    return sum(weight * p for weight, p in present) / total if total else None


class CheckScale(BaseModel):
    """Grades read off a weighted mean of the probabilities that a judge gave its checks."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    weights: dict[str, _Share] = Field(min_length=1)
    from_score: dict[_Grade, _Share] = Field(min_length=1)
    """The lowest score that earns each grade. A grade left out is never given."""

    @model_validator(mode="after")
    def _keeps_order(self) -> Self:
        scores = [self.from_score[grade] for grade in sorted(self.from_score)]
        if scores != sorted(scores):
            raise ValueError("a higher grade cannot start from a lower score")
        return self

    def grade(self, checks: Mapping[str, float] | None) -> int | None:
        score = check_score(self.weights, checks)
        if score is None:
            return None
        earned = (grade for grade, lowest in self.from_score.items() if score >= lowest)
        return max(earned, default=min(self.from_score))


class Correction(BaseModel):
    """It belongs to one judge and one rubric text, and lapses when either changes."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    judge: str
    rubric_text: str
    """The `text_fingerprint` of the rubric that it was fitted to."""
    grades: dict[_Grade, _Grade]
    checks: CheckScale | None = None
    """Where a case has these checks, they decide instead of `grades`."""

    @model_validator(mode="after")
    def _keeps_order(self) -> Self:
        given = sorted(self.grades)
        if len(given) < 2 or given[-1] - given[0] >= len(given):
            raise ValueError("a correction must say what each grade of its scale becomes")
        corrected = [self.grades[grade] for grade in given]
        if not {*corrected, *(self.checks.from_score if self.checks else ())} <= set(given):
            raise ValueError("a correction cannot give a grade that is off its scale")
        if corrected != sorted(corrected):
            raise ValueError("a correction cannot put a lower grade above a higher one")
        return self

    def apply(self, grade: int, checks: Mapping[str, float] | None) -> int:
        from_checks = self.checks.grade(checks) if self.checks else None
        return self.grades[grade] if from_checks is None else from_checks
