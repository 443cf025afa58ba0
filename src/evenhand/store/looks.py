"""How many changes each graded response has tested."""

from collections.abc import Iterable

from sqlalchemy import Connection, func, select

from evenhand.store.sql import upsert
from evenhand.store.tables.refinement import looks


def add(db: Connection, criterion: str, response_keys: Iterable[str], candidate: str) -> None:
    """Testing the same candidate again reveals nothing new, and is not counted."""
    look = {"criterion": criterion, "candidate": candidate}
    upsert(db, looks, (look | {"response_key": key} for key in response_keys))


def counts(db: Connection, criterion: str) -> dict[str, int]:
    """By response key."""
    query = select(looks.c.response_key, func.count()).where(looks.c.criterion == criterion)
    return {row[0]: row[1] for row in db.execute(query.group_by(looks.c.response_key))}
