"""A run's results, rubric by rubric."""

from dataclasses import dataclass

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.names import canonical
from evenhand.domain.result import Result
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Run
from evenhand.domain.wording import listed
from evenhand.store import results, runs


@dataclass(frozen=True, slots=True)
class Graded:
    name: str
    version: RubricVersion
    results: list[Result]

    @property
    def criterion(self) -> str:
        return self.version.rubric.criterion_key


def versions_by_name(db: Connection, run: Run) -> dict[str, RubricVersion]:
    names = results.rubric_names(db, run)
    return {names[key]: version for key, version in runs.rubric_versions(db, run).items()}


def graded_parts(db: Connection, run: Run, rubric: str | None = None) -> list[Graded]:
    """Every rubric on which the judge gave a grade, or the one named. There is at least one."""
    parts = {name: Graded(name, v, []) for name, v in versions_by_name(db, run).items()}
    for result in results.of_run(db, run):
        if result.rubric is not None:
            parts[result.rubric].results.append(result)
    graded = [part for part in parts.values() if any(result.grade for result in part.results)]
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
