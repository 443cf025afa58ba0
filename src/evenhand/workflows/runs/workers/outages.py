"""Holding answers that are paid for until the database is back."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from sqlalchemy import Connection

from evenhand.store.workspace import Workspace, WorkspaceError

SECONDS_BETWEEN_TRIES = 1.0


class PatientWorkspace(Workspace):
    """An open workspace whose writers wait out an outage. Write to it only from a thread."""

    def __init__(self, store: Workspace, gives_up: Callable[[], bool]) -> None:
        self.backend, self.engine, self._turn = store.backend, store.engine, store._turn
        self._gives_up = gives_up

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with ExitStack() as transaction:
            yield self._begin(transaction)

    def _begin(self, transaction: ExitStack) -> Connection:
        while True:
            try:
                return transaction.enter_context(super().writing())
            except WorkspaceError:
                if self._gives_up():
                    raise
                time.sleep(SECONDS_BETWEEN_TRIES)
