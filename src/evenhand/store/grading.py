"""A rater's queue in a run. No query here reads the judge's grades."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, func, select

from evenhand.domain.grading import OwnGrade, Progress
from evenhand.domain.rating import Occasion
from evenhand.domain.result import Outcome
from evenhand.store.marks import Label
from evenhand.store.sql import batches, upsert
from evenhand.store.tables.ratings import marks, ratings, run_raters, workbook_rows
from evenhand.store.tables.runs import results


class Entry(NamedTuple):
    position: int
    response_key: str
    criterion: str
    rubric_version_id: int


_ENTRIES = select(*(results.c[name] for name in Entry._fields))
_GRADABLE = results.c.response_key.is_not(None) & results.c.rubric_version_id.is_not(None)
_NOT_AGREED = ratings.c.occasion != Occasion.AGREED.value


def entries_at(db: Connection, run_id: int, positions: Iterable[int]) -> list[Entry]:
    """In the order asked for. Positions with nothing to grade are left out."""
    wanted = list(positions)
    query = _ENTRIES.where(results.c.run_id == run_id, _GRADABLE)
    found = {
        row.position: Entry(*row)
        for batch in batches(wanted)
        for row in db.execute(query.where(results.c.position.in_(batch)))
    }
    return [found[position] for position in wanted if position in found]


def entries_after(
    db: Connection, run_id: int, position: int, limit: int | None, ungraded_by: str | None
) -> list[Entry]:
    query = _ENTRIES.where(_queued(run_id), results.c.position > position)
    if ungraded_by is not None:
        query = query.where(~_graded_by(ungraded_by))
    return [Entry(*row) for row in db.execute(query.order_by(results.c.position).limit(limit))]


def entries_with(db: Connection, run_id: int, response_key: str) -> list[Entry]:
    """One for each criterion on which the run has that response."""
    # The sum keeps SQLite on the index of responses.
    query = _ENTRIES.where(results.c.response_key == response_key, results.c.run_id + 0 == run_id)
    first: dict[str, Entry] = {}
    for row in db.execute(query.where(_GRADABLE).order_by(results.c.position)):
        first.setdefault(row.criterion, Entry(*row))
    return list(first.values())


def neighbours(db: Connection, run_id: int, position: int) -> tuple[int | None, int | None]:
    """Where the responses before and after this one first stand."""
    at = results.c.position
    query = select(at).where(_queued(run_id, any_criterion=True)).limit(1)
    return (
        db.scalar(query.where(at < position).order_by(at.desc())),
        db.scalar(query.where(at > position).order_by(at)),
    )


def frame(db: Connection, run_id: int, version_id: int) -> dict[str, int]:
    """The positions of what `domain.spot_check.frame_of` gives, by response key."""
    query = (
        select(results.c.case_id, results.c.response_key, results.c.position)
        .where(results.c.run_id == run_id, results.c.rubric_version_id == version_id, _GRADABLE)
        .where(results.c.outcome.is_distinct_from(Outcome.SKIPPED.value))
    )
    by_case: dict[str, tuple[str, int]] = {}
    for case, key, position in db.execute(query.order_by(results.c.position)).all():
        by_case.setdefault(case, (key, position))
    return dict(by_case.values())


def progress(db: Connection, run_id: int, rater: str) -> Progress:
    query = select(func.count().filter(_graded_by(rater)), func.count()).select_from(results)
    graded, total = db.execute(query.where(_queued(run_id))).one()
    return Progress(graded=graded, total=total)


def own_grades(db: Connection, rater: str, keys: Iterable[str]) -> dict[tuple[str, str], OwnGrade]:
    """A rater's latest grades, by response key and criterion."""
    query = select(ratings).where(ratings.c.rater == rater, _NOT_AGREED).order_by(ratings.c.id)
    return {
        (row.response_key, row.criterion): OwnGrade(
            id=row.id, grade=row.grade, reason=row.reason, blind=row.blind
        )
        for batch in batches(set(keys))
        for row in db.execute(query.where(ratings.c.response_key.in_(batch)))
    }


def marks_of(db: Connection, keys: Iterable[str]) -> dict[tuple[str, str], Label | None]:
    return {
        (row.response_key, row.criterion): row.label
        for batch in batches(set(keys))
        for row in db.execute(select(marks).where(marks.c.response_key.in_(batch)))
    }


def raters(db: Connection) -> list[str]:
    """Everyone who has given a grade."""
    return sorted(db.scalars(select(ratings.c.rater).where(_NOT_AGREED).distinct()))


def raters_by_criterion(db: Connection) -> dict[str, set[str]]:
    """Every criterion with a human grade, in alphabetical order."""
    found: dict[str, set[str]] = {}
    query = select(ratings.c.criterion, ratings.c.rater).where(_NOT_AGREED).distinct()
    for criterion, rater in sorted(map(tuple, db.execute(query))):
        found.setdefault(criterion, set()).add(rater)
    return found


def workbook_bases(db: Connection, rater: str, codes: Iterable[str]) -> dict[str, int]:
    """The id of the grade that each of these rows stood for when it was last read."""
    query = select(workbook_rows).filter_by(rater=rater)
    return {
        row.code: row.grade_id
        for batch in batches(codes)
        for row in db.execute(query.where(workbook_rows.c.code.in_(batch)))
    }


def set_workbook_bases(db: Connection, rater: str, bases: Mapping[str, int]) -> None:
    rows = ({"code": code, "rater": rater, "grade_id": one} for code, one in bases.items())
    upsert(db, workbook_rows, rows, update=["grade_id"])


def chosen_raters(db: Connection, run_id: int) -> tuple[str, ...] | None:
    found: tuple[str, ...] | None = db.scalar(select(run_raters.c.raters).filter_by(run_id=run_id))
    return found


def choose_raters(db: Connection, run_id: int, names: Iterable[str]) -> None:
    upsert(db, run_raters, [{"run_id": run_id, "raters": tuple(names)}], update=["raters"])


def _queued(run_id: int, *, any_criterion: bool = False) -> ColumnElement[bool]:
    """A response that a run holds several times, as repeats do, is graded once."""
    earlier = results.alias()
    repeated = exists().where(
        earlier.c.response_key == results.c.response_key,
        earlier.c.criterion.is_not(None)
        if any_criterion
        else earlier.c.criterion == results.c.criterion,
        # The sum keeps SQLite on the index of responses, and off a scan of the run.
        earlier.c.run_id + 0 == run_id,
        earlier.c.position < results.c.position,
    )
    return (results.c.run_id == run_id) & _GRADABLE & ~repeated


def _graded_by(rater: str) -> ColumnElement[bool]:
    return exists().where(
        ratings.c.response_key == results.c.response_key,
        ratings.c.criterion == results.c.criterion,
        ratings.c.rater == rater,
        _NOT_AGREED,
    )
