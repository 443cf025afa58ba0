"""What `evenhand grade` does: fetch a rater's blind queue, and save a grade."""

from evenhand.workflows.grading.run_queue import grade_item as save
from evenhand.workflows.grading.run_queue import ungraded_items as queue

__all__ = ["queue", "save"]
