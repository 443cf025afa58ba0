"""The human ceiling: the judge beside each rater, both measured against the other raters."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.stats.alternative_annotator import alternative_annotator
from evenhand.stats.kappa import weighted_kappa

_Comparison = tuple[int, int, int]
"""A rater's grade, the judge's, and the other raters' median."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Closeness:
    """How near some grades come to the other raters'."""

    exact: float
    linear: float
    weighted_kappa: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class RaterBesideJudge:
    name: str
    cases: int
    rater: Closeness
    judge: Closeness
    """On the same cases, and against the same other raters."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Ceiling:
    cases: int
    """Those with a judge's grade and two or more blind human grades."""
    people: Closeness
    """All raters' comparisons, pooled: about the best that a judge can be expected to do."""
    judge: Closeness
    reached: bool | None
    """Whether the judge does as well as `people`. None on too few cases, or too uniform ones."""
    raters: tuple[RaterBesideJudge, ...]
    """The busiest first."""
    replaces_rater: bool | None = None
    """By the alternative annotator test. None without three raters of 30 shared cases each."""

    @property
    def as_good_as_a_rater(self) -> bool:
        return bool(self.reached or self.replaces_rater)


def human_ceiling(
    blind: Mapping[str, Mapping[str, int]], judge: Mapping[str, int], scale: Scale = ONE_TO_FIVE
) -> Ceiling | None:
    """Leave out each rater in turn. `blind` has each rater's grade; both go by response key.

    None when no judged response has two blind grades. Other grades may have been copied from the
    judge or a colleague.
    """
    patterns = Counter(
        (judge[key], tuple(grades.items()))
        for key, grades in blind.items()
        if len(grades) > 1 and key in judge
    )
    if not patterns:
        return None
    by_rater: defaultdict[str, Counter[_Comparison]] = defaultdict(Counter)
    for (judged, given), times in patterns.items():
        for rater, grade in given:
            others = median_low(other for name, other in given if name != rater)
            by_rater[rater][grade, judged, others] += times
    raters, pooled = [], Counter[_Comparison]()
    for name, compared in sorted(by_rater.items(), key=lambda one: (-one[1].total(), one[0])):
        own, judges = _compare(compared, scale)
        raters.append(RaterBesideJudge(name=name, cases=compared.total(), rater=own, judge=judges))
        pooled.update(compared)
    people, judges = _compare(pooled, scale)
    cases = patterns.total()
    reached = _reached(people, judges) if cases >= FEWEST_CASES else None
    test = alternative_annotator(patterns)
    return Ceiling(
        cases=cases,
        people=people,
        judge=judges,
        reached=reached,
        raters=tuple(raters),
        replaces_rater=None if test is None else test.passed and _discerns(people, judges),
    )


def _discerns(people: Closeness, judge: Closeness) -> bool:
    """The test counts ties, so where most cases are good, always saying so would pass it."""
    return (judge.weighted_kappa or 0) > max(0, (people.weighted_kappa or 0) / 2)


def _reached(people: Closeness, judge: Closeness) -> bool | None:
    """Kappa counts too, since a judge that always says the commonest grade can match on linear."""
    if people.weighted_kappa is None or judge.weighted_kappa is None:
        return None
    return judge.linear >= people.linear and judge.weighted_kappa >= people.weighted_kappa


def _compare(comparisons: Counter[_Comparison], scale: Scale) -> tuple[Closeness, Closeness]:
    counts = np.zeros((len(scale.grades),) * 3)
    for grades, times in comparisons.items():
        counts[tuple(grade - scale.lowest for grade in grades)] = times
    return _closeness(counts.sum(axis=1), scale), _closeness(counts.sum(axis=0), scale)


def _closeness(table: NDArray[np.float64], scale: Scale) -> Closeness:
    gaps = np.abs(np.subtract.outer(scale.grades, scale.grades))
    kappa = float(weighted_kappa(table))
    return Closeness(
        exact=float(table.trace() / table.sum()),
        linear=float(1 - (table * gaps).sum() / table.sum() / scale.span),
        weighted_kappa=None if np.isnan(kappa) else kappa,
    )
