"""What became of work in the background, for after a restart."""

from sqlalchemy import Connection, delete, select

from evenhand.store.sql import upsert
from evenhand.store.tables.housekeeping import jobs


def note(db: Connection, key: str, error: str) -> None:
    upsert(db, jobs, [{"key": key, "error": error}], update=["error"])


def forget(db: Connection, key: str) -> None:
    db.execute(delete(jobs).filter_by(key=key))


def error_of(db: Connection, key: str) -> str | None:
    error: str | None = db.scalar(select(jobs.c.error).filter_by(key=key))
    return error
