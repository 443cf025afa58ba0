"""What `evenhand grade` does: fetch a rater's blind queue, save a grade, and give a run out."""

from evenhand.workflows.grading.assignment import assign
from evenhand.workflows.grading.run_queue import grade_item as save
from evenhand.workflows.grading.run_queue import ungraded_items as queue

__all__ = ["assign", "queue", "save"]
