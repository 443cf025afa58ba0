"""Numbers that are never used twice, so that a stale page or script cannot hit a newcomer."""

from sqlalchemy import Connection, select

from evenhand.store.sql import upsert
from evenhand.store.tables.housekeeping import counters


def take(db: Connection, name: str, count: int = 1) -> int:
    """The next number of that series, or the last of the next `count`."""
    last: int = (db.scalar(select(counters.c.last).filter_by(name=name)) or 0) + count
    upsert(db, counters, [{"name": name, "last": last}], update=["last"])
    return last
