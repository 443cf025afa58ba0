"""All that differs between SQLite and Postgres."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from evenhand.domain.errors import EvenhandError
from evenhand.domain.extras import require_extra
from evenhand.domain.fix import Fix, Remark

DATABASE_FILE = "evenhand.db"
WAIT_FOR_WRITER_SECONDS = 120
_WRITERS_LOCK = 0x6576656E68616E64  # "evenhand"
_POSTGRES_DEFAULTS = {
    "connect_timeout": "10",
    "client_encoding": "utf8",
    # A machine that vanishes in mid-write must not hold the writers' lock for long.
    "options": "-c idle_in_transaction_session_timeout=30s",
}


class Backend(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def location(self) -> str:
        """What opens it again from any folder. It may hold a password."""

    @property
    def read_only(self) -> bool: ...

    def exists(self) -> bool: ...

    def connect(self) -> Engine: ...

    def prepare(self) -> None:
        """Set-up that cannot be part of a migration's transaction."""

    def begin(self, db: Connection, *, write: bool) -> None: ...

    def explain(self, fault: DBAPIError) -> str: ...


def backend_for(location: str | Path) -> Backend:
    scheme, is_url, _ = str(location).partition("://")
    if not is_url:
        return Sqlite(Path(location).expanduser())
    if scheme.partition("+")[0] not in ("postgresql", "postgres"):
        raise EvenhandError(f"A workspace is a folder or a postgresql:// URL, not {scheme}://.")
    return Postgres(str(location))


class Sqlite:
    def __init__(self, folder: Path) -> None:
        self.name = str(folder)
        self.folder = folder.absolute()
        self.location = str(self.folder)
        self.working_folder = self.folder
        self._file = self.folder / DATABASE_FILE
        self.read_only = self.exists() and not all(
            os.access(path, os.W_OK) for path in (self.folder, self._file)
        )

    def exists(self) -> bool:
        return self._file.exists()

    def _work_on_a_copy(self) -> None:
        """Even to read, SQLite writes beside the file; and an older format must be upgraded."""
        self._scratch = TemporaryDirectory(prefix="evenhand-", ignore_cleanup_errors=True)
        self.working_folder = Path(self._scratch.name)
        for file in (self._file, self.folder / f"{DATABASE_FILE}-wal"):
            if file.exists():
                shutil.copyfile(file, self.working_folder / file.name)
        self._file = self.working_folder / DATABASE_FILE

    def connect(self) -> Engine:
        if self.read_only:
            self._work_on_a_copy()
        elif not self.folder.is_dir():
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / ".gitignore").write_text("*\n", encoding="utf-8")
        engine = create_engine(
            URL.create("sqlite", database=str(self._file)),
            # The driver's own BEGIN comes too late and cannot be IMMEDIATE, so we send ours.
            connect_args={"timeout": WAIT_FOR_WRITER_SECONDS, "isolation_level": None},
            max_overflow=-1,
            pool_use_lifo=True,  # keeps few page caches, and warm ones
            hide_parameters=True,
        )

        @event.listens_for(engine, "connect")
        def configure(connection: sqlite3.Connection, _: object) -> None:
            connection.execute("PRAGMA foreign_keys = ON")

        if self.read_only:
            event.listen(engine, "engine_disposed", lambda _: self._scratch.cleanup())
        return engine

    def prepare(self) -> None:
        from filelock import FileLock

        # Two processes that switch the journal at once deadlock, and SQLite then fails one.
        with (
            FileLock(self.working_folder / "setup.lock"),
            closing(sqlite3.connect(self._file, timeout=WAIT_FOR_WRITER_SECONDS)) as connection,
        ):
            try:
                connection.execute("PRAGMA journal_mode = WAL")
            except sqlite3.Error as fault:
                raise OSError(0, str(fault)) from fault

    def begin(self, db: Connection, *, write: bool) -> None:
        db.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

    def explain(self, fault: DBAPIError) -> str:
        kind = getattr(fault.orig, "sqlite_errorname", "SQLITE_").split("_")[1]
        fixes: dict[str, str | Fix] = {
            "FULL": "Free some disk space, then try again.",
            "IOERR": "Check that the disk has room, then try again.",
            "READONLY": Fix("Make the folder writable, or name another", workspace=True),
            "CANTOPEN": Fix("Make the folder writable, or name another", workspace=True),
            "BUSY": "Another program has held it for minutes. Close that, then try again.",
        }
        fix = fixes.get(kind, Fix("Restore it from a backup, or name another", workspace=True))
        return Remark(f"Cannot use the workspace {self.name}: {fault.orig}.", fix)


class Postgres:
    read_only = False

    def __init__(self, url: str) -> None:
        self.location = url
        try:
            self.url = make_url(url).set(drivername="postgresql+psycopg")
        except (ArgumentError, ValueError):
            raise EvenhandError(
                "The workspace's URL is malformed. Write it as "
                "postgresql://USER@HOST:PORT/DATABASE."
            ) from None
        self.name = URL.create(
            "postgresql", self.url.username, None, self.url.host, self.url.port, self.url.database
        ).render_as_string()

    def exists(self) -> bool:
        return True

    def connect(self) -> Engine:
        require_extra("postgres", "A Postgres workspace")
        return create_engine(
            self.url,
            connect_args=_POSTGRES_DEFAULTS | dict(self.url.query),
            pool_pre_ping=True,
            max_overflow=30,  # each run or refinement under way keeps one, for its lock
            pool_timeout=WAIT_FOR_WRITER_SECONDS,
            hide_parameters=True,
        )

    def prepare(self) -> None:
        """Postgres needs none."""

    def begin(self, db: Connection, *, write: bool) -> None:
        if write:
            db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
        else:  # one snapshot, as on SQLite
            db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def explain(self, fault: DBAPIError) -> str:
        cause = str(fault.orig).partition("\n")[0]
        if self.url.password:
            cause = cause.replace(self.url.password, "***")
        return (
            f"Cannot use the workspace {self.name}: {cause}. "
            "Check that the server is up, and that the address, database and password are right."
        )
