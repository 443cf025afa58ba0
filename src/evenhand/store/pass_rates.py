"""What slices and trends read, without loading a run's results."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic_core import from_json
from sqlalchemy import Connection, Text, case, func, select, type_coerce

from evenhand.domain.result import Outcome
from evenhand.store.sql import ROWS_AT_ONCE
from evenhand.store.tables.runs import cases, results


def case_fields(db: Connection, run_id: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each case's id, with its stored fields as plain JSON. Defaults are absent."""
    query = select(results.c.case_id, type_coerce(cases.c.body, Text)).join_from(results, cases)
    query = query.where(results.c.run_id == run_id, results.c.repeat == 0)
    last = None
    for rows in db.execute(query.order_by(results.c.position)).partitions(ROWS_AT_ONCE):
        for case_id, body in rows:
            if case_id != last:
                yield case_id, from_json(body)
            last = case_id


class Passes(NamedTuple):
    """Of one rubric version in one run."""

    groups: dict[tuple[float, int], int]
    """How many groups of cases have each count of passed and of checked results."""
    cases: int
    unchecked: int
    passing_grades: frozenset[int]


def passes(db: Connection, run_id: int, version_id: int) -> Passes:
    own = (results.c.run_id == run_id) & (results.c.rubric_version_id == version_id)
    checked = results.c.outcome.in_([Outcome.PASSED.value, Outcome.FAILED.value])
    alone = case((results.c.case_group.is_(None), results.c.case_id))
    by_group = (
        select(
            func.count().filter(results.c.outcome == Outcome.PASSED.value).label("passed"),
            func.count().label("checked"),
            func.count(results.c.case_id.distinct()).label("cases"),
        )
        .where(own, checked)
        .group_by(results.c.case_group, alone)
        .subquery()
    )
    kind = by_group.c.passed, by_group.c.checked
    kinds = db.execute(
        select(*kind, func.count(), func.sum(by_group.c.cases)).group_by(*kind)
    ).all()
    missing = results.c.outcome.is_(None) | (results.c.outcome == Outcome.ERROR.value)
    by_grade = select(results.c.passing_grade, func.count().filter(missing)).where(own)
    grades = db.execute(by_grade.group_by(results.c.passing_grade)).all()
    return Passes(
        groups={(passed, size): times for passed, size, times, _ in kinds},
        cases=sum(int(row[3]) for row in kinds),
        unchecked=sum(row[1] for row in grades),
        passing_grades=frozenset(row[0] for row in grades),
    )
