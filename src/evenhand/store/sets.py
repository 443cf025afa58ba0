"""Stored sets and their cases."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row, delete, func, select, update

from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.stored_set import Origin, SetCase, StoredSet
from evenhand.store import counters
from evenhand.store.shared_texts import SharedTexts
from evenhand.store.sql import insert_all
from evenhand.store.tables.base import now
from evenhand.store.tables.sets import set_cases, sets

_NUMBERS = range(2**31)


def add(db: Connection, name: str, reading: Origin, cases: list[SetCase]) -> StoredSet:
    added = sets.insert().values(
        id=counters.take(db, "sets"), name=name, size=len(cases), reading=reading, created_at=now()
    )
    stored = StoredSet(**db.execute(added.returning(sets)).one()._asdict())
    shared = SharedTexts(db)
    insert_all(db, set_cases, (_row(stored.id, case, shared) for case in cases))
    counters.take(db, _cases_counter(stored.id), max((case.number for case in cases), default=0))
    return stored


def find(db: Connection, set_id: int) -> StoredSet | None:
    row = db.execute(select(sets).filter_by(id=set_id)).first() if set_id in _NUMBERS else None
    return StoredSet(**row._asdict()) if row else None


def recent(db: Connection, limit: int | None = None, offset: int = 0) -> list[StoredSet]:
    query = select(sets).order_by(sets.c.id.desc()).limit(limit).offset(offset)
    return [StoredSet(**row._asdict()) for row in db.execute(query)]


def remove(db: Connection, set_id: int) -> None:
    db.execute(delete(set_cases).filter_by(set_id=set_id))
    db.execute(delete(sets).filter_by(id=set_id))


def cases_of(
    db: Connection, set_id: int, limit: int | None = None, offset: int = 0
) -> Iterable[SetCase]:
    query = select(set_cases).filter_by(set_id=set_id).order_by(set_cases.c.number)
    shared = SharedTexts(db)
    return (_case(row, shared) for row in db.execute(query.limit(limit).offset(offset)))


def case_at(db: Connection, set_id: int, number: int) -> SetCase | None:
    query = select(set_cases).filter_by(set_id=set_id, number=number)
    row = db.execute(query).first() if number in _NUMBERS else None
    return _case(row, SharedTexts(db)) if row else None


def number_of(db: Connection, set_id: int, case_id: str) -> int | None:
    query = select(set_cases.c.number).filter_by(set_id=set_id, id_fingerprint=fingerprint(case_id))
    number: int | None = db.scalar(query)
    return number


def new_number(db: Connection, set_id: int) -> int:
    return counters.take(db, _cases_counter(set_id))


def _cases_counter(set_id: int) -> str:
    return f"cases of set {set_id}"


def cases_before(db: Connection, set_id: int, number: int) -> int:
    earlier = (set_cases.c.set_id == set_id, set_cases.c.number < number)
    return db.scalar(select(func.count()).where(*earlier)) or 0


def put_case(db: Connection, set_id: int, case: SetCase) -> None:
    remove_case(db, set_id, case.number)
    db.execute(set_cases.insert().values(_row(set_id, case, SharedTexts(db))))
    _resize(db, set_id, 1)


def remove_case(db: Connection, set_id: int, number: int) -> None:
    removed = db.execute(delete(set_cases).filter_by(set_id=set_id, number=number))
    _resize(db, set_id, -removed.rowcount)


def _resize(db: Connection, set_id: int, change: int) -> None:
    db.execute(update(sets).filter_by(id=set_id).values(size=sets.c.size + change))


def _row(set_id: int, one: SetCase, shared: SharedTexts) -> dict[str, Any]:
    return {
        "set_id": set_id,
        "number": one.number,
        "id_fingerprint": fingerprint(one.case.id),
        "body": shared.packed_case(one.case),
        "ratings": one.ratings,
    }


def _case(row: Row[Any], shared: SharedTexts) -> SetCase:
    return SetCase(number=row.number, case=shared.unpacked_case(row.body), ratings=row.ratings)
