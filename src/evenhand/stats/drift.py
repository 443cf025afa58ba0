"""Whether a rater's latest grades have moved against a standard by more than chance explains.

A grade's offset is its distance from the agreed grade or, without one, from the other raters'
mean. The latest offsets are compared with the rater's own earliest, so someone who has always been
lenient is not drifting. The test is the normal form of the two-sample permutation test.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

RECENT_ITEMS = 15
FEWEST_EARLIER_ITEMS = 10
MOST_EARLIER_ITEMS = 60
"""A longer baseline would take in the drift that it is there to show."""
FALSE_ALARM_RATE = 0.04
"""Under 5%, since a steady rater can also be blamed for a colleague's move."""

DriftVerdict = Literal["steady", "more_lenient", "stricter", "apart", "too_few_grades"]


class Graded(NamedTuple):
    """One of a rater's grades, with what it can be measured against."""

    grade: int
    agreed: int | None
    others: Mapping[str, int]

    def offset(self, without: Collection[str] = ()) -> float:
        if self.agreed is not None:
            return self.grade - self.agreed
        return self.grade - fmean([g for rater, g in self.others.items() if rater not in without])


@dataclass(frozen=True, slots=True, kw_only=True)
class Shift:
    verdict: DriftVerdict
    """`apart` is a move against a single colleague: the grades cannot show which one moved."""
    items: int
    earlier: float | None = None
    """The mean offset at first. Above 0 is lenient."""
    recent: float | None = None
    p_value: float | None = None

    @property
    def size(self) -> float:
        return abs((self.recent or 0) - (self.earlier or 0))

    @property
    def flagged(self) -> bool:
        return self.verdict not in ("steady", "too_few_grades")


def shifts(
    histories: Mapping[str, Sequence[Graded]], false_alarm_rate: float = FALSE_ALARM_RATE
) -> dict[str, Shift]:
    """Each rater's shift on one criterion, from their grades in the order given.

    One rater's move shows, smaller, in everyone else's offsets. So the largest mover is taken out
    of the standard, and the rest are tested again.
    """
    moved: dict[str, Shift] = {}
    while True:
        rest = {
            rater: _shift(history, moved, false_alarm_rate)
            for rater, history in histories.items()
            if rater not in moved
        }
        flagged = [rater for rater, shift in rest.items() if shift.flagged]
        if not flagged:
            return moved | rest
        mover = max(flagged, key=lambda rater: (rest[rater].size, rater))
        witnesses = _witnesses(histories[mover], moved)
        if witnesses is None or len(witnesses) > 1:
            moved[mover] = rest[mover]
        else:
            for rater in {mover, *witnesses}.intersection(flagged):
                moved[rater] = replace(rest[rater], verdict="apart")


def _measurable(history: Sequence[Graded], without: Collection[str]) -> list[Graded]:
    """The grades that still have an offset once those raters are left out."""
    gone = set(without)
    return [one for one in history if one.agreed is not None or not gone.issuperset(one.others)]


def _witnesses(history: Sequence[Graded], without: Collection[str]) -> set[str] | None:
    """The colleagues that the latest grades were measured against. None if mostly agreed grades."""
    recent = _measurable(history, without)[-RECENT_ITEMS:]
    unagreed = [one for one in recent if one.agreed is None]
    if len(unagreed) < RECENT_ITEMS / 2:
        return None
    return {rater for one in unagreed for rater in one.others if rater not in without}


def _shift(history: Sequence[Graded], without: Collection[str], false_alarm_rate: float) -> Shift:
    usable = _measurable(history, without)
    earlier = [one.offset(without) for one in usable[:-RECENT_ITEMS][:MOST_EARLIER_ITEMS]]
    recent = [one.offset(without) for one in usable[-RECENT_ITEMS:]]
    if len(earlier) < FEWEST_EARLIER_ITEMS:
        return Shift(verdict="too_few_grades", items=len(usable))
    change = fmean(recent) - fmean(earlier)
    variance = round(float(np.var(earlier + recent, ddof=1)), 12)
    error = math.sqrt(variance * (1 / len(earlier) + 1 / len(recent)))
    p_value = math.erfc(abs(change) / error / math.sqrt(2)) if error else 1.0
    direction: DriftVerdict = "more_lenient" if change > 0 else "stricter"
    return Shift(
        verdict=direction if p_value < false_alarm_rate else "steady",
        items=len(usable),
        earlier=fmean(earlier),
        recent=fmean(recent),
        p_value=p_value,
    )
