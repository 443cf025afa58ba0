"""A correction alone: no calls, and every case tests a map that was fitted without it."""

from collections.abc import Sequence

from evenhand.domain.grade import GRADES
from evenhand.domain.grading_rules import correction_for
from evenhand.domain.proposal import Change, Lever
from evenhand.domain.rubric import Rubric
from evenhand.stats.correction import Sample, cross_fit, fit_correction
from evenhand.workflows.refinement.evidence import Evidence, GradedCase, units_of


def correct(evidence: Evidence) -> Change:
    cases, base, judge = evidence.cases, evidence.version.rubric, evidence.run.judge_name
    rubric = with_correction(base, cases, judge)
    if rubric.correction == correction_for(base, judge):
        rubric, grades = base, [case.grade for case in cases]
    else:
        grades = cross_fit(sample_of(cases), units_of(cases))
    return Change(
        rubric=rubric,
        by=(Lever.CORRECTION,),
        regrades=tuple(case.regraded(grade) for case, grade in zip(cases, grades, strict=True)),
    )


def with_correction(rubric: Rubric, cases: Sequence[GradedCase], judge: str) -> Rubric:
    """`cases` must have been graded with this rubric's text."""
    fitted = fit_correction(sample_of(cases), judge=judge, rubric_text=rubric.text_fingerprint)
    idle = fitted.from_score is None and all(fitted.grades[grade] == grade for grade in GRADES)
    return rubric.replace(correction=None if idle else fitted)


def sample_of(cases: Sequence[GradedCase]) -> Sample:
    return Sample([c.raw_grade for c in cases], [c.human for c in cases], [None] * len(cases))
