"""How a command shows another's grade: it says so first, or asks, and records it."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

import typer
from rich.text import Text

from evenhand.cli.output import console
from evenhand.domain.errors import EvenhandError
from evenhand.domain.wording import counted
from evenhand.reports.text import printable
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.rater_names import current_rater, known_spelling
from evenhand.workflows.grading import blindness
from evenhand.workflows.project.opening import WorkspaceLike, opened


def disclose(
    workspace: WorkspaceLike,
    describe: Callable[[Workspace], blindness.Shown],
    as_json: bool = False,
    *,
    rater: str | None = None,
    status: int = 0,
    ask: bool = True,
) -> None:
    """Call it before showing anything. On a no, the command exits with `status`.

    A file that is already written takes `ask=False`: leaving it shut is the way to say no.
    JSON that goes to a program is shown to no one. CI with no user, or no workspace, still works.
    """
    if as_json and not _is_terminal(sys.stdout):
        return
    with suppress(EvenhandError), opened(workspace, create=False) as store:
        name, shown = known_spelling(current_rater(rater), workspace=store), describe(store)
        if stake := blindness.at_stake(store, name, shown):
            awaited, watched = blindness.is_awaited(store, name, stake), _is_terminal(sys.stdout)
            if awaited or watched:
                _warn(name, len({key for key, _ in stake}))
            can_ask = ask and awaited and watched and _is_terminal(sys.stdin)
            if can_ask and not typer.confirm("Show them?", err=True):
                raise typer.Exit(status)
        blindness.record(store, name, shown)


def _warn(rater: str, responses: int) -> None:
    message = (
        f"This shows the grades of {counted(responses, 'response')} that {printable(rater)} has "
        "yet to grade. Grades given to those afterwards count as not blind."
    )
    console(stderr=True).print(Text.assemble(("Note: ", "yellow"), message), soft_wrap=True)


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty()
