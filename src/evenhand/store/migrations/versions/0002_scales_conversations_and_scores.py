"""Scales, whole conversations and fine scores."""

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    """Stored documents gain fields, which an older release would misread."""
