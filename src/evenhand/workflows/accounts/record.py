"""The record of who changed what."""

from dataclasses import dataclass

from evenhand.domain.accounts import Author, Change
from evenhand.store import changes, users
from evenhand.store.workspace import Workspace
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


def read_record(
    limit: int, offset: int = 0, *, who: str | None = None, workspace: WorkspaceLike = None
) -> Record:
    with opened(workspace, create=False) as store, store.reading() as db:
        user = users.named(db, who) if who else None
        return Record(changes.recent(db, limit, offset, user.name if user else who))
