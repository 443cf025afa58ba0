"""Krippendorff's alpha, as in his "Computing Krippendorff's Alpha-Reliability" (2011)."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Level = Literal["nominal", "ordinal", "interval"]
LEVELS: tuple[Level, ...] = ("nominal", "ordinal", "interval")


def coincidences(tallies: ArrayLike) -> NDArray[np.float64]:
    """A matrix for each item, from how often it got each grade. It needs two grades or more.

    The matrices of several items add up, which is what makes resampling cheap.
    """
    counts = np.asarray(tallies, dtype=np.float64)
    others = counts[..., None, :] - np.eye(counts.shape[-1])
    return np.asarray(counts[..., None] * others / (counts.sum(axis=-1) - 1)[..., None, None])


def krippendorff_alpha(matrices: ArrayLike, level: Level) -> NDArray[np.float64]:
    """Alpha of each coincidence matrix in an array of shape (..., grades, grades).

    NaN where the grades do not vary.
    """
    observed = np.asarray(matrices, dtype=np.float64)
    totals = observed.sum(axis=-1)
    distances = _distances(totals, level)
    disagreement = (observed * distances).sum(axis=(-2, -1)) * (totals.sum(axis=-1) - 1)
    by_chance = (totals[..., :, None] * totals[..., None, :] * distances).sum(axis=(-2, -1))
    with np.errstate(invalid="ignore"):
        return np.asarray(1 - disagreement / by_chance)


def _distances(totals: NDArray[np.float64], level: Level) -> NDArray[np.float64]:
    size = totals.shape[-1]
    if level == "nominal":
        return 1 - np.eye(size)
    # The ordinal distance between two grades is that between their mid-ranks.
    places = totals.cumsum(axis=-1) - totals / 2 if level == "ordinal" else np.arange(float(size))
    return np.asarray((places[..., :, None] - places[..., None, :]) ** 2)
