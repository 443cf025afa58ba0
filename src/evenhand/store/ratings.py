"""People's grades. They are appended, never overwritten."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, select

from evenhand.domain.rating import HumanGrade, Occasion, Rating, human_grade
from evenhand.store.sql import batches, insert_all, upsert
from evenhand.store.tables.base import now
from evenhand.store.tables.ratings import human_grades, ratings
from evenhand.store.tables.runs import results

_OWN = ratings.c.occasion != Occasion.AGREED.value


def add(db: Connection, new: Iterable[Rating]) -> None:
    """Append ratings, and bring the human grades that they touch up to date."""
    moment = now()
    for batch in batches(new):
        insert_all(db, ratings, (_row(rating, moment) for rating in batch))
        for criterion, keys in _keys_by_criterion(batch).items():
            _refresh_human_grades(db, criterion, keys)


def add_unless_known(db: Connection, new: Iterable[Rating]) -> int:
    """Add those that differ from the rater's last on the same occasion; return how many.

    So importing a file again neither adds anything nor undoes a grade given since.
    """
    added = 0
    for batch in batches(new):
        last = {
            _slot(rating): (rating.grade, rating.reason)
            for criterion, keys in _keys_by_criterion(batch).items()
            for history in histories(db, criterion, keys).values()
            for rating in history
        }
        fresh = [r for r in batch if last.get(_slot(r)) != (r.grade, r.reason)]
        add(db, fresh)
        added += len(fresh)
    return added


def histories(
    db: Connection, criterion: str, response_keys: Iterable[str] | None = None
) -> dict[str, list[Rating]]:
    """Every rating on a criterion, oldest first, by response key."""
    query = select(ratings).where(ratings.c.criterion == criterion).order_by(ratings.c.id)
    queries = (
        [query]
        if response_keys is None
        else (query.where(ratings.c.response_key.in_(b)) for b in batches(set(response_keys)))
    )
    found = defaultdict(list)
    for part in queries:
        for row in db.execute(part):
            found[row.response_key].append(from_row(row))
    return dict(found)


def current(
    db: Connection, criterion: str, response_keys: Iterable[str] | None = None
) -> dict[str, HumanGrade]:
    """The human grade of each response that has one, with each rater's own."""
    return {key: human_grade(h) for key, h in histories(db, criterion, response_keys).items()}


def blind_grades(db: Connection, criterion: str) -> dict[str, dict[str, int]]:
    """Each rater's latest blind grade, by response key."""
    query = select(ratings.c.response_key, ratings.c.rater, ratings.c.grade).where(
        ratings.c.criterion == criterion,
        ratings.c.blind,
        _OWN,
    )
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for key, rater, grade in db.execute(query.order_by(ratings.c.id)).all():
        found[key][rater] = grade
    return dict(found)


def never_blind(db: Connection, criterion: str) -> set[str]:
    """The keys of the graded responses that no one has graded blind."""
    blind = select(ratings.c.id).where(
        ratings.c.response_key == human_grades.c.response_key,
        ratings.c.criterion == criterion,
        ratings.c.blind,
    )
    query = select(human_grades.c.response_key).filter_by(criterion=criterion, blind=False)
    return set(db.scalars(query.where(~blind.exists())))


def own_grades(db: Connection, run_id: int | None) -> Sequence[Row[str, str, str, int, str, bool]]:
    """Raters' own grades of a run's responses, or of all, oldest first."""
    query = select(*ratings.c["response_key", "criterion", "rater", "grade", "reason", "blind"])
    rows = db.execute(query.where(_OWN).order_by(ratings.c.id)).all()
    if run_id is None:
        return rows
    in_run = select(results.c.response_key, results.c.criterion).filter_by(run_id=run_id)
    wanted = set(map(tuple, db.execute(in_run).all()))
    return [row for row in rows if row[:2] in wanted]


def bare_grades(
    db: Connection, criterion: str
) -> Sequence[Row[int, str, str, int, bool, str, int | None]]:
    """Every rating on a criterion, oldest first, without its reason and its time."""
    columns = ratings.c["id", "response_key", "rater", "grade", "blind", "occasion", "occasion_id"]
    return db.execute(select(*columns).filter_by(criterion=criterion).order_by(ratings.c.id)).all()


def times(db: Connection, ids: Iterable[int]) -> dict[int, datetime]:
    query = select(ratings.c.id, ratings.c.created_at)
    return {
        row.id: row.created_at
        for batch in batches(ids)
        for row in db.execute(query.where(ratings.c.id.in_(batch)))
    }


def from_row(row: Row[Any]) -> Rating:
    fields = row._asdict()
    return Rating(occasion=Occasion(fields.pop("occasion")), **fields)


def _row(rating: Rating, moment: object) -> dict[str, Any]:
    row = {name: getattr(rating, name) for name in ratings.c.keys() if name != "id"}  # noqa: SIM118
    return row | {"occasion": rating.occasion.value, "created_at": rating.created_at or moment}


def _slot(rating: Rating) -> tuple[object, ...]:
    return rating.response_key, rating.criterion, rating.rater, rating.occasion, rating.occasion_id


def _keys_by_criterion(batch: list[Rating]) -> dict[str, set[str]]:
    keys = defaultdict(set)
    for rating in batch:
        keys[rating.criterion].add(rating.response_key)
    return keys


def _refresh_human_grades(db: Connection, criterion: str, keys: set[str]) -> None:
    rows = (
        {
            "response_key": key,
            "criterion": criterion,
            "grade": human.grade,
            "raters": len(human.ratings),
            "disputed": human.disputed,
            "blind": human.blind,
            "reason": human.reason,
        }
        for key, human in current(db, criterion, keys).items()
    )
    upsert(db, human_grades, rows, update=["grade", "raters", "disputed", "blind", "reason"])
