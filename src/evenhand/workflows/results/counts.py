"""Counts that pages show again and again. Only the first call's cost grows with the run."""

from evenhand.domain.grading import Progress
from evenhand.domain.result import Counts
from evenhand.store import grading, progress, ratings, results
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.heading import RunHeading
from evenhand.workflows.results.memo import Memory

_tallies: Memory[tuple[Counts, int]] = Memory(1000)
_progress: Memory[tuple[int, Progress]] = Memory(1000)


def tally_of(store: Workspace, run: RunHeading) -> tuple[Counts, int]:
    """The counts by outcome, and how many results have none yet."""
    if known := _tallies.recall(store, run):
        return known
    with store.reading() as db:
        return _tallies.keep(store, run, results.tally(db, run.id))


def progress_of(store: Workspace, run: RunHeading, rater: str) -> Progress:
    """How much the rater has graded. Only the ratings since the last call are read."""
    known = _progress.recall(store, run, rater)
    with store.reading() as db:
        counted, before = known or (
            0,
            Progress(graded=0, total=grading.progress(db, run.id, rater).total),
        )
        latest = ratings.latest_id(db)
        added = progress.first_grades(db, run.id, rater, counted, latest) if latest > counted else 0
    now = Progress(graded=before.graded + added, total=before.total)
    return _progress.keep(store, run, (latest, now), rater)[1]
