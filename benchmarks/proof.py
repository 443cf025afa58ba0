"""How often the proof finds a real gain, a real loss, and a gain that is not there.

uv run python -m benchmarks.proof DATA [--grades 50] [--draws 500]

Draws are with replacement from the cases of `judge_scores.csv` that a model graded under five
rubrics, so each change's true gain is known. The baseline keeps 40% of the cases back, and tests
linear alignment alone on them.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.correction import figures
from benchmarks.score import samples
from evenhand.stats.correction import Sample, cross_fit, fit_correction
from evenhand.stats.proof import merit_of, prove, prove_correction
from evenhand.workflows.refinement.recipes import FOLDS

KEPT_BACK = 0.4
FALLEN_KAPPA = 0.36


@dataclass
class Cases:
    by_rubric: dict[str, Sample]
    random: np.random.Generator

    @property
    def first(self) -> Sample:
        return self.by_rubric["first"]

    @property
    def size(self) -> int:
        return len(self.first.human)

    def drawn(self, size: int) -> "Cases":
        places = self.random.integers(self.size, size=size)
        return Cases({name: one.take(places) for name, one in self.by_rubric.items()}, self.random)

    def grades(self, rubric: str, *, corrected: bool = False) -> np.ndarray:
        sample = self.by_rubric[rubric]
        return np.array(cross_fit(sample, range(self.size)) if corrected else sample.judge)

    def by_any_rubric(self, texts: np.ndarray) -> np.ndarray:
        """Cases with the same number in `texts` share a rubric, picked at random."""
        every = np.array([one.judge for name, one in self.by_rubric.items() if name != "level"])
        return every[self.random.integers(len(every), size=self.size)[texts], np.arange(self.size)]


Trial = Callable[[Cases], list[np.ndarray]]
"""The grades before, and then under each candidate."""


def written_afresh(cases: Cases):
    return [cases.grades("first"), cases.grades("rewritten")]


def score_fitted(cases: Cases):
    return [cases.grades("first"), cases.grades("first", corrected=True)]


def the_best_of_five_real_changes(cases: Cases):
    texts = [(name, fit) for name in ("rewritten", "8-examples") for fit in (False, True)]
    return score_fitted(cases) + [cases.grades(name, corrected=fit) for name, fit in texts]


def no_gain(cases: Cases):
    return [cases.by_any_rubric(np.arange(cases.size)) for _ in range(2)]


def no_gain_with_a_text_for_each_fold(cases: Cases):
    """Some texts are better than others, and all of a fold's cases share that luck."""
    return [no_gain(cases)[0], cases.by_any_rubric(np.arange(cases.size) % FOLDS)]


def the_best_of_five_with_no_gain(cases: Cases):
    folds = np.arange(cases.size) % FOLDS
    return [no_gain(cases)[0], *(cases.by_any_rubric(folds) for _ in range(5))]


def correcting_a_judge_with_no_offset(cases: Cases):
    return [cases.grades("level"), cases.grades("level", corrected=True)]


def overshooting(cases: Cases):
    return [cases.grades("sound"), cases.grades("overshot")]


def turning_erratic(cases: Cases):
    return [cases.grades("sound"), cases.grades("erratic")]


GAINS = written_afresh, score_fitted, the_best_of_five_real_changes
NO_GAINS = no_gain, no_gain_with_a_text_for_each_fold, the_best_of_five_with_no_gain
CORRECTIONS = score_fitted, correcting_a_judge_with_no_offset
LOSSES = overshooting, turning_erratic


def with_a_fall(cases: Cases) -> Cases:
    """The best recorded grades, and two ways for their kappa to fall to 0.36."""
    sample, sound = cases.by_rubric["8-examples"], cases.grades("8-examples", corrected=True)
    human, scale = np.array(sample.human), sample.scale
    luck, shuffled = cases.random.random(cases.size), cases.random.permutation(sound)
    steps = np.linspace(0, 1, 101)
    ways = {
        "sound": [sound],
        "overshot": [np.maximum(sound - (3 * step + luck).astype(int), 1) for step in steps],
        "erratic": [np.where(luck < step, shuffled, sound) for step in steps],
    }
    fallen = {
        name: min(tries, key=lambda grades: abs(figures(grades, human, scale)[2] - FALLEN_KAPPA))
        for name, tries in ways.items()
    }
    extra = {n: Sample(g.tolist(), sample.human, sample.scores, scale) for n, g in fallen.items()}
    return Cases(cases.by_rubric | extra, cases.random)


def one_draw(cases: Cases, trial: Trial, verdict: str) -> list[float]:
    human, scale = np.array(cases.first.human), cases.first.scale
    before, *candidates = trial(cases)
    best, *rivals = sorted(candidates, key=lambda grades: -merit_of(human, before, grades, scale))
    grades = human, before, best, range(cases.size), scale
    proof = prove_correction(*grades) if trial in CORRECTIONS else prove(*grades, rivals=rivals)
    back = int(KEPT_BACK * cases.size)
    chosen = min(candidates, key=lambda grades: np.abs(grades - human)[back:].sum())
    kept = (grades[:back] for grades in (human, before, chosen))
    baseline = prove(*kept, range(back), scale, linear_only=True)
    exact, _, kappa = figures(candidates[0], human, scale) - figures(before, human, scale)
    return [
        exact,
        kappa,
        baseline.verdict == verdict,
        proof.verdict == verdict,
        proof.chance_better,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--grades", type=int, default=50)
    parser.add_argument("--draws", type=int, default=500, help="for each set")
    options = parser.parse_args()
    found = defaultdict(dict)
    for name, rubric, ids, sample in samples(options.data):
        found[name][rubric] = ids, sample
    sets = []
    for rubrics in found.values():
        shared = sorted(set.intersection(*(set(ids) for ids, _ in rubrics.values())))
        same = {r: s.take([ids.index(case) for case in shared]) for r, (ids, s) in rubrics.items()}
        first = same["first"]
        level = replace(first, judge=first.corrected(fit_correction(first)))
        sets.append(Cases(same | {"level": level}, np.random.default_rng(0)))
    print("| Change | Exact, kappa | Verdict | Baseline | The proof | Mean chance |")
    print("|---" * 6 + "|")
    for trial in (*GAINS, *NO_GAINS, correcting_a_judge_with_no_offset, *LOSSES):
        verdict = "worse" if trial in LOSSES else "better"
        pools = list(map(with_a_fall, sets)) if trial in LOSSES else sets
        draws = [one_draw(c.drawn(options.grades), trial, verdict) for c in pools * options.draws]
        exact, kappa, baseline, proven, chance = np.mean(draws, axis=0)
        print(
            f"| {trial.__name__.replace('_', ' ').capitalize()} | {exact * 100:+z.1f}, "
            f"{kappa:+z.2f} | `{verdict}` | {baseline:.1%} | {proven:.1%} | {chance:.0%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
