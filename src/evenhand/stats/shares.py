"""Exact, adjacent and divergent: how far apart each item's grades lie."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from evenhand.domain.scale import Scale
from evenhand.stats.grade_table import GradeTable, Integers

TARGET = 0.8
"""The share of items that should be within one grade or, on pass/fail, the same."""
CLASSES = 3


@dataclass(frozen=True, kw_only=True)
class Shares:
    items: int
    """Those with two or more grades. Without any, the rest is None."""
    exact: float | None
    adjacent: float | None
    divergent: float | None
    within_one: float | None
    """This and `adjacent` are None on pass/fail, where any difference is divergent."""
    on_target: bool | None

    @property
    def agreeing(self) -> float | None:
        """The share that the target is about."""
        return self.exact if self.within_one is None else self.within_one


def aim_in_words(scales: Iterable[Scale]) -> str:
    narrow = {scale.span == 1 for scale in scales}
    if narrow == {True}:
        return "the same"
    return "within one of each other" + " (on pass/fail, the same)" * (True in narrow)


def class_counts(table: GradeTable) -> Integers:
    """How many items are exact, adjacent and divergent."""
    ranges = table.ranges[table.sizes > 1]
    classes = np.where(ranges >= table.scale.divergent_range, CLASSES - 1, ranges)
    return np.bincount(classes, minlength=CLASSES)


def shares(counts: Integers, target: float = TARGET, *, two_grades: bool = False) -> Shares:
    exact, adjacent, divergent = counts.tolist()
    items = exact + adjacent + divergent
    if not items:
        return Shares(
            items=0, exact=None, adjacent=None, divergent=None, within_one=None, on_target=None
        )
    within_one = (exact + adjacent) / items
    return Shares(
        items=items,
        exact=exact / items,
        adjacent=None if two_grades else adjacent / items,
        divergent=divergent / items,
        within_one=None if two_grades else within_one,
        on_target=within_one >= target,
    )
