"""The best order-keeping map from a judge's grades to people's.

Least error alone would favour giving everything the commonest grade. The best map is therefore the
one with the highest kappa minus mean gap.
"""

from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from evenhand.domain.scale import Scale
from evenhand.stats.kappa import weighted_kappa
from evenhand.stats.proof import KAPPA_SLACK, Integers

_MOST_GRADES_TRIED_WHOLE = 6
"""Five grades have 126 maps and six have 462. Eleven have 352,716, and too few cases to choose."""
_MOST_IMAGINED_CASES = 25
"""The weight of the prior: one case for each cell of a table of grades, up to this."""
_GAP_OF_A_WHOLE_SPAN = 4
_TIE_BREAK = 1e-9


def best_map(judge: Integers, human: Integers, scale: Scale) -> dict[int, int]:
    """It leaves each grade as it is, if every other map loses kappa or leaves only one grade."""
    size = len(scale.grades)
    counts = np.zeros((size, size))
    np.add.at(counts, (judge - scale.lowest, human - scale.lowest), 1)
    maps, gives = _maps(size)
    seen, places = gives @ counts, np.arange(size)
    allowed = np.count_nonzero(seen.sum(axis=2), axis=1) > 1
    allowed &= weighted_kappa(seen) >= np.nan_to_num(weighted_kappa(counts)) - KAPPA_SLACK
    best = places
    if allowed.any():
        expected = seen + gives @ _prior(counts)
        gaps = np.abs(np.subtract.outer(places, places)) * _GAP_OF_A_WHOLE_SPAN / scale.span
        mean_gap = (expected * gaps).sum(axis=(1, 2)) / expected[0].sum()
        merit = weighted_kappa(expected) - mean_gap - _TIE_BREAK * np.abs(maps - places).sum(axis=1)
        best = maps[np.where(allowed, merit, -np.inf).argmax()]
    return dict(zip(scale.grades, (best + scale.lowest).tolist(), strict=True))


def _prior(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Imagined cases in which every grade errs as the judge does overall.

    A grade with few cases then follows the steady offset, and one with many follows its own.
    """
    places = np.arange(len(counts))
    offsets = np.subtract.outer(places, places).T
    landing = np.clip(np.add.outer(places, offsets.ravel()), 0, places[-1])
    spread = np.einsum("lcg,c->lg", np.eye(len(places))[landing], counts.ravel() / counts.sum())
    sizes = counts.sum(axis=1) + 0.5
    imagined = min(counts.size, _MOST_IMAGINED_CASES)
    prior: NDArray[np.float64] = imagined * spread * (sizes / sizes.sum())[:, None]
    return prior


@cache
def _maps(size: int) -> tuple[Integers, NDArray[np.float64]]:
    """Each map of places on the scale, and as a matrix that turns one table into another."""
    if size <= _MOST_GRADES_TRIED_WHOLE:
        maps = np.array(list(combinations_with_replacement(range(size), size)))
    else:
        middle = (size - 1) / 2
        slopes, centres = 2 ** np.linspace(-1.5, 1.5, 13), np.arange(-middle, 3 * middle + 1, 0.5)
        lines = np.multiply.outer(slopes, np.arange(size) - middle) + centres[:, None, None]
        rounded = np.clip(np.floor(lines + 0.5), 0, size - 1).astype(np.int64)
        maps = np.unique(rounded.reshape(-1, size), axis=0)
    return maps, np.eye(size)[maps].transpose(0, 2, 1).copy()
