"""What people would say of every response, from the judge's grades and a random human sample.

A line fitted on the sample predicts people's answer from the judge's grade. The estimate is the
mean prediction over all responses, plus the mean error in the sample: PPI++ (Angelopoulos, Duchi
and Zrnic 2023), or the survey statistician's regression estimator. A judge that knows nothing
gives a flat line, and so the sample's own mean.

The interval is Wilson's, on the number of plain human grades that would be as precise.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.stats.proportion import wilson
from evenhand.stats.sampling import RULE_OF_THREE

_DOUBTING_CHECKS = 2
"""Imagined checks on which the judge was no help, so that a lucky sample claims no certainty."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate:
    value: float
    interval: tuple[float, float]
    """95%."""
    unexplained: float
    """The share of the variance in people's answers that the judge's grade does not explain."""


def pass_rate(judge_grades: ArrayLike, sample: ArrayLike, passed: ArrayLike) -> Estimate:
    """`sample` holds positions in `judge_grades`, and `passed` people's verdict on each."""
    return _estimate(judge_grades, sample, np.asarray(passed, dtype=np.float64), step=1)


def mean_grade(
    judge_grades: ArrayLike, sample: ArrayLike, human_grades: ArrayLike, scale: Scale = ONE_TO_FIVE
) -> Estimate:
    """Like `pass_rate`, with people's grade of each sampled response."""
    shares = (np.asarray(human_grades, dtype=np.float64) - scale.lowest) / scale.span
    share = _estimate(judge_grades, sample, shares, step=1 / scale.span)
    value, low, high = (scale.lowest + scale.span * x for x in (share.value, *share.interval))
    return Estimate(value=value, interval=(low, high), unexplained=share.unexplained)


def checks_needed(
    margin: float, responses: int, *, rate: float = 0.5, unexplained: float = 1.0
) -> int:
    """The fewest checks that give a pass rate's interval a width of at most twice `margin`.

    The defaults are the worst case, for when nothing is known yet.
    """

    def suffice(checks: int) -> bool:
        low, high = _interval(rate, checks, responses, unexplained, step=1)
        return high - low <= 2 * margin

    return 1 + bisect_left(range(1, responses), True, key=suffice)


def _estimate(
    judge_grades: ArrayLike, sample: ArrayLike, answers: NDArray[np.float64], step: float
) -> Estimate:
    """Answers run from 0 to 1, and two of them differ by at least `step`."""
    grades = np.asarray(judge_grades, dtype=np.float64)
    positions = np.asarray(sample, dtype=np.intp)
    predicted = _predict(grades, grades[positions], answers)
    errors = answers - predicted[positions]

    # However the unchecked responses turn out, the truth lies between these two.
    least = float(answers.sum()) / len(grades)
    most = least + 1 - len(answers) / len(grades) if len(answers) < len(grades) else least
    value = min(max(float(predicted.mean() + errors.mean()), least), most)
    unexplained = _unexplained(answers, errors)
    low, high = _interval(value, len(answers), len(grades), unexplained, step)
    return Estimate(
        value=value, interval=(max(low, least), min(high, most)), unexplained=unexplained
    )


def _predict(
    grades: NDArray[np.float64], sampled: NDArray[np.float64], answers: NDArray[np.float64]
) -> NDArray[np.float64]:
    centred = sampled - sampled.mean()
    spread = float(centred @ centred)
    # A falling line is far more often an accident of the sample than a judge that is upside down.
    slope = max(float(centred @ answers) / spread, 0.0) if spread else 0.0
    return np.asarray(np.clip(answers.mean() + slope * (grades - sampled.mean()), 0, 1))


def _unexplained(answers: NDArray[np.float64], errors: NDArray[np.float64]) -> float:
    """The errors' variance, as a share of the most that answers with this mean could have."""
    checks, mean = len(answers), float(answers.mean())
    freedom = checks - 2
    if freedom < 1 or mean in (0, 1):
        return 1.0
    measured = min(float(errors.var()) * (checks - 1) / freedom / (mean * (1 - mean)), 1.0)
    return (freedom * measured + _DOUBTING_CHECKS) / (freedom + _DOUBTING_CHECKS)


def _interval(
    value: float, checks: int, responses: int, unexplained: float, step: float
) -> tuple[float, float]:
    unchecked = 1 - checks / responses
    if not unchecked:
        return value, value
    effective = checks / (unexplained * unchecked)
    low, high = wilson(value, effective)
    # What the sample never met may lie at either end of the scale.
    unseen = unchecked * RULE_OF_THREE / checks
    low = min(low, value - unseen * max(step, value))
    high = max(high, value + unseen * max(step, 1 - value))
    return max(low, 0.0), min(high, 1.0)
