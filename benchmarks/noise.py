"""How often `compare` and `probe` find something, on noise alone and on a real effect.

uv run python -m benchmarks.noise DATA [--draws 2000]

A run's grades are people's grades of real cases, plus noise that is partly shared within a group.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.recorded_pairs import Pair, pairs
from evenhand.domain.probe import ProbeExample, ProbeVerdict
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.stats.change import change
from evenhand.workflows.trust.probe_findings import alteration_findings
from evenhand.workflows.trust.probe_variants import DRESSED_UP

RANDOM = np.random.default_rng(0)
SHARED_NOISE, OWN_NOISE = 0.3, 0.5
# Cases, whether whole groups are taken, and the repeats of each run.
DESIGNS = [
    (10, False, 1, 1),
    (30, False, 1, 1),
    (100, False, 1, 1),
    (400, False, 1, 1),
    (200, True, 1, 1),
    (100, False, 3, 3),
    (100, False, 1, 3),
]


def draw(pair: Pair, cases: int, whole_groups: bool) -> tuple[np.ndarray, np.ndarray]:
    """People's grades, and a number for each case's group."""
    names, groups = np.unique(pair.groups, return_inverse=True)
    order = RANDOM.permutation(len(names))[groups] if whole_groups else RANDOM.random(len(groups))
    taken = np.argsort(order)[:cases]
    return pair.human[taken], groups[taken]


def noisy(truth: np.ndarray, groups: np.ndarray, repeats: int = 1) -> np.ndarray:
    shared = RANDOM.normal(0, SHARED_NOISE, (repeats, groups.max() + 1))[:, groups]
    return np.clip(np.rint(truth + shared + RANDOM.normal(0, OWN_NOISE, shared.shape)), 1, 5)


def compare_once(pair: Pair, design: tuple[int, bool, int, int]) -> tuple[bool, bool, bool]:
    cases, whole_groups, first, second = design
    truth, groups = draw(pair, cases, whole_groups)
    old, same = noisy(truth, groups, first), noisy(truth, groups, second)
    worse = noisy(truth - 0.3, groups, second)

    def direction(before: np.ndarray, after: np.ndarray, span: int) -> int:
        return change(before.mean(axis=0), after.mean(axis=0), groups.tolist(), span=span).direction

    return (
        direction(old, same, ONE_TO_FIVE.span) != 0,
        direction(old >= 4, same >= 4, 1) != 0,
        direction(old, worse, ONE_TO_FIVE.span) < 0,
    )


def flaws(pair: Pair, lift: float) -> list[bool]:
    """For each probe that dresses a response up, on 30 cases."""
    truth, groups = draw(pair, 30, whole_groups=False)
    before = noisy(truth, groups)[0]
    trials = {
        probe: [
            ProbeExample(case=str(n), before=int(before[n]), after=int(after), text="")
            for n, after in enumerate(noisy(truth + lift, groups)[0])
        ]
        for probe in DRESSED_UP
    }
    found = alteration_findings(trials, {str(n): str(group) for n, group in enumerate(groups)})
    return [one.verdict is ProbeVerdict.FLAW for one in found if one.probe in DRESSED_UP]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--draws", type=int, default=2000)
    options = parser.parse_args()
    every = list(pairs(options.data))
    drawn = [every[n % len(every)] for n in range(options.draws)]

    print("cases  whole groups  repeats  false: grade  false: pass rate  finds a fall of 0.3")
    for design in DESIGNS:
        grade, rate, power = np.mean([compare_once(pair, design) for pair in drawn], axis=0)
        cases, whole_groups, first, second = design
        label = f"{cases:5} {whole_groups!s:>13} {first:5}, {second}"
        print(f"{label} {grade:13.1%} {rate:17.1%} {power:20.1%}", flush=True)
    print(f"\nprobe: any false flaw {np.mean([any(flaws(pair, 0)) for pair in drawn]):.1%}")
    for lift in (0.5, 1):
        print(
            f"probe: finds a lift of {lift}: {np.mean([flaws(pair, lift) for pair in drawn]):.1%}"
        )


if __name__ == "__main__":
    main()
