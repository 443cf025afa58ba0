"""Where raters part: which pairs differ, who is lenient, and which grades get confused."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from evenhand.stats.grade_table import GradeTable

MOST_RATERS_PAIRED = 50
"""Pairs grow with the square of the raters, so only the busiest are paired."""
_FEW_SHARED_ITEMS = 5
_UNGRADED = -1


@dataclass(frozen=True, slots=True, kw_only=True)
class RaterPair:
    raters: tuple[str, str]
    items: int
    mean_gap: float
    divergent: float
    """The share of their items on which they are two or more grades apart, or pass and fail."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Leniency:
    rater: str
    items: int
    offset: float
    """The rater's grade minus the others' mean, on average. Above 0 is lenient."""
    interval: tuple[float, float] | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Confusion:
    grades: tuple[int, int]
    items: int
    """How many items got both grades."""


def rater_pairs(table: GradeTable, names: Sequence[str]) -> tuple[RaterPair, ...]:
    """Pairs who share items, the furthest apart first. Those who share only a few come last."""
    load = np.bincount(table.rater[table.sizes[table.item] > 1], minlength=len(names))
    busiest = sorted(range(len(names)), key=lambda r: (-load[r], names[r]))[:MOST_RATERS_PAIRED]
    busiest.sort(key=names.__getitem__)
    grades = np.full((len(table.sizes), len(busiest)), _UNGRADED, np.int8)
    for column, rater in enumerate(busiest):
        own = table.rater == rater
        grades[table.item[own], column] = table.grade[own]
    pairs = []
    for column, rater in enumerate(busiest):
        rows = grades[grades[:, column] != _UNGRADED, column:]
        graded = rows != _UNGRADED
        gaps = np.abs(rows - rows[:, :1]) * graded
        shared, total = graded.sum(axis=0), gaps.sum(axis=0)
        divergent = (gaps >= table.scale.divergent_range).sum(axis=0)
        pairs += [
            RaterPair(
                raters=(names[rater], names[busiest[column + other]]),
                items=int(shared[other]),
                mean_gap=float(total[other] / shared[other]),
                divergent=float(divergent[other] / shared[other]),
            )
            for other in np.flatnonzero(shared)[1:]
        ]
    return tuple(sorted(pairs, key=lambda p: (p.items < _FEW_SHARED_ITEMS, -p.mean_gap, p.raters)))


def leniencies(table: GradeTable, names: Sequence[str]) -> tuple[Leniency, ...]:
    """Each rater against the others on the same items, with a t interval. Most lenient first."""
    shared = table.sizes[table.item] > 1
    item, rater, grade = table.item[shared], table.rater[shared], table.grade[shared]
    offsets = grade - ((table.tallies @ table.scale.grades)[item] - grade) / (table.sizes[item] - 1)
    counts = np.bincount(rater)
    with np.errstate(invalid="ignore", divide="ignore"):
        means = np.bincount(rater, offsets) / counts
        variances = np.bincount(rater, (offsets - means[rater]) ** 2) / (counts - 1)
        margins = stdtrit(counts - 1, 0.975) * np.sqrt(variances / counts)
    found = [
        Leniency(
            rater=name,
            items=count,
            offset=mean,
            interval=(mean - margin, mean + margin) if count > 1 else None,
        )
        for name, count, mean, margin in zip(
            names, counts.tolist(), means.tolist(), margins.tolist(), strict=False
        )
        if count
    ]
    return tuple(sorted(found, key=lambda one: (-round(one.offset, 9), one.rater)))


def confusions(table: GradeTable) -> tuple[Confusion, ...]:
    """Neighbouring grades that were given to one item, the commonest first."""
    if table.scale.span == 1:
        return ()
    given = table.tallies > 0
    both = (given[:, :-1] & given[:, 1:]).sum(axis=0).tolist()
    found = [
        Confusion(grades=(low, low + 1), items=items)
        for low, items in zip(table.scale.grades, both, strict=False)
        if items
    ]
    return tuple(sorted(found, key=lambda confusion: -confusion.items))
