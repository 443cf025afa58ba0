"""What a rater is shown, and the rules for saving what they say."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.domain.errors import EvenhandError
from evenhand.domain.response import Response
from evenhand.domain.rubric import Rubric

LONGEST_NAME = 200
LONGEST_REASON = 20_000
NOT_BLIND = (
    "Saved, as not blind. If you had given a blind grade, agreement and spot checks keep that one."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class OwnGrade:
    """The rater's own latest grade of an item."""

    id: int
    """What the next save passes as `last_seen`."""
    grade: int
    reason: str | None
    blind: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class GradingItem:
    """One response on one criterion. It holds nothing from the judge or from other raters."""

    position: int
    """Its place in the run or the round."""
    response_key: str
    response: Response
    rubric: Rubric
    rubric_version_id: int
    rubric_label: str
    own: OwnGrade | None = None
    mark: Literal["good", "bad"] | None = None
    """A mark may be a colleague's, so it shows only once the rater has graded."""

    @property
    def criterion(self) -> str:
        return self.rubric.criterion_key


@dataclass(frozen=True, slots=True, kw_only=True)
class Progress:
    graded: int
    total: int


class StaleGrade(EvenhandError):
    """The rater has saved another grade since they opened the item, say in a second tab."""

    def __init__(self, item: GradingItem, current: OwnGrade) -> None:
        self.item, self.current = item, current
        self.given = item.rubric.scale.show(current.grade)
        super().__init__(
            f"You gave this response a {self.given} somewhere else after opening it here, so "
            "this grade was not saved. Open the response again to change it."
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Entered:
    """What a rater says of the item at a position."""

    position: int
    grade: int
    reason: str | None = None
    last_seen: int | None = None
    """The id of their own grade as they last saw it, or None if they saw none."""


def rater_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise EvenhandError(f"A rater needs a name of 1 to {LONGEST_NAME} characters.")
    return name


def checked_reason(typed: str | None) -> str | None:
    reason = (typed or "").replace("\r\n", "\n").strip()
    if len(reason) > LONGEST_REASON:
        raise EvenhandError(f"A reason may have up to {LONGEST_REASON:,} characters. Shorten it.")
    return reason or None


def each(given: str | Sequence[str]) -> Sequence[str]:
    """Names or ids. One alone must not be taken for a sequence of its letters."""
    return [given] if isinstance(given, str) else given
