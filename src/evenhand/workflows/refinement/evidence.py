"""The cases of a run that the judge and people have both graded."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import mode
from typing import Self

from sqlalchemy import Connection

from evenhand.domain.alignment import GradePair
from evenhand.domain.correction import Correction
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.form import Form
from evenhand.domain.judgement import Judgement
from evenhand.domain.names import canonical
from evenhand.domain.proposal import Regrade
from evenhand.domain.response import Response
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Run
from evenhand.domain.run_figures import distinct_cases
from evenhand.domain.scale import Scale
from evenhand.domain.units import unit_of
from evenhand.domain.wording import counted, listed
from evenhand.store import judgements, responses, results, runs
from evenhand.workflows.judging.questions import form_of

FEWEST_CASES = 5
"""Under this, not even a gain on every case could pass the test."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GradedCase:
    key: str
    unit: str
    response: Response
    repeat: int
    human: int
    reason: str | None
    disputed: bool
    grade: int
    raw_grade: int
    score: float | None = None
    checks: Mapping[str, float] | None
    rationale: str | None
    passing_grade: int

    @property
    def gap(self) -> int:
        return abs(self.grade - self.human)

    @property
    def pair(self) -> GradePair:
        return GradePair(self.grade, self.human, self.unit, self.passing_grade)

    def rejudged(self, judgement: Judgement) -> Self | None:
        if (grade := judgement.grade) is None:
            return None
        return replace(
            self,
            grade=grade,
            raw_grade=grade,
            score=judgement.score,
            checks=judgement.checks,
            rationale=judgement.rationale,
        )

    def under(self, correction: Correction | None) -> int:
        if correction is None:
            return self.raw_grade
        return correction.apply(self.raw_grade, self.checks, self.score)

    def regraded(self, after: int) -> Regrade:
        return Regrade(
            case=self.response.case,
            response_key=self.key,
            unit=self.unit,
            human_grade=self.human,
            before=self.grade,
            after=after,
            passing_grade=self.passing_grade,
        )


@dataclass(frozen=True, slots=True)
class Evidence:
    run: Run
    version: RubricVersion
    cases: list[GradedCase]

    @property
    def criterion(self) -> str:
        return self.version.rubric.criterion_key

    @property
    def scale(self) -> Scale:
        return self.version.rubric.scale

    @property
    def form(self) -> Form:
        return form_of(self.run.plan, self.version.rubric)

    @property
    def passing_grade(self) -> int:
        """The grade at which `test` would gate most of its cases."""
        return mode(case.passing_grade for case in self.cases)


def gather(db: Connection, run_id: int | None, rubric: str | None) -> Evidence:
    run = runs.get(db, run_id)
    version = version_in(db, run, rubric)
    cases = graded_cases(db, run, version)
    if len(cases) < FEWEST_CASES:
        counts, pending = results.tally(db, run.id)
        if (lacking := counts.error + pending) > counts.total + pending - lacking:
            raise EvenhandError(
                f"Run {run.id} lacks the judge's grade of {counted(lacking, 'result')}, which "
                "leaves too few to refine on.",
                Fix("See why", "report", run.id),
            )
        raise EvenhandError(
            f"Run {run.id} has {counted(len(cases), 'case')} with both the judge's grade and a "
            f"human grade. Refining needs at least {FEWEST_CASES}, and works best from 30.",
            Fix("Grade more", "grade", run.id),
            Fix("Or add a file of grades", "report", run.id, ratings="FILE"),
        )
    return Evidence(run, version, cases)


def version_in(db: Connection, run: Run, rubric: str | None) -> RubricVersion:
    """The run's one rubric, or the one named."""
    versions = list(runs.rubric_versions(db, run).values())
    if not versions:
        raise EvenhandError(f"Run {run.id} used no rubric.", Fix("Start one that does", "align"))
    meant = [
        version
        for version in versions
        if rubric is None
        or canonical(rubric) in map(canonical, (version.rubric.name, version.label))
    ]
    if len(meant) != 1:
        labels = listed((version.label for version in versions), 10)
        raise EvenhandError(f"Run {run.id} used {labels}.", Fix("Name one of those", rubric=True))
    return meant[0]


def graded_cases(db: Connection, run: Run, version: RubricVersion) -> list[GradedCase]:
    """The very cases that the run's alignment counts."""
    name = results.rubric_names(db, run)[version.id]
    graded = distinct_cases(
        result
        for result in results.of_run(db, run)
        if result.rubric == name and result.human_grade is not None
    )
    stored = responses.load(db, (result.response_key or "" for result in graded))
    checks = {at: answer.checks for at, answer in judgements.of_run(db, run.id).items()}
    return [
        GradedCase(
            key=key,
            unit=unit_of(stored[key], key),
            response=stored[key],
            repeat=result.repeat,
            human=result.human_grade,
            reason=result.human_reason,
            disputed=result.disputed,
            grade=result.grade,
            raw_grade=result.grade if result.raw_grade is None else result.raw_grade,
            score=result.score,
            checks=checks.get(result.position),
            rationale=result.rationale,
            passing_grade=run.plan.gating_grade(version.rubric, result.passing_grade),
        )
        for result in graded
        if (key := result.response_key)
        and result.grade is not None
        and result.human_grade is not None
    ]


def units_of(cases: Iterable[GradedCase]) -> list[str]:
    return [case.unit for case in cases]
