"""Numbers that were handed out, and the web app's work in the background."""

from sqlalchemy import Column, Integer, Table, Text

from evenhand.store.tables.base import Prose, metadata

# The highest number so far, so that one which was deleted never comes to mean something else.
counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("last", Integer, nullable=False),
)

# Written as a job starts, in case it never ends, and removed if it ends well.
jobs = Table(
    "jobs",
    metadata,
    Column("key", Text, primary_key=True),
    Column("error", Prose, nullable=False),
)
