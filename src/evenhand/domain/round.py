"""Rounds in which several raters grade the same responses alone, and how those are chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from random import Random

from evenhand.domain.scale import ONE_TO_FIVE, Scale


class Kind(StrEnum):
    CALIBRATION = "calibration"
    CHECK = "check"
    NEWCOMER = "newcomer"
    """One or more raters against the reference set."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Round:
    id: int
    kind: Kind
    raters: tuple[str, ...]
    run_id: int | None
    """None for a newcomer's round, and for one made from a file."""
    repeat_of: int | None
    """The round whose responses this one grades again."""
    opened_at: datetime
    closed_at: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class RoundItem:
    position: int
    response_key: str
    criterion: str
    rubric_version_id: int
    intended: int | None = None
    """The grade that the response was chosen to stand for. For a newcomer, the agreed one."""
    discussed: bool = False
    """Whether the team had already compared grades on the response. Settled on closing."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RoundGrade:
    """Kept apart from all other ratings until its round closes."""

    position: int
    rater: str
    grade: int
    reason: str | None
    blind: bool
    id: int = 0
    created_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Candidate:
    """A response, with what is known of its grade on one criterion."""

    key: str
    grade: int | None
    contested: bool
    """People differ on it, among themselves or from the judge."""


def span_the_scale(
    candidates: Sequence[Candidate], size: int, random: Random, scale: Scale = ONE_TO_FIVE
) -> list[str]:
    """A clear best, worst and middling response, then borderline ones of differing grades."""
    anchors = list(dict.fromkeys([scale.highest, scale.lowest, scale.lowest + scale.span // 2]))
    between = set(scale.grades) - set(anchors)
    left = random.sample(list(candidates), len(candidates))
    chosen: list[Candidate] = []

    def distance(one: Candidate, anchor: int) -> tuple[int, bool]:
        return (scale.span + 1 if one.grade is None else abs(one.grade - anchor)), one.contested

    def plainness(one: Candidate) -> tuple[bool, int]:
        alike = sum(
            (other.grade, other.contested) == (one.grade, one.contested) for other in chosen
        )
        return one.grade is None, alike * 2 - 3 * one.contested - (one.grade in between)

    while left and len(chosen) < size:
        anchor = anchors.pop(0) if anchors else None
        ranks = [plainness(one) if anchor is None else distance(one, anchor) for one in left]
        chosen.append(left.pop(ranks.index(min(ranks))))
    # The order of choosing would give the intended grades away.
    return [one.key for one in random.sample(chosen, len(chosen))]
