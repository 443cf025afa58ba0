"""What a person does to a kind of failure: rename it, merge it, or make a rubric of it."""

import re

from sqlalchemy import Connection

from evenhand.domain.conversation import Scope
from evenhand.domain.errors import EvenhandError
from evenhand.domain.failure import LONGEST_NAME, OTHER, Kind
from evenhand.domain.fix import Fix
from evenhand.domain.names import canonical
from evenhand.domain.rubric import GradeDefinition, Rubric
from evenhand.domain.run import Run
from evenhand.domain.scale import PASS_FAIL
from evenhand.domain.wording import listed
from evenhand.store import failures, rubrics
from evenhand.workflows.results.by_rubric import versions_by_name


def rename(db: Connection, run: Run, rubric: str | None, old: str, new: str) -> None:
    kind, name = _named(db, run, rubric, old), " ".join(new.split())
    if canonical(name) in ("", OTHER) or len(name) > LONGEST_NAME:
        raise EvenhandError(
            f"A kind's name has 1 to {LONGEST_NAME} characters, and is not “other”."
        )
    for other in _in_use(db, kind.criterion):
        if other != kind and canonical(other.name) == canonical(name):
            raise EvenhandError(
                f"There is a kind named {other.name!r} already.",
                Fix("Pick another name, or merge the two", merge=True),
            )
    failures.reword(db, kind, name, kind.description)


def merge(db: Connection, run: Run, rubric: str | None, name: str, into: str) -> None:
    kind, target = _named(db, run, rubric, name), _named(db, run, rubric, into)
    if kind == target or kind.criterion != target.criterion:
        raise EvenhandError("Merge two different kinds of the same rubric.")
    failures.merge(db, kind, target)
    # Later failures are sorted by the description, so it has to cover both.
    failures.reword(db, target, target.name, f"{target.description} Also: {kind.description}")


def as_rubric(db: Connection, run: Run, rubric: str | None, name: str) -> Rubric:
    """A pass/fail rubric that looks for this failure alone."""
    kind = _named(db, run, rubric, name)
    versions = versions_by_name(db, run).values()
    scopes = (v.rubric.scope for v in versions if v.rubric.criterion_key == kind.criterion)
    title = "-".join(["avoids", *re.findall(r"\w+", kind.name.lower())])[:60].rstrip("-")
    if rubrics.find(db, title):
        raise EvenhandError(
            f"There is already a rubric named {title}. Use it, or rename the kind to make another."
        )
    return Rubric(
        name=title,
        description=f"The agent avoids this one failure: {kind.name}. Nothing else is graded.",
        scale=PASS_FAIL,
        scope=next(scopes, Scope.RESPONSE),
        grades={
            1: GradeDefinition(
                definition="It does not show this failure, whatever its other faults."
            ),
            0: GradeDefinition(definition=kind.description or kind.name),
        },
    )


def _in_use(db: Connection, criterion: str) -> list[Kind]:
    return [kind for kind in failures.kinds(db, criterion) if kind.merged_into is None]


def _named(db: Connection, run: Run, rubric: str | None, name: str) -> Kind:
    criteria = {"": ""} | {
        canonical(label): version.rubric.criterion_key
        for label, version in versions_by_name(db, run).items()
    }
    wanted = {
        key for label, key in criteria.items() if rubric is None or label == canonical(rubric)
    }
    every = [kind for criterion in sorted(wanted) for kind in _in_use(db, criterion)]
    found = [kind for kind in every if canonical(kind.name) == canonical(name)]
    if len(found) > 1:
        raise EvenhandError(
            f"Several rubrics have a kind named {name!r}.", Fix("Say which", rubric="NAME")
        )
    if not found:
        known = listed((repr(kind.name) for kind in every), 15)
        raise EvenhandError(
            f"Run {run.id} has no kind of failure named {name[:LONGEST_NAME]!r}.",
            f"There are {known}." if every else Fix("Sort its failures first", "failures", run.id),
        )
    return found[0]
