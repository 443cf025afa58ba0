"""Scoring a candidate rubric on open cases."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.domain.proof import Proof
from evenhand.domain.proposal import Edit, Lever, Regrade
from evenhand.domain.rubric import Rubric
from evenhand.stats.correction import cross_fit
from evenhand.stats.proof import prove
from evenhand.workflows.refinement.correcting import sample_of
from evenhand.workflows.refinement.evidence import GradedCase, units_of


@dataclass(frozen=True, slots=True)
class Draft:
    """A rubric's text, and how it came about."""

    name: str
    rubric: Rubric
    by: tuple[Lever, ...] = ()
    edits: tuple[Edit, ...] = ()


@dataclass(frozen=True, slots=True)
class Candidate:
    draft: Draft
    cases: list[GradedCase]
    """The open cases as this text grades them, uncorrected."""
    corrected: bool
    """Whether it does better with a correction."""
    proof: Proof

    @property
    def merit(self) -> tuple[bool, float]:
        return self.proof.kappa_held, self.proof.gain


def score(
    draft: Draft, before: Sequence[GradedCase], after: list[GradedCase], *, may_correct: bool
) -> Candidate:
    """`before` and `after` hold the same cases in the same order."""

    def with_grades(grades: Sequence[int], corrected: bool) -> Candidate:
        regrades = [case.regraded(grade) for case, grade in zip(before, grades, strict=True)]
        return Candidate(draft, after, corrected, proof_of(regrades))

    choices = [with_grades([case.raw_grade for case in after], corrected=False)]
    if may_correct:
        choices.append(with_grades(cross_fit(sample_of(after), units_of(after)), corrected=True))
    return max(choices, key=lambda candidate: candidate.merit)


def proof_of(regrades: Sequence[Regrade]) -> Proof:
    return prove(
        human=[case.human_grade for case in regrades],
        before=[case.before for case in regrades],
        after=[case.after for case in regrades],
        groups=[case.unit for case in regrades],
        linear_only=True,
    )
