"""A worker process: it takes batches from the queue, and frees those of workers that died."""

import logging
import secrets
import signal
import socket
import threading
import time
from contextlib import suppress

from evenhand.store import workers
from evenhand.store.workspace import Workspace, WorkspaceError
from evenhand.workflows.judging.task_pool import GRACE_SECONDS
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.project.settings import load_settings
from evenhand.workflows.project.signals import on_signals
from evenhand.workflows.runs.workers import contract
from evenhand.workflows.runs.workers.batches import BatchRunner

log = logging.getLogger("evenhand.worker")
_BATCHES_AT_ONCE = 2
"""The second keeps the seats full while the first runs out."""
_SECONDS_BETWEEN_POLLS = 0.1


def worker(
    *,
    concurrency: int | None = None,
    agent_concurrency: int | None = None,
    workspace: WorkspaceLike = None,
) -> None:
    """Carry out queued runs until SIGTERM or Ctrl-C. Keys and agents are this process's own."""
    own = {"concurrency": concurrency, "agent_concurrency": agent_concurrency}
    settings = load_settings().overridden(**own)
    name = f"{socket.gethostname()}-{secrets.token_hex(4)}"
    told_to_stop = threading.Event()
    with (
        opened(workspace, create=False) as store,
        on_signals(lambda *_: told_to_stop.set(), signal.SIGINT, signal.SIGTERM),
    ):
        url = contract.database_url(store)
        runner = BatchRunner(store, settings, own)
        _join_queue(store, url, name, runner)
        log.info("Worker ready", extra={"fields": {"worker": name, "workspace": store.name}})
        _keep_watch(store, name, told_to_stop)
        runner.stop()
        log.info("Worker stopping", extra={"fields": {"worker": name}})
        _leave(store, name, runner)
        log.info("Worker stopped", extra={"fields": {"worker": name}})


def _join_queue(store: Workspace, url: str, name: str, runner: BatchRunner) -> None:
    from dbos import DBOS, DBOSPortableJSONSerializer

    @DBOS.step()
    async def carry_out(run: int, trials: list[int]) -> None:
        await runner.run(run, trials)

    @DBOS.workflow(name=contract.WORKFLOW)
    async def run_batch(run: int, trials: list[int]) -> None:
        await carry_out(run, trials)

    DBOS(
        config={
            "name": contract.APPLICATION,
            "system_database_url": url,
            "application_version": contract.VERSION,
            "executor_id": name,
            "serializer": DBOSPortableJSONSerializer(),  # its default, pickle, would run code
            "enable_otlp": False,
            "log_level": "WARNING",
            "sys_db_pool_size": 5,
        }
    )
    DBOS.migrate(url)  # whoever sees a living worker looks into its queue
    with store.writing() as db:
        workers.beat(db, name)  # before any work, or its death would go unnoticed
    DBOS.launch()
    DBOS.register_queue(
        contract.QUEUE,
        worker_concurrency=_BATCHES_AT_ONCE,
        polling_interval_sec=_SECONDS_BETWEEN_POLLS,
    )


def _keep_watch(store: Workspace, name: str, told_to_stop: threading.Event) -> None:
    from dbos import DBOS

    in_touch_since = time.monotonic()
    while not told_to_stop.is_set():
        # After an outage every worker looks dead, so the others first get time to speak.
        can_tell = time.monotonic() - in_touch_since > contract.DEAD_AFTER_SECONDS / 2
        try:
            with store.writing() as db:
                workers.beat(db, name)
                gone = workers.gone(db, contract.DEAD_AFTER_SECONDS if can_tell else None)
            if gone:
                freed = DBOS.recover_workflows(gone)
                with store.writing() as db:
                    workers.forget(db, gone)
                fields = {"workers": gone, "batches": len(freed)}
                log.info("Took over from workers that are gone", extra={"fields": fields})
        except WorkspaceError as fault:
            log.warning(str(fault))
            in_touch_since = time.monotonic()
        told_to_stop.wait(contract.HEARTBEAT_SECONDS)


def _leave(store: Workspace, name: str, runner: BatchRunner) -> None:
    from dbos import DBOS

    deadline = time.monotonic() + 5 * GRACE_SECONDS
    while runner.busy and time.monotonic() < deadline:
        time.sleep(0.05)
    runner.close()
    DBOS.destroy(destroy_registry=True)
    with suppress(WorkspaceError), store.writing() as db:
        workers.leave(db, name)
