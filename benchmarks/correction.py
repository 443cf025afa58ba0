"""What a correction fitted on a few human grades does to a recorded judge's other cases.

uv run python -m benchmarks.correction DATA [--grades 20 30 50 100 200] [--draws 200]

A draw takes that many cases at random, cross-fits and tests a correction as `evenhand refine`
does, keeps it only if the verdict is `better`, and is scored on all the cases not drawn.
"""

import argparse
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np

from benchmarks.recorded_pairs import Pair, pairs
from evenhand.domain.proof import ProofVerdict
from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.stats.correction import FOLDS, Sample, cross_fit, fit_correction
from evenhand.stats.kappa import weighted_kappa
from evenhand.stats.proof import numbered, prove_correction

UNCHANGED = np.array(ONE_TO_FIVE.grades)
SHIFTS = np.array([np.clip(UNCHANGED + by, 1, 5) for by in (0, 1, -1, 2, -2, 3, -3)])
HARM = 0.01


def figures(grades: np.ndarray, human: np.ndarray, scale: Scale = ONE_TO_FIVE) -> np.ndarray:
    """Exact alignment, linear alignment and weighted kappa."""
    table, gaps = np.zeros((len(scale.grades),) * 2), np.abs(grades - human)
    np.add.at(table, (grades - scale.lowest, human - scale.lowest), 1)
    return np.array([np.mean(gaps == 0), 1 - gaps.mean() / scale.span, weighted_kappa(table)])


def correction(judge: np.ndarray, human: np.ndarray, groups: list[str]) -> np.ndarray:
    sample = Sample(judge.tolist(), human.tolist(), [None] * len(judge))
    proof = prove_correction(human, judge, cross_fit(sample, groups), groups)
    if proof.verdict is not ProofVerdict.BETTER:
        return UNCHANGED
    return np.array(list(fit_correction(sample).grades.values()))


def plain_shift(judge: np.ndarray, human: np.ndarray, groups: list[str]) -> np.ndarray:
    """The baseline: the whole-number shift with the least error, put to the same proof."""
    shifted, folds = SHIFTS[:, judge - 1], numbered(groups) % FOLDS
    errors = np.abs(shifted - human)
    chosen = (errors @ (folds[:, None] != folds)).argmin(axis=0)
    proof = prove_correction(human, judge, shifted[chosen, np.arange(len(judge))], groups)
    return (
        SHIFTS[errors.sum(axis=1).argmin()] if proof.verdict is ProofVerdict.BETTER else UNCHANGED
    )


def measure(pair: Pair, method, size: int, draws: int) -> np.ndarray:
    """The mean of: three figures before, three after, whether it was kept, whether it harmed."""
    random, outcomes = np.random.default_rng(size), []
    for _ in range(draws):
        drawn, rest = np.split(random.permutation(len(pair.human)), [size])
        grades = method(pair.judge[drawn], pair.human[drawn], pair.groups[drawn].tolist())
        before = figures(pair.judge[rest], pair.human[rest])
        after = figures(grades[pair.judge[rest] - 1], pair.human[rest])
        outcomes.append([*before, *after, any(grades != UNCHANGED), after[1] < before[1] - HARM])
    return np.mean(outcomes, axis=0)


def hindsight(pair: Pair) -> np.ndarray:
    """The figures of the monotone map with the best exact alignment on all cases."""
    maps = np.array(list(combinations_with_replacement(UNCHANGED, 5)))
    return max((figures(grades[pair.judge - 1], pair.human) for grades in maps), key=lambda f: f[0])


def line(label: str, outcome: np.ndarray) -> str:
    exact, linear, kappa = zip(outcome[:3], outcome[3:6], strict=True)
    return (
        f"| {label} | {exact[0]:.1%} → {exact[1]:.1%} | {linear[0]:.1%} → {linear[1]:.1%} "
        f"| {kappa[0]:.3f} → {kappa[1]:.3f} | {outcome[6]:.0%} | {outcome[7]:.2%} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--grades", type=int, nargs="+", default=[20, 30, 50, 100, 200])
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--by-pair", action="store_true", help="add a row for each pair")
    options = parser.parse_args()
    every = list(pairs(options.data))
    print(f"{len(every)} pairs, {options.draws} draws each\n")
    print(
        "| Grades, method | Exact | Linear | Weighted kappa | Kept | Harmed |\n" + "|---" * 6 + "|"
    )
    for size in options.grades:
        for label, method in (("plain shift", plain_shift), ("correction", correction)):
            outcomes = [measure(pair, method, size, options.draws) for pair in every]
            print(line(f"{size}, {label}", np.mean(outcomes, axis=0)), flush=True)
        if options.by_pair:
            for pair, outcome in zip(every, outcomes, strict=True):
                print(line(f"{size}, {pair.name}", outcome))
    exact, linear, kappa = np.mean([hindsight(pair) for pair in every], axis=0)
    print(f"\nBest map in hindsight: exact {exact:.1%}, linear {linear:.1%}, kappa {kappa:.3f}")


if __name__ == "__main__":
    main()
