"""People's grades and marks."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, Table, Text

from evenhand.store.tables.base import Document, Moment, Prose, metadata

ratings = Table(
    "ratings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("response_key", ForeignKey("responses.key"), nullable=False),
    Column("criterion", Prose, nullable=False),
    Column("rater", Prose, nullable=False),
    Column("grade", Integer, nullable=False),
    Column("reason", Prose),
    Column("blind", Boolean, nullable=False),
    Column("occasion", Text, nullable=False),
    Column("occasion_id", Integer),
    Column("rubric_version_id", ForeignKey("rubric_versions.id")),
    Column("created_at", Moment, nullable=False),
    Index(None, "response_key", "criterion"),
    Index(None, "occasion", "rater"),
)

# Follows from `ratings`, and is kept in step by `store.ratings.add`, so that queries can
# filter and page by the human grade.
human_grades = Table(
    "human_grades",
    metadata,
    Column("response_key", ForeignKey("responses.key"), primary_key=True),
    Column("criterion", Prose, primary_key=True),
    Column("grade", Integer, nullable=False),
    Column("raters", Integer, nullable=False),
    Column("disputed", Boolean, nullable=False),
    Column("blind", Boolean, nullable=False),
    Column("reason", Prose),
)

marks = Table(
    "marks",
    metadata,
    Column("response_key", ForeignKey("responses.key"), primary_key=True),
    Column("criterion", Prose, primary_key=True),
    Column("label", Text),  # null once unmarked; the row stays, since the case has been exposed
    Column("created_at", Moment, nullable=False),
)

# Who has seen the judge's or a colleague's grade of what.
sightings = Table(
    "sightings",
    metadata,
    Column("response_key", ForeignKey("responses.key"), primary_key=True),
    Column("criterion", Prose, primary_key=True),
    Column("rater", Prose, primary_key=True),
)


# The grade that each row of a rater's workbook stood for when it was last read.
workbook_rows = Table(
    "workbook_rows",
    metadata,
    Column("code", Text, primary_key=True),
    Column("rater", Prose, primary_key=True),
    Column("grade_id", Integer, nullable=False),  # in `ratings` or `round_grades`
)

# Who grades a run, where a maker has chosen.
run_raters = Table(
    "run_raters",
    metadata,
    Column("run_id", ForeignKey("runs.id"), primary_key=True),
    Column("raters", Document(tuple[str, ...]), nullable=False),
)
