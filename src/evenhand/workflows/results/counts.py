"""Counts that pages show again and again."""

from evenhand.domain.grading import Progress
from evenhand.domain.result import Counts
from evenhand.store import grading, results
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.heading import RunHeading


def tally_of(store: Workspace, run: RunHeading) -> tuple[Counts, int]:
    """The counts by outcome, and how many results have none yet."""
    with store.reading() as db:
        return results.tally(db, run.id)


def progress_of(store: Workspace, run: RunHeading, rater: str) -> Progress:
    with store.reading() as db:
        return grading.progress(db, run.id, rater)
