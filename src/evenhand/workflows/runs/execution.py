"""Carrying out a stored run, whole or in part. A worker and a local run share this code."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from evenhand.agents.protocol import Agent
from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix
from evenhand.domain.run import Run, Status
from evenhand.judges.protocol import Judge
from evenhand.store import locks, runs, trials
from evenhand.store.sql import batches
from evenhand.store.trials import Trial
from evenhand.store.workspace import Workspace
from evenhand.workflows.judging.asking import Judging
from evenhand.workflows.judging.cost import Spending
from evenhand.workflows.judging.ledger import Ledger
from evenhand.workflows.judging.task_pool import Tally, TaskPool
from evenhand.workflows.runs.trial import TrialRunner

SECONDS_BETWEEN_CANCEL_CHECKS = 0.5
_TRIALS_LOADED_AT_ONCE = 200


class Cancelled(Halt):
    """The run was ended from elsewhere, so there is no fault to record."""


class Callees:
    """Whom a run calls. Batches that are carried out side by side share seats and money."""

    def __init__(self, judge: Judge, agent: Agent | None = None) -> None:
        self.judge = judge
        self.agent = agent
        self.judge_seats = asyncio.Semaphore(judge.concurrency)
        self.spending = Spending(judge)
        self.agent_seats = asyncio.Semaphore(agent.concurrency if agent else 1)

    async def aclose(self) -> None:
        await self.judge.aclose()
        if self.agent:
            await self.agent.aclose()


@dataclass(frozen=True, slots=True)
class Execution:
    halt: Halt | None
    answers_paid_for: int
    replies_paid_for: int


async def execute(
    store: Workspace,
    run: Run,
    numbers: Sequence[int],
    callees: Callees,
    pool: TaskPool,
    on_trial: Callable[[str | None], None] = lambda error: None,
    patient: Callable[[], bool] = lambda: False,
) -> Execution:
    """Settle what those trials still owe. It ends early on a halt, or if the run is cancelled."""
    with store.reading() as db:
        versions = runs.rubric_versions(db, run)
        callees.spending.follow(db, run)
    judge, agent = callees.judge, callees.agent
    halt = None
    async with Ledger(store, run.id, patient) as ledger:
        judging = Judging(
            store, judge, callees.judge_seats, callees.spending, ledger, pool, cache=run.plan.cache
        )
        runner = TrialRunner(run.plan, versions, agent, callees.agent_seats, judging, ledger, pool)

        async def work(trial: Trial) -> None:
            on_trial(await runner.run(trial))

        seats = judge.concurrency + (agent.concurrency if agent else 0)
        working = asyncio.create_task(pool.work_through(_owing(store, run, numbers), work, seats))
        try:
            await _until_done_or_cancelled(store, run, working, pool, callees.spending)
        except Halt as fault:
            halt = None if isinstance(pool.halt, Cancelled) else pool.halt or fault
        finally:
            working.cancel()
            await asyncio.gather(working, return_exceptions=True)
    return Execution(halt, judging.answers_paid_for, runner.replies_paid_for)


async def execute_all(
    store: Workspace, run: Run, callees: Callees, listener: Listener = SILENT
) -> Execution:
    """Do all that a run still owes, errors included, then close the callees and the run."""
    try:
        with locks.holding(store, lock_of(run.id)) as held:
            if not held:
                raise still_going(run.id)
            return await _execute_and_conclude(store, run, callees, listener)
    finally:
        await callees.aclose()


def lock_of(run_id: int) -> str:
    """Held by the one process that carries the run out. Workers share theirs by batches."""
    return f"run-{run_id}"


def still_going(run_id: int) -> EvenhandError:
    return EvenhandError(
        f"Run {run_id} is still going, and to resume it would pay for its calls twice.",
        Fix("Wait for it, or stop it first", "cancel", run_id),
    )


async def _execute_and_conclude(
    store: Workspace, run: Run, callees: Callees, listener: Listener
) -> Execution:
    with store.reading() as db:
        numbers = trials.unsettled(db, run.id)
    task = "Asking and judging" if callees.agent else "Judging"
    pool = TaskPool()
    execution = await execute(
        store, run, numbers, callees, pool, Tally(listener, task, len(numbers)).add
    )
    if not isinstance(pool.halt, Cancelled):
        conclude(store, run, execution.halt)
    return execution


def conclude(store: Workspace, run: Run, halt: Halt | None) -> None:
    """After a halt, the cases never reached become errors, so that none drops out of sight."""
    with store.writing() as db:
        if runs.get(db, run.id).ended_early:
            return
        if halt:
            trials.fail_the_rest(db, run.id, f"The run stopped. {halt}")
        runs.set_status(db, run.id, Status.FINISHED, str(halt) if halt else None)


def _owing(store: Workspace, run: Run, numbers: Sequence[int]) -> Iterator[Trial]:
    for batch in batches(numbers, _TRIALS_LOADED_AT_ONCE):
        with store.reading() as db:
            loaded = trials.load(db, run.id, batch, owing=True)
        yield from loaded


async def _until_done_or_cancelled(
    store: Workspace, run: Run, working: asyncio.Task[None], pool: TaskPool, spending: Spending
) -> None:
    while True:
        await asyncio.wait([working], timeout=SECONDS_BETWEEN_CANCEL_CHECKS)
        if working.done():
            return working.result()
        with store.reading() as db:
            if runs.get(db, run.id).ended_early:
                # Before any seat is freed, or a batch that shares the seats would take it.
                pool.halt = Cancelled("The run was cancelled.")
                return None
            spending.follow(db, run)
