"""Every table in one place, and the migrations that make them."""

import importlib
import pkgutil
import threading
from pathlib import Path
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, MetaData, exists, inspect, text

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.store import tables
from evenhand.store.tables.base import metadata

REVISION = "0002"
"""The newest migration. Naming it here spares each command the import of Alembic."""
MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATING = threading.Lock()
"""Alembic keeps the migration under way in globals, whichever workspace it is for."""


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(tables.__path__):
        importlib.import_module(f"{tables.__name__}.{module.name}")
    return metadata


def unreferenced(key: Column[Any]) -> list[ColumnElement[bool]]:
    """Conditions that hold for the rows which no table points at."""
    return [
        ~exists().where(link.parent == key)
        for table in all_tables().tables.values()
        for link in table.foreign_keys
        if link.column is key
    ]


def stored_revision(db: Connection) -> str | None:
    if not inspect(db).has_table("alembic_version"):
        return None
    revision: str | None = db.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def refuse_newer(revision: str | None, workspace: str) -> None:
    if revision is not None and not (revision.isdigit() and int(revision) <= int(REVISION)):
        raise EvenhandError(
            f"The workspace {workspace} was written by a newer release of evenhand (its format is "
            f"{revision}; this release reads up to {REVISION}).",
            Fix("Upgrade evenhand, or name another workspace", workspace=True),
        )


def migrate(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _MIGRATING:
        command.upgrade(config, "head")
