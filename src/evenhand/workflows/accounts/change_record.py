"""The record of who changed what."""

from dataclasses import dataclass

from evenhand.domain.accounts import Author, Change
from evenhand.store import changes, users
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.users import at_this_machine, has_users
from evenhand.workflows.project.opening import WorkspaceLike, opened


@dataclass(frozen=True, slots=True)
class Record:
    changes: list[Change]
    """Newest first."""


def write_down(
    store: Workspace, by: Author, action: str, target: str, detail: str | None, *, refused: bool
) -> None:
    with store.writing() as db:
        changes.add(db, by, action, target, detail, refused=refused)


def write_down_command(location: str, action: str, target: str) -> None:
    """One person alone keeps no record."""
    with opened(location, create=False) as store:
        if has_users(store):
            write_down(store, at_this_machine(), action, target, None, refused=False)


def read_record(
    limit: int, offset: int = 0, *, who: str | None = None, workspace: WorkspaceLike = None
) -> Record:
    with opened(workspace, create=False) as store, store.reading() as db:
        user = users.named(db, who) if who else None
        return Record(changes.recent(db, limit, offset, user.name if user else who))
