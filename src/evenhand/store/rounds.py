"""Rounds, their items and the grades given in them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, select, union, update

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.rating import Occasion, Rating
from evenhand.domain.round import Kind, Round, RoundGrade, RoundItem
from evenhand.store import counters
from evenhand.store import ratings as stored_ratings
from evenhand.store.sql import insert_all
from evenhand.store.tables.base import now
from evenhand.store.tables.ratings import ratings
from evenhand.store.tables.rounds import round_grades, round_items, round_pools, rounds

_LARGEST_ID = 2**31 - 1
_AGREED = ratings.c.occasion == Occasion.AGREED.value


class Pooled(NamedTuple):
    """A response of the file that a round was made from."""

    case_id: str
    response_key: str
    grade: int | None
    """Another tool's."""


def add(
    db: Connection,
    kind: Kind,
    raters: Sequence[str],
    run_id: int | None = None,
    repeat_of: int | None = None,
) -> Round:
    added = rounds.insert().values(
        id=counters.take(db, "rounds"),
        kind=kind.value,
        raters=tuple(raters),
        run_id=run_id,
        repeat_of=repeat_of,
        opened_at=now(),
    )
    return _round(db.execute(added.returning(rounds)).one())


def get(db: Connection, round_id: int | None = None) -> Round:
    """That round, or the latest."""
    query = select(rounds).order_by(rounds.c.id.desc()).limit(1)
    if round_id is not None:
        query = query.where(rounds.c.id == (round_id if 0 < round_id <= _LARGEST_ID else 0))
    if row := db.execute(query).first():
        return _round(row)
    if round_id is None:
        raise EvenhandError("There are no rounds yet.", Fix("Open one", "calibrate start"))
    raise EvenhandError(f"There is no round {round_id}.", Fix("List them", "calibrate status"))


def every(db: Connection) -> list[Round]:
    """Oldest first."""
    return [_round(row) for row in db.execute(select(rounds).order_by(rounds.c.id))]


def set_raters(db: Connection, round_id: int, raters: Sequence[str]) -> None:
    db.execute(update(rounds).where(rounds.c.id == round_id).values(raters=tuple(raters)))


def set_items(db: Connection, round_id: int, new: Iterable[RoundItem]) -> None:
    db.execute(delete(round_items).where(round_items.c.round_id == round_id))
    insert_all(db, round_items, (asdict(item) | {"round_id": round_id} for item in new))


def items(db: Connection, round_id: int, position: int | None = None) -> list[RoundItem]:
    query = select(*(column for column in round_items.c if column.name != "round_id"))
    if position is not None:
        query = query.filter_by(position=position if 0 <= position <= _LARGEST_ID else -1)
    rows = db.execute(query.where(round_items.c.round_id == round_id).order_by("position"))
    return [RoundItem(**row._asdict()) for row in rows]


def set_pool(db: Connection, round_id: int, pool: Iterable[Pooled]) -> None:
    rows = (one._asdict() | {"round_id": round_id, "position": n} for n, one in enumerate(pool))
    insert_all(db, round_pools, rows)


def pool(db: Connection, round_id: int) -> list[Pooled]:
    """Empty unless the round was made from a file."""
    query = select(*(round_pools.c[name] for name in Pooled._fields)).filter_by(round_id=round_id)
    return [Pooled(*row) for row in db.execute(query.order_by(round_pools.c.position))]


def add_grade(db: Connection, round_id: int, grade: RoundGrade) -> None:
    row = asdict(grade) | {"round_id": round_id, "created_at": now()}
    del row["id"]
    db.execute(round_grades.insert(), row)


def grades(
    db: Connection, round_id: int, rater: str | None = None, position: int | None = None
) -> list[RoundGrade]:
    """Each rater's latest grade of each item, in the order given."""
    query = select(*(column for column in round_grades.c if column.name != "round_id")).where(
        round_grades.c.round_id == round_id
    )
    if rater is not None:
        query = query.where(round_grades.c.rater == rater)
    if position is not None:
        query = query.where(round_grades.c.position == position)
    latest = {(row.position, row.rater): row for row in db.execute(query.order_by("id"))}
    return [RoundGrade(**row._asdict()) for row in latest.values()]


def close(db: Connection, round_id: int) -> None:
    db.execute(update(rounds).where(rounds.c.id == round_id).values(closed_at=now()))


def remove(db: Connection, round_id: int) -> None:
    """For a round in which no one has graded."""
    for table in (round_items, round_pools):
        db.execute(delete(table).where(table.c.round_id == round_id))
    db.execute(delete(rounds).where(rounds.c.id == round_id))


def discussed_responses(db: Connection) -> set[str]:
    """Those of closed rounds, and those with an agreed grade."""
    closed = select(round_items.c.response_key).join(rounds).where(rounds.c.closed_at.is_not(None))
    return set(db.scalars(union(closed, select(ratings.c.response_key).where(_AGREED))))


def agreed(db: Connection) -> dict[tuple[str, str], Rating]:
    """The latest agreed grades, by response key and criterion."""
    rows = db.execute(select(ratings).where(_AGREED).order_by(ratings.c.id))
    return {(row.response_key, row.criterion): stored_ratings.from_row(row) for row in rows}


def _round(row: Row[Any]) -> Round:
    fields: dict[str, Any] = row._asdict() | {"kind": Kind(row.kind)}
    return Round(**fields)
