"""One result in full, for its page."""

from evenhand.domain.grading import GradingItem
from evenhand.store import grading, paging, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.heading import RunHeading
from evenhand.workflows.results.inspection import ResultDetail, detail_of


def detail_at(store: Workspace, run: RunHeading, position: int) -> ResultDetail | None:
    with store.reading() as db:
        stored = runs.get(db, run.id)
        found = paging.results_at(db, stored, [position])
        return detail_of(db, stored, found[0]) if found else None


def mark_of(store: Workspace, item: GradingItem) -> str | None:
    """Whoever gave it, which the item itself keeps from a rater who has not graded."""
    with store.reading() as db:
        return grading.marks_of(db, [item.response_key]).get((item.response_key, item.criterion))
