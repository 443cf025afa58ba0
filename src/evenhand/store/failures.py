"""Kinds of failure, and which failed result is of which."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, func, select, update

from evenhand.domain.failure import Kind
from evenhand.domain.fingerprint import fingerprint
from evenhand.store.sql import batches, upsert
from evenhand.store.tables.failures import failure_kinds, failures


class Sorted(NamedTuple):
    kind_id: int | None
    reason: str | None


def kinds(db: Connection, criterion: str) -> list[Kind]:
    """Oldest first, with those that were merged into others."""
    query = select(failure_kinds).filter_by(criterion=criterion).order_by(failure_kinds.c.id)
    return [Kind(**row._asdict()) for row in db.execute(query)]


def add_kind(db: Connection, criterion: str, name: str, description: str, check: str | None) -> int:
    row = {"criterion": criterion, "name": name, "description": description, "check": check}
    added: int = (
        db.execute(failure_kinds.insert().values(row).returning(failure_kinds.c.id)).one().id
    )
    return added


def reword(db: Connection, kind: Kind, name: str, description: str) -> None:
    db.execute(
        update(failure_kinds).filter_by(id=kind.id).values(name=name, description=description)
    )


def merge(db: Connection, kind: Kind, into: Kind) -> None:
    moved = (failure_kinds.c.id == kind.id) | (failure_kinds.c.merged_into == kind.id)
    db.execute(update(failure_kinds).where(moved).values(merged_into=into.id))
    db.execute(update(failures).filter_by(kind_id=kind.id).values(kind_id=into.id))


def of_run(db: Connection, run_id: int) -> dict[int, Sorted]:
    """By position."""
    rows = db.execute(select(failures).filter_by(run_id=run_id))
    return {row.position: Sorted(row.kind_id, row.reason) for row in rows}


def record(db: Connection, run_id: int, criterion: str, found: dict[int, Sorted]) -> None:
    shared = {"run_id": run_id, "criterion": criterion}
    rows = (
        shared | one._asdict() | {"position": at, "reason_fingerprint": fingerprint(one.reason)}
        for at, one in found.items()
    )
    upsert(db, failures, rows, update=["kind_id", "reason", "reason_fingerprint"])


def kinds_given(db: Connection, criterion: str, reasons: Iterable[str]) -> dict[str, int]:
    """The kind that each of these reasons was sorted into before, in any run."""
    found: dict[str, int] = {}
    for batch in batches(set(reasons)):
        query = select(failures.c.reason, failures.c.kind_id).where(
            failures.c.reason_fingerprint.in_([fingerprint(reason) for reason in batch]),
            failures.c.criterion == criterion,
            failures.c.kind_id.is_not(None),
        )
        found |= {row.reason: row.kind_id for row in db.execute(query)}
    return found


def run_before(db: Connection, run_id: int, criterion: str) -> int | None:
    """The latest earlier run whose failures on that criterion were sorted."""
    earlier = (failures.c.run_id < run_id, failures.c.criterion == criterion)
    latest: int | None = db.scalar(select(func.max(failures.c.run_id)).where(*earlier))
    return latest
