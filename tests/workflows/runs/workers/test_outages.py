import threading

import pytest
from evenhand.workflows.runs.workers.outages import PatientWorkspace

from evenhand.store import workers
from evenhand.store.workspace import WorkspaceError
from evenhand.workflows.runs.workers.handover import workers_alive


@pytest.mark.postgres_only
def test_a_write_waits_for_the_database_unless_the_worker_is_stopping(workspace, postgres):
    refused = threading.Event()

    def write(gives_up):
        with PatientWorkspace(workspace, gives_up).writing() as db:
            workers.beat(db, "patient")

    postgres.stop()
    try:
        with pytest.raises(WorkspaceError):
            write(lambda: True)
        (waiting := threading.Thread(target=write, args=[refused.set], daemon=True)).start()
        assert refused.wait(60)
    finally:
        postgres.start()
    waiting.join(60)
    assert workers_alive(workspace) == 1
