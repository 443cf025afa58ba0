"""Scales, whole conversations and fine scores."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    """Stored documents gain fields, which an older release would misread."""
    _keep_every_turn()
    _keep_scores_and_costs()


def _keep_every_turn() -> None:
    op.add_column("responses", sa.Column("whole_fingerprint", sa.Text()))
    op.add_column("responses", sa.Column("turns", sa.Text()))
    op.add_column("judgements", sa.Column("prompt_opening_key", sa.Text()))


def _keep_scores_and_costs() -> None:
    op.add_column("results", sa.Column("score", sa.Float()))
    op.add_column("judgements", sa.Column("cached_input_tokens", sa.Integer()))
    op.add_column("judgements", sa.Column("usd", sa.Float()))
