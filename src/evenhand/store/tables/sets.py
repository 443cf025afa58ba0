"""Sets that were uploaded or typed in. A run copies its cases, so editing a set changes no run."""

from sqlalchemy import Column, ForeignKey, Integer, Table, Text, UniqueConstraint

from evenhand.domain.case import Case
from evenhand.domain.rating import FileRating
from evenhand.domain.stored_set import Origin
from evenhand.store.tables.base import Document, Moment, Prose, metadata

sets = Table(
    "sets",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Prose, nullable=False),
    Column("size", Integer, nullable=False),
    Column("reading", Document(Origin), nullable=False),
    Column("created_at", Moment, nullable=False),
)

set_cases = Table(
    "set_cases",
    metadata,
    Column("set_id", ForeignKey("sets.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("id_fingerprint", Text, nullable=False),  # an id may be too long for an index
    Column("body", Document(Case), nullable=False),
    Column("ratings", Document(tuple[FileRating, ...]), nullable=False),
    UniqueConstraint("set_id", "id_fingerprint"),
)
