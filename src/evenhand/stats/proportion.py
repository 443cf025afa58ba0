"""The Wilson (1927) score interval, which keeps its coverage in small samples and near 0 or 1."""

from collections.abc import Mapping
from math import sqrt

Z_95 = 1.959963984540054


def wilson(share: float, cases: float) -> tuple[float, float]:
    """A 95% interval for a share. `cases` may be an effective sample size."""
    pull = Z_95**2 / cases
    centre = (share + pull / 2) / (1 + pull)
    half = Z_95 * sqrt(share * (1 - share) / cases + pull / (4 * cases)) / (1 + pull)
    return max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half))


def effective_share(groups: Mapping[tuple[float, int], int]) -> tuple[float, float] | None:
    """A share of grouped cases, and the number of independent cases that would tell as much.

    Takes how many groups there are with each count of hits and of cases. None with no case.
    """
    kinds = [(hits, size, times) for (hits, size), times in groups.items() if size]
    cases = sum(size * times for _, size, times in kinds)
    if not cases:
        return None
    share = sum(hits * times for hits, _, times in kinds) / cases
    count = sum(times for _, _, times in kinds)
    # Kish's size, which holds if the cases of a group always go together.
    fewest = cases**2 / sum(size**2 * times for _, size, times in kinds)
    if count == 1 or share in (0, 1):
        return share, fewest
    variance = sum((hits - share * size) ** 2 * times for hits, size, times in kinds) / cases**2
    variance *= count / (count - 1) * (cases - 1) / cases
    found = share * (1 - share) / variance if variance else cases
    return share, min(cases, max(fewest, found))


def grouped_wilson(groups: Mapping[tuple[float, int], int]) -> tuple[float, float] | None:
    found = effective_share(groups)
    return found and wilson(*found)
