"""Whether a change brought a judge's grades closer to people's.

A change's merit is its gain in linear alignment plus half its gain in weighted kappa. The two see
different faults, and together they tell a real change from noise on fewer cases than either.

Were the change only noise, any group's grades before and after could as well be swapped. The test
swaps them at random and counts how often the merit is as high. Where the change was chosen among
rivals, each swap counts if any of them does as well (Westfall and Young 1993).
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand.domain.proof import Proof, ProofVerdict
from evenhand.domain.proposal import Basis, Change, Lever, Regrade
from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.stats.sign_flip import LEVEL, growth_needed, p_value

KAPPA_SLACK = 0.05
"""A fall in kappa that is too small to matter, however many cases show it."""
_KAPPA_WEIGHT = 0.5
_LEVEL_OF_A_GAIN = 0.03
"""Under 5%, since the cases of a fold share the luck of one text, which swapping cannot see."""
_SWAPS, _SEED = 3999, 0
_CELLS_AT_ONCE = 1_000_000
_TIE = 1e-9

Integers = NDArray[np.int64]
_Floats = NDArray[np.float64]


class _Standard:
    """People's grades. Other grades meet them as four sums a group, from which the rest follows."""

    def __init__(self, human: ArrayLike, groups: Sequence[Hashable], scale: Scale) -> None:
        self.human, self.group, self.span = np.asarray(human), numbered(groups), scale.span

    def sums(self, grades: ArrayLike) -> _Floats:
        """For each group: the gaps, their squares, the grades and their squares."""
        given = np.asarray(grades, dtype=np.float64)
        terms = np.abs(given - self.human), (given - self.human) ** 2, given, given**2
        return np.stack([np.bincount(self.group, term) for term in terms], axis=-1)

    def merit(self, sums: _Floats) -> _Floats:
        """Of sums over all groups, in an array of shape (..., 4)."""
        cases = len(self.human)
        people = np.array([cases, self.human.sum(), (self.human**2).sum()])
        return np.asarray(_KAPPA_WEIGHT * _kappa(sums, people) - sums[..., 0] / cases / self.span)

    def kappas(self, sums: _Floats) -> _Floats:
        """Over all groups, and then without each one."""
        people = np.column_stack([np.bincount(self.group), self.sums(self.human)[:, 2:]])
        rest = (part.sum(axis=0) - np.insert(part, 0, 0, axis=0) for part in (sums, people))
        return _kappa(*rest)

    def merits(self, sums: _Floats) -> _Floats:
        """Over all groups, and then without each one."""
        gaps, cases = (
            part.sum() - np.insert(part, 0, 0) for part in (sums[:, 0], np.bincount(self.group))
        )
        return np.asarray(
            _KAPPA_WEIGHT * self.kappas(sums) - gaps / np.maximum(cases, 1) / self.span
        )


def gains_of(
    human: Sequence[int], before: ArrayLike, after: ArrayLike, scale: Scale
) -> tuple[float, float]:
    """In linear alignment, and in weighted kappa."""
    standard = _Standard(human, [0] * len(human), scale)
    old, new = standard.sums(before), standard.sums(after)
    linear = (old[0, 0] - new[0, 0]) / len(human) / scale.span
    return float(linear), float(standard.kappas(new)[0] - standard.kappas(old)[0])


def merit_of(human: Sequence[int], before: ArrayLike, after: ArrayLike, scale: Scale) -> float:
    linear, kappa = gains_of(human, before, after, scale)
    return linear + _KAPPA_WEIGHT * kappa


def merits_with_noise(
    human: Sequence[int],
    before: ArrayLike,
    changes: Sequence[ArrayLike],
    groups: Sequence[Hashable],
    scale: Scale,
) -> tuple[_Floats, _Floats]:
    """Each change's merit, and the covariance of their sampling errors, by the jackknife."""
    standard = _Standard(human, groups, scale)
    old, *new = (standard.merits(standard.sums(grades)) for grades in (before, *changes))
    merits = np.array(new) - old
    spread = merits[:, 1:] - merits[:, 1:].mean(axis=1, keepdims=True)
    return merits[:, 0], spread @ spread.T * (1 - 1 / spread.shape[1])


def proof_of(change: Change, later: Sequence[Regrade] = ()) -> Proof:
    """`later` holds cases graded since, which join those that first tested it."""
    flattered = change.basis is Basis.SEEN_CASES
    cases = later if flattered and later else [*change.regrades, *later]
    grades = (
        [case.human_grade for case in cases],
        [case.before for case in cases],
        [case.after for case in cases],
        [case.unit for case in cases],
        change.rubric.scale,
    )
    if change.basis and change.by == (Lever.CORRECTION,) and not change.rivals:
        return prove_correction(*grades)
    proof = prove(
        *grades,
        rivals=[] if flattered else [[*r, *(c.after for c in later)] for r in change.rivals],
        linear_only=change.basis is None,
    )
    if flattered and not later and proof.verdict is not ProofVerdict.WORSE:
        chance = min(proof.chance_better, 0.5)
        return replace(
            proof, verdict=ProofVerdict.NOT_PROVEN, chance_better=chance, more_grades=None
        )
    return proof


