"""Handing a run to the workers, and waiting for them."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.events import Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.run import Plan, Run, Status
from evenhand.store import results, runs, trials, workers
from evenhand.store.backends import Postgres
from evenhand.store.sql import batches
from evenhand.store.workspace import Workspace, WorkspaceError
from evenhand.workflows.judging.cost import stopped_at_limit
from evenhand.workflows.runs.workers import contract

if TYPE_CHECKING:
    from dbos import DBOSClient, WorkflowStatus

_USUAL_CONCURRENCY = 8
_LARGEST_BATCH = 200
_SECONDS_BETWEEN_LOOKS = 0.25
_LONGEST_OUTAGE_SECONDS = 300
_NO_WORKER = Remark("No worker is alive, so the run is waiting.", Fix("Start one", "worker"))


def workers_alive(store: Workspace) -> int:
    if not isinstance(store.backend, Postgres):
        return 0
    with store.reading() as db:
        return workers.alive(db, contract.DEAD_AFTER_SECONDS)


def is_with_workers(store: Workspace, run_id: int) -> bool:
    """Whether living workers have batches of it. They know nothing of a run begun elsewhere."""
    if not workers_alive(store):
        return False
    with _client(store) as client, store.reading():
        return bool(_open_batches(client, run_id, limit=1))


def withdraw(store: Workspace, run_id: int) -> None:
    """Drop a stopped run's batches. Workers give those up unfinished, so none can be counted on."""
    if workers_alive(store):
        with _client(store) as client, store.reading():
            client.cancel_workflows([batch.workflow_id for batch in _open_batches(client, run_id)])


def refuse_to_queue(store: Workspace | None, agent: object, plan: Plan) -> None:
    """Workers know an agent only by the name that the run stores, which holds no secret."""
    contract.database_url(store)
    if plan.agent is not None and (
        callable(agent) or ("://" in plan.agent and agent != plan.agent)
    ):
        raise EvenhandError(
            "Workers cannot be handed a function, or an address with a query or a password. "
            "Describe the agent in each worker's evenhand.toml, and give its name."
        )


def hand_over(store: Workspace, run: Run) -> None:
    """Queue all that a run still owes, unless its batches are queued already."""
    url = contract.database_url(store)
    from dbos import DBOS, EnqueueOptions

    DBOS.migrate(url)
    size = min(2 * run.plan.judge_settings.get("concurrency", _USUAL_CONCURRENCY), _LARGEST_BATCH)
    # One transaction, so that a submitter killed here leaves all of the batches or none.
    with _client(store) as client, store.writing() as db:
        earlier = _open_batches(client, run.id)
        queued = {n for batch in earlier if batch.input for n in batch.input["args"][1]}
        owed = [number for number in trials.unsettled(db, run.id) if number not in queued]
        trials.reopen_errors(db, run.id)
        for numbers in batches(owed, size):
            options: EnqueueOptions = {
                "queue_name": contract.QUEUE,
                "workflow_name": contract.WORKFLOW,
                "app_version": contract.VERSION,
                "workflow_id": _prefix(run.id) + secrets.token_hex(8),
            }
            client.enqueue_in_transaction(db, options, run.id, numbers)
        if not trials.any_pending(db, run.id):
            runs.set_status(db, run.id, Status.FINISHED)


def wait_for(store: Workspace, run: Run, listener: Listener) -> None:
    """Return when the workers have ended the run. It goes on if this process does not."""
    last_contact = time.monotonic()
    try:
        while True:
            try:
                if _has_ended(store, run, listener):
                    return
                last_contact = time.monotonic()
            except WorkspaceError:
                if time.monotonic() - last_contact > _LONGEST_OUTAGE_SECONDS:
                    raise
                listener.notice("Lost touch with the database. Still waiting.")
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    except KeyboardInterrupt:
        listener.notice(
            Remark(
                "The workers go on.",
                Fix("Stop them", "cancel", run.id),
                Fix("Or wait for them again", resume=True),
            )
        )
        raise


def _has_ended(store: Workspace, run: Run, listener: Listener) -> bool:
    with store.reading() as db:
        now = runs.get(db, run.id)
        counts, pending = results.tally(db, run.id)
    listener.progress(
        "Waiting for the workers", counts.total - counts.error, counts.total + pending
    )
    if now.stopped_by and not counts.checked and not stopped_at_limit(now):
        raise Halt(now.stopped_by)
    if now.status is Status.UNFINISHED and not workers_alive(store):
        listener.notice(_NO_WORKER)
    return now.status is not Status.UNFINISHED


@contextmanager
def _client(store: Workspace) -> Iterator["DBOSClient"]:
    """Use it inside one of the store's transactions, which explains the database's faults."""
    url = contract.database_url(store)
    from dbos import DBOSClient, DBOSPortableJSONSerializer

    client = DBOSClient(
        system_database_url=url,
        application_name=contract.APPLICATION,
        serializer=DBOSPortableJSONSerializer(),
        lazy=True,
        retry_connection_errors=False,
    )
    try:
        yield client
    finally:
        client.destroy()


def _open_batches(
    client: "DBOSClient", run_id: int, limit: int | None = None
) -> list["WorkflowStatus"]:
    return client.list_workflows(
        workflow_id_prefix=_prefix(run_id),
        status=["ENQUEUED", "PENDING"],
        limit=limit,
        load_output=False,
    )


def _prefix(run_id: int) -> str:
    return f"run-{run_id}-"
