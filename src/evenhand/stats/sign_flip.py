"""The sign-flip test on paired differences (Fisher 1935).

Where two conditions differ only by noise, each group's gain is as likely to be a loss of the same
size. The test needs no other assumption, so it keeps its level on a dozen cases.

Whole-number gains have an exact p-value. Means over repeats do not, and an interval needs the test
at every shift, so `paired_difference` draws random subsets of the groups instead (Hartigan 1969).
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand.stats.grade_table import numbered

LEVEL = 0.05
POWER = 0.8
_LARGEST_EXACT_TOTAL = 5_000
_SUBSETS = 3999
_SEED = 0
_DECIMALS = 12
"""Thirds that cancel must count as no difference, not as 1e-17."""


def p_value(gains: ArrayLike) -> float:
    """One-sided: the chance of a total this high, were each gain's sign decided by a coin."""
    signed = np.asarray(gains, dtype=np.int64)
    sizes = np.abs(signed[signed != 0])
    total = int(sizes.sum())
    # Counting takes groups x total steps. Past this, the groups are many enough for the normal law.
    if len(sizes) * total > _LARGEST_EXACT_TOTAL**2:
        return float(NormalDist().cdf(-(signed.sum() - 1) / math.sqrt((sizes**2).sum())))
    chances = np.zeros(total + 1)
    chances[0] = 1
    for size in sizes:
        chances[size:] += chances[:-size].copy()
        chances /= 2
    return min(1.0, float(chances[signed[signed > 0].sum() :].sum()))


def growth_needed(gains: ArrayLike) -> float | None:
    """How many times as many groups would prove a gain of this size, four times in five.

    None when there is no gain to prove.
    """
    signed = np.asarray(gains, dtype=np.float64)
    if signed.sum() <= 0:
        return None
    z = signed.sum() / math.sqrt((signed**2).sum())
    return float(((NormalDist().inv_cdf(1 - LEVEL) + NormalDist().inv_cdf(POWER)) / z) ** 2)


@dataclass(frozen=True, slots=True, kw_only=True)
class PairedDifference:
    mean: float
    interval: tuple[float, float] | None
    """None when the groups are too few for any result to be clear: under six, at 95%."""
    p_value: float
    """Two-sided."""
    cases: int
    groups: int


def paired_difference(
    differences: ArrayLike, groups: Sequence[Hashable] | None = None
) -> PairedDifference:
    """Takes one difference a case, at least one. Without `groups`, each case stands alone."""
    values = np.asarray(differences, dtype=np.float64)
    group_of, labels = numbered(range(len(values)) if groups is None else groups)
    means = _subset_means(np.bincount(group_of, values), np.bincount(group_of))

    # An empty subset flips nothing, so it is as extreme as the data, in both directions.
    ties = 1 + _SUBSETS - len(means)
    beyond = ties + int(min((means <= 0).sum(), (means >= 0).sum()))
    rank = round(LEVEL / 2 * (_SUBSETS + 1)) - ties
    return PairedDifference(
        mean=round(float(values.mean()), _DECIMALS),
        interval=(float(means[rank]), float(means[-1 - rank])) if rank >= 0 else None,
        p_value=min(1.0, 2 * beyond / (_SUBSETS + 1)),
        cases=len(values),
        groups=len(labels),
    )


def _subset_means(sums: ArrayLike, sizes: ArrayLike) -> NDArray[np.float64]:
    """The sorted means of random subsets of the groups, leaving out the empty ones."""
    random = np.random.default_rng(_SEED)
    # Grades take few values, so many groups are alike, and one draw says how many of them join.
    kinds, counts = np.unique(
        np.column_stack([sums, sizes]).round(_DECIMALS + 2), axis=0, return_counts=True
    )
    total, cases = np.zeros(_SUBSETS), np.zeros(_SUBSETS)
    for (group_sum, group_size), count in zip(kinds, counts, strict=True):
        joined = random.binomial(count, 0.5, _SUBSETS)
        total += joined * group_sum
        cases += joined * group_size
    return np.sort((total[cases > 0] / cases[cases > 0]).round(_DECIMALS))
