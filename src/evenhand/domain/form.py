"""What a hosted judge is asked to reply with."""

from enum import StrEnum


class Form(StrEnum):
    """A model grades differently in each, so a validation or a correction holds only for one."""

    GRADE = "grade"
    """The grade alone, which is cheapest."""
    REASONS = "reasons"
    """Its reasons, then the grade."""
    SCORE = "score"
    """Its reasons, the grade, then a score to one decimal."""
