"""Scales, whole conversations and fine scores."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    """Stored documents gain fields, which an older release would misread."""
    _keep_every_turn()


def _keep_every_turn() -> None:
    op.add_column("responses", sa.Column("whole_fingerprint", sa.Text()))
    op.add_column("responses", sa.Column("turns", sa.Text()))
    op.add_column("judgements", sa.Column("prompt_opening_key", sa.Text()))
