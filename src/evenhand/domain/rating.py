"""People's grades, and how several of them make one human grade."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from statistics import median_low

from evenhand.domain.criterion import scale_of
from evenhand.domain.written_grade import GivenGrade

UNNAMED_RATER = "human"
"""Stands for whoever filled in a `human_grade` column."""


class Occasion(StrEnum):
    IMPORT = "import"
    REVIEW = "review"
    ROUND = "round"
    SPOT_CHECK = "spot_check"
    AGREED = "agreed"


@dataclass(frozen=True, slots=True)
class FileRating:
    """A grade as a file holds it: by case id, not yet tied to a response."""

    case: str
    rater: str
    grade: GivenGrade
    criterion: str | None = None
    reason: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Rating:
    """One person's grade of one response on one criterion. Never overwritten."""

    response_key: str
    criterion: str
    rater: str
    grade: int
    reason: str | None = None
    blind: bool = True
    occasion: Occasion = Occasion.REVIEW
    occasion_id: int | None = None
    """The round or the spot-check sample."""
    rubric_version_id: int | None = None
    id: int | None = None
    created_at: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class HumanGrade:
    """Where people stand on one response and criterion."""

    grade: int
    reason: str | None
    ratings: tuple[Rating, ...]
    """Each rater's current grade."""
    agreed: bool
    disputed: bool

    @property
    def blind(self) -> bool:
        return all(rating.blind for rating in self.ratings)


def human_grade(history: Iterable[Rating]) -> HumanGrade:
    """The agreed grade, else the lower median of the raters' latest. Takes ratings oldest first."""
    current: dict[str, Rating] = {}
    agreed = None
    for rating in history:
        if rating.occasion is Occasion.AGREED:
            agreed = rating
        else:
            current[rating.rater] = rating
    ratings = tuple(current.values())
    if agreed:
        return HumanGrade(
            grade=agreed.grade, reason=agreed.reason, ratings=ratings, agreed=True, disputed=False
        )
    grades = [rating.grade for rating in ratings]
    grade = median_low(grades)
    return HumanGrade(
        grade=grade,
        reason=next((r.reason for r in ratings if r.grade == grade and r.reason), None),
        ratings=ratings,
        agreed=False,
        disputed=max(grades) - min(grades) >= scale_of(ratings[0].criterion).disputed_range,
    )
