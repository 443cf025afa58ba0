"""Copying a whole workspace: to move it between SQLite and Postgres, or as its backup."""

from dataclasses import dataclass
from pathlib import Path

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, Listener
from evenhand.store import copying
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.opening import WorkspaceLike, opened


@dataclass(frozen=True, slots=True)
class Copied:
    source: str
    target: str
    rows: dict[str, int]
    """By table. Each was read back and compared with its source."""


def copy(to: str | Path, *, workspace: WorkspaceLike = None, listener: Listener = SILENT) -> Copied:
    """Copy the workspace as it is at one moment, even in use, into an empty one. All or nothing."""
    rows = {}
    tables = copying.tables()
    with (
        opened(workspace, create=False) as source,
        Workspace(to) as target,
        source.reading() as old,
        target.writing() as new,
    ):
        copying.allow_waiting(old)
        copying.allow_waiting(new)
        if not copying.is_empty(new):
            raise EvenhandError(
                f"{target.name} already holds data, and a copy never overwrites. "
                "Name a new folder or an empty database."
            )
        for done, table in enumerate(tables, 1):
            copying.copy_table(old, new, table)
            original = copying.digest(old, table)
            if copying.digest(new, table) != original:
                raise EvenhandError(
                    f"The table {table.name} read back differently from {target.name}, so "
                    "nothing was copied. Check that the database's encoding is UTF-8."
                )
            rows[table.name] = original[0]
            listener.progress("Copying and verifying", done, len(tables))
        return Copied(source.name, target.name, rows)
