"""Kinds of failure."""

from dataclasses import dataclass

OTHER = "other"
"""What is reported for the failures that fit no kind."""
LONGEST_NAME = 80
LONGEST_DESCRIPTION = 600


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    """It belongs to a criterion, and so carries over from run to run."""

    id: int
    criterion: str
    """Empty for cases that have no rubric."""
    name: str
    description: str
    check: str | None
    """The check whose failure it stands for. None where a model sorts cases into it."""
    merged_into: int | None
