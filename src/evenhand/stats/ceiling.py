"""The human ceiling: the judge beside each rater, both measured against the other raters."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.domain.criterion import scale_of
from evenhand.domain.rating import HumanGrade
from evenhand.domain.scale import Scale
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


def human_ceiling(human: Mapping[str, HumanGrade], judge: Mapping[str, int]) -> Ceiling | None:
    """Leave out each rater in turn. Both mappings go by response key.

    None when no judged response has two blind grades. Other grades are left out, since they may
    have been copied from the judge or a colleague.
    """
    by_rater: defaultdict[str, list[_Comparison]] = defaultdict(list)
    cases = 0
    for key, standing in human.items():
        ratings = [rating for rating in standing.ratings if rating.blind]
        if len(ratings) < 2 or key not in judge:
            continue
        cases += 1
        scale = scale_of(ratings[0].criterion)
        for rating in ratings:
            others = median_low(other.grade for other in ratings if other is not rating)
            by_rater[rating.rater].append((rating.grade, judge[key], others))
    if not cases:
        return None
    raters = []
    for name in sorted(by_rater, key=lambda name: (-len(by_rater[name]), name)):
        own, judges = _compare(by_rater[name], scale)
        raters.append(
            RaterBesideJudge(name=name, cases=len(by_rater[name]), rater=own, judge=judges)
        )
    people, judges = _compare([row for rows in by_rater.values() for row in rows], scale)
    reached = _reached(people, judges) if cases >= FEWEST_CASES else None
    return Ceiling(cases=cases, people=people, judge=judges, reached=reached, raters=tuple(raters))


def _reached(people: Closeness, judge: Closeness) -> bool | None:
    """Kappa counts too, since a judge that always says the commonest grade can match on linear."""
    if people.weighted_kappa is None or judge.weighted_kappa is None:
        return None
    return judge.linear >= people.linear and judge.weighted_kappa >= people.weighted_kappa


def _compare(comparisons: Sequence[_Comparison], scale: Scale) -> tuple[Closeness, Closeness]:
    own, judges, others = zip(*comparisons, strict=True)
    return _closeness(own, others, scale), _closeness(judges, others, scale)


def _closeness(grades: Sequence[int], others: Sequence[int], scale: Scale) -> Closeness:
    gaps = np.abs(np.subtract(grades, others))
    table = np.zeros((len(scale.grades),) * 2)
    np.add.at(table, tuple(np.subtract([grades, others], scale.lowest)), 1)
    kappa = float(weighted_kappa(table))
    return Closeness(
        exact=float(np.mean(gaps == 0)),
        linear=float(1 - gaps.mean() / scale.span),
        weighted_kappa=None if np.isnan(kappa) else kappa,
    )
