import asyncio
import threading

import pytest

from evenhand.domain.judgement import Judgement
from evenhand.store import judgements
from evenhand.store.judgements import Stored
from evenhand.store.workspace import WorkspaceError
from evenhand.workflows.judging.ledger import Ledger


@pytest.mark.postgres_only
def test_a_paid_answer_waits_for_the_database_only_while_it_is_patient(workspace, postgres):
    refused = threading.Event()

    async def write(key, patient):
        async with Ledger(workspace, None, patient) as ledger:
            ledger.entries.judgements.append(Stored(key, key, Judgement(grade=4)))

    def patient():
        refused.set()
        return True

    postgres.stop()
    try:
        with pytest.raises(WorkspaceError):
            asyncio.run(write("given up", lambda: False))
        waiting = threading.Thread(target=asyncio.run, args=[write("kept", patient)], daemon=True)
        waiting.start()
        assert refused.wait(60)
    finally:
        postgres.start()
    waiting.join(60)
    with workspace.reading() as db:
        assert list(judgements.cached(db, ["given up", "kept"])) == ["kept"]
