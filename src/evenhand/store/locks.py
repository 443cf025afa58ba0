"""Saying that some work is under way, to every process that uses the workspace.

The system or the database lets go when the holder dies, so nothing is ever left to expire.
"""

import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Engine, func, select
from sqlalchemy.exc import DBAPIError

from evenhand.store.backends import Sqlite
from evenhand.store.workspace import Workspace, WorkspaceError

_OURS = 0x6576656E  # "even"
_TRIES = 10
_SECONDS_BETWEEN_TRIES = 0.1


@contextmanager
def holding(store: Workspace, name: str) -> Iterator[bool]:
    """Yields whether it got the lock. It tries a while, since to look is to hold for a moment."""
    for _ in range(_TRIES):
        with _attempt(store, name) as held:
            if held:
                yield True
                return
        time.sleep(_SECONDS_BETWEEN_TRIES)
    yield False


def is_held(store: Workspace, name: str) -> bool:
    with _attempt(store, name) as got:
        return not got


def _attempt(store: Workspace, name: str) -> AbstractContextManager[bool]:
    if isinstance(store.backend, Sqlite):
        return _file_lock(store.backend.working_folder / "locks" / name)
    return _advisory_lock(store, zlib.crc32(name.encode()) >> 1)


@contextmanager
def _file_lock(path: Path) -> Iterator[bool]:
    from filelock import FileLock, Timeout

    lock = FileLock(path, thread_local=False)
    with suppress(Timeout):
        lock.acquire(blocking=False)
    try:
        yield lock.is_locked
    finally:
        lock.release()


@contextmanager
def _advisory_lock(store: Workspace, key: int) -> Iterator[bool]:
    engine: Engine = store.engine.execution_options(isolation_level="AUTOCOMMIT")
    try:
        db = engine.connect()
        got = bool(db.scalar(select(func.pg_try_advisory_lock(_OURS, key))))
    except DBAPIError as fault:
        raise WorkspaceError(store.backend.explain(fault)) from fault
    try:
        yield got
    finally:
        with suppress(DBAPIError), db:  # a lost connection has let go already
            if got:
                db.execute(select(func.pg_advisory_unlock(_OURS, key)))
