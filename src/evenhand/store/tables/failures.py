"""Kinds of failure, and the failed results that were sorted into them."""

from sqlalchemy import Column, ForeignKey, Integer, Table, Text

from evenhand.store.tables.base import Prose, metadata

failure_kinds = Table(
    "failure_kinds",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("criterion", Prose, nullable=False),
    Column("name", Prose, nullable=False),
    Column("description", Prose, nullable=False),
    Column("check", Prose),
    Column("merged_into", Integer),
)

failures = Table(
    "failures",
    metadata,
    Column("run_id", ForeignKey("runs.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("criterion", Prose, nullable=False),
    Column("kind_id", ForeignKey("failure_kinds.id")),  # null where none fits
    Column("reason", Prose),
    Column("reason_fingerprint", Text, nullable=False, index=True),
)
