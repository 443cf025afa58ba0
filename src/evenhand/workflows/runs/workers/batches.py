"""How a worker carries out one batch of a run."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial

from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.events import Listener
from evenhand.domain.run import Run, Status
from evenhand.store import runs, trials
from evenhand.store.workspace import Workspace, WorkspaceError
from evenhand.workflows.judging.ledger import SECONDS_BETWEEN_TRIES
from evenhand.workflows.judging.task_pool import TaskPool
from evenhand.workflows.project.settings import Settings
from evenhand.workflows.runs.execution import Callees, Cancelled, conclude, execute
from evenhand.workflows.runs.launching import callees_of
from evenhand.workflows.runs.workers.pacer import shared_pacer

log = logging.getLogger("evenhand.worker")
_IDLE_SECONDS_BEFORE_CLOSING = 10.0


class _Log(Listener):
    def notice(self, message: str) -> None:
        log.info(message)


class BatchRunner:
    def __init__(self, store: Workspace, settings: Settings, own: Mapping[str, object]) -> None:
        """`own` holds the limits that this worker sets, whatever a run asks for."""
        self.stopping = False
        self._pools: dict[int, TaskPool] = {}
        """By run. Its batches share one, so that what stops one batch stops them all."""
        self._store = store
        self._settings = settings
        self._own = own
        self._callees: dict[int, Callees] = {}
        self._users: Counter[int] = Counter()
        self._closers: dict[int, asyncio.Task[None]] = {}

    @property
    def busy(self) -> bool:
        return any(list(self._users.values()))

    def stop(self) -> None:
        """Start no more calls. Those in flight come back and are stored."""
        self.stopping = True
        for pool in list(self._pools.values()):
            pool.halt = Halt("The worker is stopping.")

    def close(self) -> None:
        """Close the connections that it keeps. Call it from outside the event loop."""
        for run_id, closer in list(self._closers.items()):
            closer.get_loop().call_soon_threadsafe(closer.cancel)
            if callees := self._callees.pop(run_id, None):
                asyncio.run_coroutine_threadsafe(callees.aclose(), closer.get_loop()).result()

    async def run(self, run_id: int, numbers: list[int]) -> None:
        """Safe to repeat: it does only what the batch still owes. It outlasts a database outage."""
        while not self.stopping:
            try:
                if await self._attempt(run_id, numbers):
                    return
            except WorkspaceError as fault:
                log.warning(str(fault), extra={"fields": {"run": run_id}})
                await asyncio.sleep(SECONDS_BETWEEN_TRIES)
        # To return would tell DBOS that the batch is done. Another worker takes it over.
        await asyncio.Future()

    async def _attempt(self, run_id: int, numbers: list[int]) -> bool:
        with self._store.reading() as db:
            run = runs.get(db, run_id)
        if run.status is not Status.UNFINISHED:
            return True
        pool = self._pools.get(run_id)
        if pool is None or pool.halt:
            pool = self._pools[run_id] = TaskPool()
        try:
            async with self._shared_callees(run) as callees:
                done = await execute(
                    self._store, run, numbers, callees, pool, patient=lambda: not self.stopping
                )
                halt = done.halt
        except WorkspaceError:
            raise
        except EvenhandError as fault:
            halt = Halt(f"On a worker: {fault}")
        except Exception as fault:
            log.exception("A batch failed", extra={"fields": {"run": run_id}})
            halt = Halt(f"A worker met an unexpected {type(fault).__name__}. See its log.")
        if halt and self.stopping:
            return False
        if not isinstance(pool.halt, Cancelled):
            await asyncio.to_thread(self._conclude_if_last, run, halt)
        log.info("Batch done", extra={"fields": {"run": run_id, "trials": len(numbers)}})
        return True

    def _conclude_if_last(self, run: Run, halt: Halt | None) -> None:
        with self._store.reading() as db:
            is_last = not trials.any_pending(db, run.id)
        if halt or is_last:
            conclude(self._store, run, halt)

    @asynccontextmanager
    async def _shared_callees(self, run: Run) -> AsyncIterator[Callees]:
        """Kept from batch to batch, with their connections and what they learned of the model."""
        if closer := self._closers.pop(run.id, None):
            closer.cancel()
        if run.id not in self._callees:
            pacer = partial(shared_pacer, self._store)
            self._callees[run.id] = callees_of(run.plan, self._settings, _Log(), pacer, self._own)
        self._users[run.id] += 1
        try:
            yield self._callees[run.id]
        finally:
            self._users[run.id] -= 1
            if not self._users[run.id]:
                self._closers[run.id] = asyncio.create_task(self._close_when_idle(run.id))

    async def _close_when_idle(self, run_id: int) -> None:
        await asyncio.sleep(_IDLE_SECONDS_BEFORE_CLOSING)
        del self._closers[run_id], self._users[run_id], self._pools[run_id]
        await self._callees.pop(run_id).aclose()
