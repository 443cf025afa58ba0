"""Noisy estimates, drawn towards what such things usually come to.

This is the posterior mean under a normal prior. Where the cases tell two estimates clearly apart,
or show them to be the same, the prior has no say.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def shrunk(
    found: ArrayLike, noise: ArrayLike, usual: ArrayLike, *, own_spread: float, shared_spread: float
) -> NDArray[np.float64]:
    """`noise` is the covariance of the errors. The spreads are of true values around `usual`."""
    expected = np.asarray(usual, dtype=np.float64)
    surprise = np.asarray(found) - expected
    spread = own_spread**2 * np.eye(len(expected)) + shared_spread**2
    return np.asarray(expected + spread @ np.linalg.solve(spread + np.asarray(noise), surprise))
