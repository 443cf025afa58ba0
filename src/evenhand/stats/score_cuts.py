"""The scores at which each grade starts, set so that grades are as common as people make them.

This is quantile matching, with one parameter for each line between two grades. A regression would
pull every grade towards the middle. Matching keeps people's spread, and so keeps kappa.
"""

import numpy as np
from numpy.typing import NDArray

from evenhand.domain.scale import Scale
from evenhand.stats.proof import Integers

_CAUTION = 2
"""A line moves half way when the squared gap in shares is this many times its sampling variance."""
_DIGITS = 3
_BEYOND = 0.01
"""Of the span: how far outside the scores met a grade that nobody gave begins."""


def fit_cuts(
    scores: NDArray[np.float64], judge: Integers, human: Integers, scale: Scale
) -> dict[int, float]:
    """By grade, the lowest score that earns it. A grade that no score can earn is left out."""
    shares = np.sort([_share_below(grade, judge, human) for grade in scale.grades[1:]])
    values, counts = np.unique(scores, return_counts=True)
    beyond = _BEYOND * scale.span
    middles = (counts.cumsum() - counts / 2) / len(scores)
    cuts = np.interp(shares, middles, values, left=values[0] - beyond, right=values[-1] + beyond)
    # Outside the scores that were met, grades go on a step at a time.
    under, over = shares < middles[0], shares > middles[-1]
    cuts[under] -= np.arange(under.sum())[::-1]
    cuts[over] += np.arange(over.sum())
    starts = np.maximum([scale.lowest, *cuts.round(_DIGITS)], scale.lowest).tolist()
    # Of grades that start together, only the highest can be earned.
    earned = dict(zip(starts, scale.grades, strict=True))
    return {grade: float(start) for start, grade in earned.items() if start <= scale.highest}


def _share_below(grade: int, judge: Integers, human: Integers) -> float:
    """People's share, drawn back towards the judge's own as far as the gap may be chance."""
    gaps = (human < grade).astype(np.float64) - (judge < grade)
    gap, noise = float(gaps.mean()), _CAUTION * float(gaps.var()) / len(gaps)
    return float(np.mean(judge < grade)) + (gap**3 / (gap**2 + noise) if gap else 0.0)
