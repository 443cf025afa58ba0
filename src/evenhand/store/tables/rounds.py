"""Calibration rounds, reliability checks and newcomers' rounds."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from evenhand.store.tables.base import Document, Moment, Prose, metadata

rounds = Table(
    "rounds",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("raters", Document(tuple[str, ...]), nullable=False),
    Column("run_id", ForeignKey("runs.id")),
    Column("repeat_of", ForeignKey("rounds.id")),
    Column("opened_at", Moment, nullable=False),
    Column("closed_at", Moment),
)

round_items = Table(
    "round_items",
    metadata,
    Column("round_id", ForeignKey("rounds.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("response_key", ForeignKey("responses.key"), nullable=False, index=True),
    Column("criterion", Prose, nullable=False),
    Column("rubric_version_id", ForeignKey("rubric_versions.id"), nullable=False),
    Column("intended", Integer),
    Column("discussed", Boolean, nullable=False),
)

# Closing a round copies these to `ratings`. Until then no report or export can come upon them.
round_grades = Table(
    "round_grades",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("round_id", ForeignKey("rounds.id"), nullable=False, index=True),
    Column("position", Integer, nullable=False),
    Column("rater", Prose, nullable=False),
    Column("grade", Integer, nullable=False),
    Column("reason", Prose),
    Column("blind", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
)


# All the responses of the file that a round was made from, for later changes and rounds.
round_pools = Table(
    "round_pools",
    metadata,
    Column("round_id", ForeignKey("rounds.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("case_id", Prose, nullable=False),
    Column("response_key", ForeignKey("responses.key"), nullable=False, index=True),
    Column("grade", Integer),  # another tool's, if the file had one
)
