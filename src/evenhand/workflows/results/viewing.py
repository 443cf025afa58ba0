"""What a page needs to know before, and while, it shows the judge's grades."""

from collections.abc import Sequence

from evenhand.domain.grading import GradingItem
from evenhand.domain.result import Result
from evenhand.store import grading, paging, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.heading import RunHeading
from evenhand.workflows.results.inspection import ResultDetail, detail_of


def would_spoil(store: Workspace, run: RunHeading, shown: Sequence[Result], rater: str) -> int:
    """How many of these the rater could still grade blind, and no longer could once shown."""
    telling = [one.position for one in shown if one.rubric and (one.grade or one.human_grade)]
    with store.reading() as db:
        return paging.still_blind(db, run.id, telling, rater)


def detail_at(store: Workspace, run: RunHeading, position: int) -> ResultDetail | None:
    with store.reading() as db:
        stored = runs.get(db, run.id)
        found = paging.results_at(db, stored, [position])
        return detail_of(db, stored, found[0]) if found else None


def mark_of(store: Workspace, item: GradingItem) -> str | None:
    """Whoever gave it, which the item itself keeps from a rater who has not graded."""
    with store.reading() as db:
        return grading.marks_of(db, [item.response_key]).get((item.response_key, item.criterion))
