"""Proposed changes to rubrics, and the cases that tested them."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from evenhand.domain.proposal import Change
from evenhand.store.tables.base import Document, Moment, Prose, metadata

# Only stored format 0001 wrote these: the cases that it kept back from refinements.
seals = Table(
    "seals",
    metadata,
    Column("criterion", Prose, primary_key=True),
    Column("unit", Text, primary_key=True),
    Column("sealed", Boolean, nullable=False),
)

# One row each time that a response tested a new candidate.
looks = Table(
    "looks",
    metadata,
    Column("criterion", Prose, primary_key=True),
    Column("response_key", Text, primary_key=True),
    Column("candidate", Text, primary_key=True),
)

proposals = Table(
    "proposals",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("run_id", ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
    Column("base_version_id", ForeignKey("rubric_versions.id"), nullable=False),
    Column("criterion", Prose, nullable=False, index=True),
    Column("change", Document(Change), nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("saved", Prose),
    Column("dropped", Boolean, nullable=False),  # the row stays, since it counts as a flat round
)