def prove(
    human: ArrayLike,
    before: ArrayLike,
    after: ArrayLike,
    groups: Sequence[Hashable],
    scale: Scale = ONE_TO_FIVE,
    *,
    rivals: Sequence[ArrayLike] = (),
    linear_only: bool = False,
) -> Proof:
    """One-sided, with each group as one observation.

    `rivals` are the grades of the other changes that `after` was chosen among. `linear_only` is the
    test that proposals of stored format 0001 were put to, whose verdicts must stand.
    """
    standard = _Standard(human, groups, scale)
    old, new = standard.sums(before), standard.sums(after)
    gains = old[:, 0] - new[:, 0]
    gain = float(gains.sum() / len(standard.human) / scale.span)
    if linear_only:
        high, low = p_value(gains), p_value(-gains)
        chance = (1 - high + low) / 2
    else:
        high, low, chance = _swap_test(standard, old, [new, *map(standard.sums, rivals)])
        gains = standard.merit(new.sum(axis=0)) - standard.merit(new.sum(axis=0) - new + old)
    kappa, fall, noise = _fall_in_kappa(standard.kappas(old), standard.kappas(new))
    # A fall is forgiven if it is slight, or within sampling noise and under half of kappa.
    held = bool(np.ptp(after)) and fall <= max(KAPPA_SLACK, min(noise, kappa / 2))
    both_fell = not linear_only and gain < 0 and fall > max(KAPPA_SLACK, noise)
    if high <= (LEVEL if linear_only else _LEVEL_OF_A_GAIN) and held and gain >= 0:
        verdict = ProofVerdict.BETTER
    else:
        verdict = ProofVerdict.WORSE if low <= LEVEL or both_fell else ProofVerdict.NOT_PROVEN
    hopeful = verdict is ProofVerdict.NOT_PROVEN and held and gain >= 0
    growth = growth_needed(gains) if hopeful else None
    return Proof(
        verdict=verdict,
        cases=len(standard.human),
        groups=len(old),
        gain=gain,
        p_value=high,
        chance_better=chance,
        kappa_held=held,
        more_grades=None if growth is None else _round_up(len(standard.human) * (growth - 1)),
    )


def prove_correction(
    human: ArrayLike,
    before: ArrayLike,
    after: ArrayLike,
    groups: Sequence[Hashable],
    scale: Scale = ONE_TO_FIVE,
) -> Proof:
    """For a correction that had no rivals. A gain in linear alignment alone proves it too.

    Removing an offset may leave kappa as it is, and kappa's noise would then hide the gain. Two
    tries do no harm here: where there is no offset, a fit to other cases' noise loses.
    """
    by_merit = prove(human, before, after, groups, scale)
    if by_merit.verdict is not ProofVerdict.NOT_PROVEN:
        return by_merit
    by_gap = prove(human, before, after, groups, scale, linear_only=True)
    return by_gap if by_gap.verdict is ProofVerdict.BETTER else by_merit


def numbered(groups: Sequence[Hashable]) -> Integers:
    """Each case's group as a number from 0, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups], dtype=np.int64)


def _swap_test(
    standard: _Standard, old: _Floats, changes: Sequence[_Floats]
) -> tuple[float, float, float]:
    """For the first change: the p-values of a gain and of a loss, and its chance to be better."""
    new = np.stack(changes, axis=1)
    moved = _swapped(new - old[:, None])
    merits = standard.merit(new.sum(axis=0) - moved) - standard.merit(old.sum(axis=0) + moved)
    sizes = merits / np.maximum(np.sqrt((merits**2).mean(axis=0)), _TIE)
    own, best, seen = sizes[:, 0], sizes.max(axis=1), sizes[0, 0]
    against = best if seen > _TIE else own
    # Ties count half. The allowance for rivals can bring a gain down to an even chance, no further.
    chance = float(np.mean(against < seen - _TIE) + np.mean(against <= seen + _TIE)) / 2
    chance = max(chance, 0.5) if seen > _TIE else chance
    return float(np.mean(best >= seen - _TIE)), float(np.mean(own <= seen + _TIE)), chance


def _swapped(differences: _Floats) -> _Floats:
    """The sums of random halves of the groups. The first is of none: the grades as they are."""
    # Grades take few values, so many groups are alike, and one draw says how many of them join.
    kinds, counts = np.unique(differences.reshape(len(differences), -1), axis=0, return_counts=True)
    random, step = np.random.default_rng(_SEED), max(1, _CELLS_AT_ONCE // len(kinds))
    sums = [np.zeros((1, kinds.shape[1]))]
    for done in range(0, _SWAPS, step):
        sums.append(random.binomial(counts, 0.5, (min(step, _SWAPS - done), len(kinds))) @ kinds)
    return np.concatenate(sums).reshape(-1, *differences.shape[1:])


def _kappa(sums: _Floats, people: NDArray[np.number]) -> _Floats:
    """Quadratic-weighted. `people` holds their count, sum and sum of squares. Undefined is 0."""
    cases, total, squares = np.moveaxis(people, -1, 0)
    by_chance = cases * (sums[..., 3] + squares) - 2 * sums[..., 2] * total
    return np.where(by_chance > 0, 1 - cases * sums[..., 1] / np.maximum(by_chance, 1), 0.0)


def _fall_in_kappa(old: _Floats, new: _Floats) -> tuple[float, float, float]:
    """Kappa before, its fall, and the fall that sampling noise explains, by the jackknife."""
    error = (old[1:] - new[1:]).std() * math.sqrt(len(old) - 2)
    return float(old[0]), float(old[0] - new[0]), float(NormalDist().inv_cdf(1 - LEVEL) * error)


def _round_up(count: float) -> int:
    """To fives, or to two figures: the estimate is no finer than that."""
    step = max(5, 10 ** (len(str(int(max(count, 1)))) - 2))
    return int(max(1, math.ceil(count / step)) * step)
