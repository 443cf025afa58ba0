"""Writes a line in a team's record of changes for each command that changed its workspace."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import changed_workspaces

# These write their own lines, or change nothing on their own account.
_UNRECORDED = ("user", "token", "serve", "worker")
_LONGEST_TARGET = 300


def record_changes(command: Any, words: str) -> None:
    """It wraps every command, so that a new one cannot be left out."""
    for name, subcommand in getattr(command, "commands", {}).items():
        record_changes(subcommand, f"{words} {name}")
    if command.callback and words.partition(" ")[0] not in _UNRECORDED:
        # Options may hold a reason or a password, and the record holds no grade.
        named = [p.name for p in command.params if p.param_type_name == "argument"]
        command.callback = _recorded(command.callback, words, [n for n in named if n != "grade"])


def _recorded(callback: Callable[..., Any], action: str, named: list[str]) -> Callable[..., Any]:
    @wraps(callback)
    def recorded(**given: Any) -> Any:
        token = changed_workspaces.set(changed := set[str]())
        try:
            return callback(**given)
        finally:
            changed_workspaces.reset(token)
            for location in changed:
                _write_down(location, action, [given.get(name) for name in named])

    return recorded


def _write_down(location: str, action: str, arguments: list[Any]) -> None:
    from evenhand.cli.output import complain
    from evenhand.workflows.accounts.change_record import write_down_command

    values = (one for a in arguments for one in (a if isinstance(a, list | tuple) else [a]))
    target = " ".join(str(value) for value in values if value is not None)
    try:
        write_down_command(location, action, target[:_LONGEST_TARGET])
    except EvenhandError as fault:
        complain(f"This is missing from the record of changes. {fault}")
