"""Stopping a run, wherever it is being carried out."""

from evenhand.domain.errors import EvenhandError
from evenhand.domain.run import Status
from evenhand.store import runs
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.results.inspection import RunEntry, entry_of


def cancel(run: int | None = None, *, workspace: WorkspaceLike = None) -> RunEntry:
    """What it has finished is kept, and it can be resumed."""
    with opened(workspace, create=False) as store, store.writing() as db:
        stored = runs.get(db, run)
        if stored.status is Status.FINISHED:
            raise EvenhandError(f"Run {stored.id} has finished, so there is nothing to cancel.")
        runs.set_status(db, stored.id, Status.CANCELLED)
        return entry_of(db, runs.get(db, stored.id))
