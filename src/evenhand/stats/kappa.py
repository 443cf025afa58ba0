"""Kappa: Cohen's for two raters, plain (1960) and quadratic-weighted (1968), and Fleiss'.

A table counts the items by the first rater's grade (row) and the second's (column). It covers the
whole scale: a grade that nobody gave still keeps its neighbours apart.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def cohen_kappa(tables: ArrayLike) -> NDArray[np.float64]:
    """Kappa of each table in an array of shape (..., grades, grades). Every miss costs the same.

    NaN for an empty table, and where both raters gave one and the same grade throughout.
    """
    return _kappa(tables, costs=_gaps(tables) != 0)


def weighted_kappa(tables: ArrayLike) -> NDArray[np.float64]:
    """Like `cohen_kappa`, but a miss costs the square of its size."""
    return _kappa(tables, costs=_gaps(tables) ** 2)


def fleiss_kappa(matrices: ArrayLike) -> NDArray[np.float64]:
    """Fleiss' (1971) kappa of each coincidence matrix in an array of shape (..., grades, grades).

    For items that each have the same number of grades. NaN where the grades do not vary.
    """
    # The matrix has Fleiss' mean agreement on its diagonal and his pooled shares in both margins,
    # so Cohen's formula gives his kappa.
    return cohen_kappa(matrices)


def _gaps(tables: ArrayLike) -> NDArray[np.int64]:
    places = np.arange(np.shape(tables)[-1])
    return np.subtract.outer(places, places)


def _kappa(tables: ArrayLike, costs: ArrayLike) -> NDArray[np.float64]:
    counts = np.asarray(tables, dtype=np.float64)
    weights = np.asarray(costs, dtype=np.float64)
    first, second = counts.sum(axis=-1), counts.sum(axis=-2)
    observed = (counts * weights).sum(axis=(-2, -1)) * first.sum(axis=-1)
    by_chance = (first @ weights * second).sum(axis=-1)
    # No disagreement by chance means none observed either, so the only division by zero is 0/0.
    with np.errstate(invalid="ignore"):
        return np.asarray(1 - observed / by_chance)
