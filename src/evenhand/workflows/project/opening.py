"""Finding and opening the workspace that a workflow was given."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import changed_workspaces
from evenhand.domain.fix import Fix
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.settings import load_settings

WorkspaceLike = Workspace | str | Path | None
"""An open workspace, a folder, a postgresql:// URL, or None for the configured one."""


def location_of(workspace: str | Path | None) -> str | Path:
    return workspace or load_settings().workspace


@contextmanager
def opened(workspace: WorkspaceLike, *, create: bool = True) -> Iterator[Workspace]:
    """Open a workspace for a while. Work on what is already stored passes `create=False`."""
    if isinstance(workspace, Workspace):
        yield workspace
        return
    location = location_of(workspace)
    if not create and not Workspace.exists(location):
        raise EvenhandError(
            f"There is no workspace at {location}, so there are no runs yet.",
            Fix("Start one", "align"),
            Fix("Or name another workspace", workspace=True),
        )
    with Workspace(location) as store:
        try:
            yield store
        finally:
            if store.changed and (changed := changed_workspaces.get()) is not None:
                changed.add(str(location))


@contextmanager
def opened_if_any(workspace: WorkspaceLike) -> Iterator[Workspace | None]:
    """For work that needs no workspace, and so must not make one."""
    if isinstance(workspace, Workspace) or Workspace.exists(location_of(workspace)):
        with opened(workspace) as store:
            yield store
    else:
        yield None
