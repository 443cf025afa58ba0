"""Noticing that people's grades seem to come from another scale than the one in use."""

from collections.abc import Collection
from typing import NamedTuple

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.domain.scale import HIGHEST, LOWEST, PASS_FAIL, Scale

MANY_GRADES = 30
"""If one grade in ten were the highest, this many would all miss it one time in 24."""


class Doubt(NamedTuple):
    cause: str
    likely: Scale


def scale_doubt(grades: Collection[int], scale: Scale) -> Doubt | None:
    """Takes grades that are all on the scale."""
    given, count = set(grades), f"{len(grades):,} human grades"
    # Only 0 and 1 is so unlikely on a wider scale that it is doubted wherever there is a verdict.
    if len(grades) < (FEWEST_CASES if given == {0, 1} else MANY_GRADES) or scale.span == 1:
        return None
    if given == {scale.lowest, scale.highest} or given == {0, 1}:
        low, high = sorted(given)
        return Doubt(f"All {count} are {low} or {high}, so the scale may be pass/fail.", PASS_FAIL)
    # On a wide scale people often keep the very top for perfection.
    unreached = 1 + scale.span // 5
    if scale.lowest < max(given) <= scale.highest - unreached:
        likely = Scale(scale.lowest, max(given))
        cause = f"None of {count} is above {max(given)}, so the scale may be {likely}, not {scale}."
        return Doubt(cause, likely)
    return None


def likely_scale(grades: Collection[int]) -> Scale:
    """The first of the usual scales that holds them all."""
    low, high = min(grades), max(grades)
    usual = (PASS_FAIL, Scale(1, 4), Scale(1, 5), Scale(0, 5), Scale(1, 7), Scale(1, HIGHEST))
    return next((one for one in usual if low in one and high in one), Scale(LOWEST, HIGHEST))
