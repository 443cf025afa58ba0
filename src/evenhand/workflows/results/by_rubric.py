"""A run's results, rubric by rubric."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection

from evenhand.domain.alignment import Alignment, GradePair, Targets
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.names import canonical
from evenhand.domain.result import Result
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Run
from evenhand.domain.run_figures import distinct_cases
from evenhand.domain.wording import listed
from evenhand.stats.alignment import measure_alignment
from evenhand.store import results, runs


@dataclass(frozen=True)
class Graded:
    """One rubric's part of a run."""

    run: Run
    name: str
    version: RubricVersion
    results: list[Result]

    @property
    def criterion(self) -> str:
        return self.version.rubric.criterion_key

    @cached_property
    def passing_grade(self) -> int:
        """The grade at which `test` would gate most of its cases."""
        usual = Counter(result.passing_grade for result in self.results).most_common(1)[0][0]
        return self.run.plan.gating_grade(self.version.rubric, usual)

    def passing_grade_of(self, result: Result) -> int:
        return self.run.plan.gating_grade(self.version.rubric, result.passing_grade)

    def alignment(self, targets: Targets) -> Alignment | None:
        pairs = [
            GradePair(one.grade, one.human_grade, one.group, self.passing_grade_of(one))
            for one in distinct_cases(self.results)
            if one.grade is not None and one.human_grade is not None
        ]
        if not pairs:
            return None
        scale = self.version.rubric.scale
        return measure_alignment(pairs, targets, scale=scale, passing_grade=self.passing_grade)


def versions_by_name(db: Connection, run: Run) -> dict[str, RubricVersion]:
    names = results.rubric_names(db, run)
    return {names[key]: version for key, version in runs.rubric_versions(db, run).items()}


def parts_of(db: Connection, run: Run, every: Iterable[Result]) -> list[Graded]:
    """Leaves out a rubric that no case met."""
    parts = {name: Graded(run, name, v, []) for name, v in versions_by_name(db, run).items()}
    for result in every:
        if result.rubric is not None:
            parts[result.rubric].results.append(result)
    return [part for part in parts.values() if part.results]


def graded_parts(db: Connection, run: Run, rubric: str | None = None) -> list[Graded]:
    """Every rubric on which the judge gave a grade, or the one named. There is at least one."""
    parts = parts_of(db, run, results.of_run(db, run))
    graded = [part for part in parts if any(one.grade is not None for one in part.results)]
    if not graded:
        raise EvenhandError(
            f"The judge gave no grade in run {run.id}.",
            Fix("Name another run, or make one that has a rubric", rubric=True),
        )
    if rubric is None:
        return graded
    wanted = canonical(rubric)
    if named := [p for p in graded if wanted in (canonical(p.name), canonical(p.version.label))]:
        return named
    raise EvenhandError(
        f"Run {run.id} has no grades on {rubric!r}, only on {listed(p.name for p in graded)}."
    )
