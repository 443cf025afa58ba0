"""Fitting a correction, and grading each case by one that never saw it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand.domain.correction import Correction
from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.stats.monotone_map import best_map
from evenhand.stats.proof import numbered
from evenhand.stats.score_cuts import fit_cuts

FOLDS = 10
_FEWEST_SCORES = 10
_UNDER_HALF = 0.49


@dataclass(frozen=True, slots=True)
class Sample:
    """Cases that a judge and people both graded. The judge's grades are its own, uncorrected."""

    judge: Sequence[int]
    human: Sequence[int]
    scores: Sequence[float | None]
    scale: Scale = ONE_TO_FIVE
    held_line: int | None = None
    """A passing grade. No correction may lift an answer from under it to it."""

    def take(self, positions: Sequence[int]) -> Self:
        return type(self)(
            [self.judge[i] for i in positions],
            [self.human[i] for i in positions],
            [self.scores[i] for i in positions],
            self.scale,
            self.held_line,
        )

    def corrected(self, correction: Correction) -> list[int]:
        return [correction.apply(g, None, s) for g, s in zip(self.judge, self.scores, strict=True)]


def fit_correction(sample: Sample, *, judge: str = "", rubric_text: str = "") -> Correction:
    """On the scores, where there are enough. The map of grades serves any reply without one."""
    raw, human = np.array(sample.judge), np.array(sample.human)
    scores = np.array(sample.scores, dtype=np.float64)
    scored, cuts = ~np.isnan(scores), None
    # Scores that only repeat the grades have nothing to add to the map.
    if scored.sum() >= _FEWEST_SCORES and len(set(scores[scored])) > len(set(raw[scored])):
        cuts = fit_cuts(scores[scored], raw[scored], human[scored], sample.scale)
    grades = best_map(raw, human, sample.scale)
    if (line := sample.held_line) is not None and line > sample.scale.lowest:
        grades = {old: min(new, line - 1) if old < line else new for old, new in grades.items()}
        cuts = cuts and _held(cuts, line)
    return Correction(judge=judge, rubric_text=rubric_text, grades=grades, from_score=cuts)


def _held(cuts: dict[int, float], line: int) -> dict[int, float]:
    """The scores that lose their pass get the highest grade that fails."""
    lowest_to_pass = line - _UNDER_HALF
    passing = {grade: start for grade, start in cuts.items() if grade >= line}
    failing = {grade: start for grade, start in cuts.items() if grade < line}
    if passing and min(passing.values()) < lowest_to_pass:
        failing.setdefault(line - 1, min(passing.values()))
    return failing | {grade: max(start, lowest_to_pass) for grade, start in passing.items()}


def cross_fit(sample: Sample, groups: Sequence[Hashable]) -> list[int]:
    """Each case's grade under a correction fitted without its group, in ten folds."""
    folds = numbered(groups) % FOLDS
    grades = np.array(sample.judge)
    if folds.any():
        for fold in range(folds.max() + 1):
            held_out, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
            correction = fit_correction(sample.take(rest.tolist()))
            grades[held_out] = sample.take(held_out.tolist()).corrected(correction)
    return [int(grade) for grade in grades]
