"""Fleiss' kappa (1971), for items that each have the same number of grades."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand.stats.kappa import cohen_kappa


def fleiss_kappa(matrices: ArrayLike) -> NDArray[np.float64]:
    """Kappa of each coincidence matrix in an array of shape (..., grades, grades).

    NaN where the grades do not vary.
    """
    # The matrix has Fleiss' mean agreement on its diagonal and his pooled shares in both margins,
    # so Cohen's formula gives his kappa.
    return cohen_kappa(matrices)
