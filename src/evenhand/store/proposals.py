"""Kept proposals."""

from typing import Any

from sqlalchemy import Connection, Row, select, update

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.proposal import Change, Proposal
from evenhand.store import counters
from evenhand.store.tables.base import now
from evenhand.store.tables.refinement import proposals

_LARGEST_ID = 2**31 - 1


def _proposal(row: Row[Any]) -> Proposal:
    return Proposal(**{name: value for name, value in row._asdict().items() if name != "criterion"})


def add(db: Connection, run_id: int, base_version_id: int, change: Change) -> Proposal:
    added = proposals.insert().values(
        id=counters.take(db, "proposals"),
        run_id=run_id,
        base_version_id=base_version_id,
        criterion=change.rubric.criterion_key,
        change=change,
        created_at=now(),
        dropped=False,
    )
    return _proposal(db.execute(added.returning(proposals)).one())


def get(db: Connection, number: int | None = None) -> Proposal:
    """That proposal, or the latest. Dropped ones are not found."""
    query = select(proposals).where(~proposals.c.dropped).order_by(proposals.c.id.desc())
    if number is not None:
        query = query.where(proposals.c.id == (number if 0 < number <= _LARGEST_ID else 0))
    if row := db.execute(query.limit(1)).first():
        return _proposal(row)
    if number is None:
        raise EvenhandError("This workspace keeps no proposals.", Fix("Make one", "refine"))
    raise EvenhandError(f"There is no proposal {number}.", Fix("List them", "proposal list"))


def kept(db: Connection, run_id: int | None = None) -> list[Proposal]:
    """Newest first."""
    query = select(proposals).where(~proposals.c.dropped).order_by(proposals.c.id.desc())
    if run_id is not None:
        query = query.where(proposals.c.run_id == run_id)
    return [_proposal(row) for row in db.execute(query)]


def on_criterion(db: Connection, criterion: str) -> list[Proposal]:
    """Oldest first, with the dropped ones."""
    query = select(proposals).where(proposals.c.criterion == criterion).order_by(proposals.c.id)
    return [_proposal(row) for row in db.execute(query)]


def mark_saved(db: Connection, number: int, label: str) -> None:
    db.execute(update(proposals).where(proposals.c.id == number).values(saved=label))


def drop(db: Connection, number: int) -> None:
    db.execute(update(proposals).where(proposals.c.id == number).values(dropped=True))
