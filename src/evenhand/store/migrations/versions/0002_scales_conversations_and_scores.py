"""Scales, whole conversations and fine scores."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    """Stored documents gain fields, which an older release would misread."""
    _keep_every_turn()
    _never_reuse_numbers()
    _remember_jobs()
    _keep_kinds_of_failure()
    _keep_scores_and_costs()
    _track_who_grades_what()


def _keep_every_turn() -> None:
    op.add_column("responses", sa.Column("whole_fingerprint", sa.Text()))
    op.add_column("responses", sa.Column("turns", sa.Text()))
    op.add_column("responses", sa.Column("opening", sa.Text()))
    op.add_column("judgements", sa.Column("prompt_opening_key", sa.Text()))


def _keep_scores_and_costs() -> None:
    op.add_column("results", sa.Column("score", sa.Float()))
    op.add_column("judgements", sa.Column("cached_input_tokens", sa.Integer()))
    op.add_column("judgements", sa.Column("usd", sa.Float()))


def _track_who_grades_what() -> None:
    op.create_table(
        "workbook_rows",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("rater", sa.Text(), nullable=False),
        sa.Column("grade_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("code", "rater", name=op.f("pk_workbook_rows")),
    )
    op.create_table(
        "round_pools",
        sa.Column("round_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("case_id", sa.Text(), nullable=False),
        sa.Column("response_key", sa.Text(), nullable=False),
        sa.Column("grade", sa.Integer()),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], name=op.f("fk_round_pools_round_id")),
        sa.ForeignKeyConstraint(
            ["response_key"], ["responses.key"], name=op.f("fk_round_pools_response_key")
        ),
        sa.PrimaryKeyConstraint("round_id", "position", name=op.f("pk_round_pools")),
    )
    op.create_index(op.f("ix_round_pools_response_key"), "round_pools", ["response_key"])
    op.create_table(
        "run_raters",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("raters", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("fk_run_raters_run_id")),
        sa.PrimaryKeyConstraint("run_id", name=op.f("pk_run_raters")),
    )
    # Format 0001 kept a round's file as a run with no judge. It is offered to no rater.
    op.execute("INSERT INTO run_raters SELECT id, '[]' FROM runs WHERE judge_name = 'none'")


def _never_reuse_numbers() -> None:
    op.create_table(
        "counters",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("last", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_counters"),
    )
    for table in ("sets", "proposals", "rounds"):
        op.execute(
            f"INSERT INTO counters SELECT '{table}', id FROM {table} ORDER BY id DESC LIMIT 1"
        )
    op.execute(
        "INSERT INTO counters SELECT 'cases of set ' || CAST(set_id AS TEXT), max(number) "
        "FROM set_cases GROUP BY set_id"
    )


def _remember_jobs() -> None:
    op.create_table(
        "jobs",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_jobs"),
    )


def _keep_kinds_of_failure() -> None:
    op.create_table(
        "failure_kinds",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("criterion", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("check", sa.Text()),
        sa.Column("merged_into", sa.Integer()),
        sa.PrimaryKeyConstraint("id", name="pk_failure_kinds"),
    )
    op.create_table(
        "failures",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("criterion", sa.Text(), nullable=False),
        sa.Column("kind_id", sa.Integer()),
        sa.Column("reason", sa.Text()),
        sa.Column("reason_fingerprint", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_failures_run_id"),
        sa.ForeignKeyConstraint(["kind_id"], ["failure_kinds.id"], name="fk_failures_kind_id"),
        sa.PrimaryKeyConstraint("run_id", "position", name="pk_failures"),
    )
    op.create_index("ix_failures_reason_fingerprint", "failures", ["reason_fingerprint"])
