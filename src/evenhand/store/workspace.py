"""The workspace: a folder with an SQLite file, or a Postgres database."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, IntegrityError

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.store import schema
from evenhand.store.backends import WAIT_FOR_WRITER_SECONDS, Backend, backend_for


class WorkspaceError(EvenhandError):
    """The database cannot be reached, read or written. What it held is unharmed."""


class Workspace:
    """Opens a workspace, making or upgrading it if need be. Threads may share one."""

    def __init__(self, location: str | Path) -> None:
        self.backend: Backend = backend_for(location)
        self.changed = False
        """Whether anything was written since it was opened."""
        self._turn = threading.Lock()
        try:
            self.engine: Engine = self.backend.connect()
            self._bring_up_to_date()
        except OSError as fault:
            raise WorkspaceError(
                f"Cannot use {self.name} as the workspace: {fault.strerror}.",
                Fix("Name a folder that you can write to", workspace=True),
            ) from fault

    @staticmethod
    def exists(location: str | Path) -> bool:
        return backend_for(location).exists()

    @property
    def name(self) -> str:
        """Where it is, with no password."""
        return self.backend.name

    @property
    def read_only(self) -> bool:
        """Such as a backup. It can be listed, exported and copied from."""
        return self.backend.read_only

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction(write=False)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction. Writers take turns, so what one reads stays true until it ends."""
        if self.read_only:
            raise WorkspaceError(
                f"The workspace {self.name} is read-only, so nothing was changed.",
                Fix("Make it writable, or work on a copy", "copy"),
            )
        # The database's lock decides. This one only queues our own threads, which SQLite would
        # leave to poll, and which would each hold one of Postgres's connections as they wait.
        queued = self._turn.acquire(timeout=WAIT_FOR_WRITER_SECONDS)
        try:
            with self._transaction(write=True) as db:
                yield db
            self.changed = True
        finally:
            if queued:
                self._turn.release()

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Connection]:
        try:
            with self.engine.begin() as db:
                self.backend.begin(db, write=write)
                yield db
        except IntegrityError:
            raise
        except DBAPIError as fault:
            raise WorkspaceError(self.backend.explain(fault)) from fault

    def _bring_up_to_date(self) -> None:
        with self.reading() as db:
            revision = schema.stored_revision(db)
        schema.refuse_newer(revision, self.name)
        if revision != schema.REVISION:
            self.backend.prepare()
            with self._transaction(write=True) as db:
                schema.migrate(db)
