"""Whether a run is going, and taking up one that is not."""

from dataclasses import replace

from evenhand.domain.run import Run, Status
from evenhand.store import locks, runs, trials
from evenhand.store.workspace import Workspace
from evenhand.workflows.runs.execution import lock_of, still_going
from evenhand.workflows.runs.workers.handover import is_with_workers, withdraw


def is_going(store: Workspace, run_id: int) -> bool:
    """Whether any process, or the workers, are at work on a run that has not ended."""
    return locks.is_held(store, lock_of(run_id)) or is_with_workers(store, run_id)


def reopen(store: Workspace, run: Run, *, for_workers: bool, max_cost: float | None) -> Run:
    """Workers share the work on a run that they have already. Anyone else would repeat it."""
    plan = replace(run.plan, max_cost=max_cost)
    with locks.holding(store, lock_of(run.id)) as held:
        if not held:
            raise still_going(run.id)
        if run.ended_early:
            withdraw(store, run.id)
        elif not for_workers and is_with_workers(store, run.id):
            raise still_going(run.id)
        with store.writing() as db:
            if run.rerun_of is not None:
                trials.take_later_answers(db, run.id, run.rerun_of)
            runs.set_status(db, run.id, Status.UNFINISHED)
            runs.set_plan(db, run.id, plan)
    return replace(run, plan=plan, status=Status.UNFINISHED, finished_at=None, stopped_by=None)
