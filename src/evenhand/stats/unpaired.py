"""Comparing parts or samples that share no case."""

from collections.abc import Container, Hashable, Mapping, Sequence
from math import exp, hypot, lgamma, sqrt
from typing import TypeVar

from evenhand.stats.proportion import wilson

Name = TypeVar("Name", bound=Hashable)
Share = tuple[float, float]
"""A share, and the number of independent cases behind it: see `effective_share`."""

LEVEL = 0.05


def chance_of_so_few(part: Share, rest: Share) -> float:
    """Fisher's exact test, one-sided, that `part` has a lower share than `rest`."""
    size, others = round(part[1]), round(rest[1])
    hits = round(part[0] * size)
    every = hits + round(rest[0] * others)
    if hits * (size + others) >= every * size:
        return 1.0
    chance, ways = 0.0, _log_choose(size + others, size)
    for few in range(hits, max(0, every - others) - 1, -1):
        term = exp(_log_choose(every, few) + _log_choose(size + others - every, size - few) - ways)
        chance += term
        if term <= chance * 1e-12:
            break
    return min(chance, 1.0)


def beyond_chance(chances: Mapping[Name, float], level: float = LEVEL) -> set[Name]:
    """By Holm's (1979) method: where nothing differs, any is named one time in twenty at most."""
    found = set()
    for place, name in enumerate(sorted(chances, key=chances.__getitem__)):
        if chances[name] > level / (len(chances) - place):
            break
        found.add(name)
    return found


def falls(series: Sequence[Share], breaks: Container[int] = (), level: float = LEVEL) -> list[bool]:
    """Whether each is clearly under those before it, back to the last place in `breaks`.

    One that has fallen stays out of the baseline, or a lasting fall would become normal.
    """
    compared = sum(place not in breaks for place in range(1, len(series)))
    fallen, hits, size = [], 0.0, 0.0
    for place, share in enumerate(series):
        if place in breaks:
            hits = size = 0.0
        fell = size > 0 and chance_of_so_few(share, (hits / size, size)) * compared <= level
        if not fell:
            hits, size = hits + share[0] * share[1], size + share[1]
        fallen.append(fell)
    return fallen


def share_difference(before: Share, after: Share) -> tuple[tuple[float, float], float]:
    """Newcombe's (1998) 95% interval for the change, and a two-sided p-value."""
    (old_low, old_high), (new_low, new_high) = wilson(*before), wilson(*after)
    moved = after[0] - before[0]
    low = moved - hypot(after[0] - new_low, old_high - before[0])
    high = moved + hypot(new_high - after[0], before[0] - old_low)
    chance = min(chance_of_so_few(before, after), chance_of_so_few(after, before))
    return (low, high), min(1.0, 2 * chance)


def mean_difference(
    before: Sequence[Sequence[float]], after: Sequence[Sequence[float]]
) -> tuple[tuple[float, float], float]:
    """The same for mean grades, by Welch's (1947) test. Each side is two or more groups."""
    from scipy.special import stdtr, stdtrit

    (old, old_variance), (new, new_variance) = _mean(before), _mean(after)
    variance = old_variance + new_variance
    freedom = variance**2 / (
        old_variance**2 / (len(before) - 1) + new_variance**2 / (len(after) - 1)
    )
    half = float(stdtrit(freedom, 0.975)) * sqrt(variance)
    chance = 2 * float(stdtr(freedom, -abs(new - old) / sqrt(variance)))
    return (new - old - half, new - old + half), chance


def _mean(groups: Sequence[Sequence[float]]) -> tuple[float, float]:
    """With its variance. Grades that never varied count as if one group had been one grade off."""
    cases, count = sum(map(len, groups)), len(groups)
    mean = sum(map(sum, groups)) / cases
    spread = sum((sum(group) - mean * len(group)) ** 2 for group in groups) / cases**2
    return mean, max(spread * count / (count - 1), 1 / count**2)


def _log_choose(of: int, chosen: int) -> float:
    return lgamma(of + 1) - lgamma(chosen + 1) - lgamma(of - chosen + 1)
