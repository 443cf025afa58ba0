"""A recipe's result on cases that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.domain.grading_rules import correction_for
from evenhand.domain.proposal import Lever
from evenhand.domain.rubric import Rubric
from evenhand.stats.correction import Sample, cross_fit, fit_correction
from evenhand.stats.proof import merit_of
from evenhand.workflows.refinement.evidence import Evidence, GradedCase, units_of
from evenhand.workflows.refinement.plan import Plan
from evenhand.workflows.refinement.recipes import Recipe


@dataclass(frozen=True, slots=True)
class Candidate:
    name: str
    recipe: Recipe | None
    """None keeps the rubric's present text."""
    corrected: bool
    grades: dict[str, int]
    """By response key, each from a text and a correction that were made without its group."""

    @property
    def complexity(self) -> tuple[bool, bool, bool]:
        """Examples come dearest, since every later call pays for them."""
        by = self.recipe.by if self.recipe else ()
        return Lever.EXAMPLES in by, self.recipe is not None, self.corrected

    def grades_of(self, cases: Sequence[GradedCase]) -> list[int]:
        return [self.grades[case.key] for case in cases]


def correction_alone(plan: Plan) -> tuple[Candidate, Rubric]:
    """It costs no calls, so it is fitted to every case."""
    evidence = plan.evidence
    cases, base = evidence.cases, evidence.version.rubric
    rubric, grades = with_correction(plan, base, cases), {c.key: c.grade for c in cases}
    if all(case.under(rubric.correction) == case.grade for case in cases):
        rubric = base
    elif rubric.correction is None and correction_for(base, evidence.run.judge_name):
        grades = {case.key: case.raw_grade for case in cases}
    else:
        grades = cross_fitted(plan, cases)
    return Candidate("correction", None, True, grades), rubric


def cross_fitted(plan: Plan, cases: Sequence[GradedCase]) -> dict[str, int]:
    grades = cross_fit(_sample(plan, cases), units_of(cases))
    return {case.key: grade for case, grade in zip(cases, grades, strict=True)}


def with_correction(plan: Plan, rubric: Rubric, cases: Sequence[GradedCase]) -> Rubric:
    """`cases` must have been graded with this rubric's text. One that moves none is left off."""
    sample, judge = _sample(plan, cases), plan.evidence.run.judge_name
    fitted = fit_correction(sample, judge=judge, rubric_text=rubric.text_fingerprint)
    if sample.corrected(fitted) == list(sample.judge):
        return rubric.replace(correction=None)
    return rubric.replace(correction=fitted.model_copy(update={"asked_for": plan.evidence.form}))


def merit(evidence: Evidence, cases: Sequence[GradedCase], grades: Sequence[int]) -> float:
    return merit_of([c.human for c in cases], [c.grade for c in cases], grades, evidence.scale)


def _sample(plan: Plan, cases: Sequence[GradedCase]) -> Sample:
    return Sample(
        judge=[case.raw_grade for case in cases],
        human=[case.human for case in cases],
        scores=[case.score for case in cases],
        scale=plan.evidence.scale,
        held_line=plan.evidence.passing_grade if plan.brief.no_more_misses else None,
    )
