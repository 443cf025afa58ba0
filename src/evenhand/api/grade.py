"""What `evenhand grade` does: fetch a rater's blind queue, and save a grade."""

from evenhand.domain.grading import GradingItem
from evenhand.workflows.accounts.rater_names import known_spelling
from evenhand.workflows.grading.queue import grade_item as save
from evenhand.workflows.grading.queue import queue as page_of
from evenhand.workflows.project.opening import WorkspaceLike

__all__ = ["queue", "save"]


def queue(
    run: int | None = None, *, rater: str, again: bool = False, workspace: WorkspaceLike = None
) -> tuple[GradingItem, ...]:
    """What the rater has yet to grade in a run, or with `again` all of it, in the file's order."""
    name = known_spelling(rater, workspace=workspace)
    return page_of(run, rater=name, limit=None, ungraded=not again, workspace=workspace).items
