"""The verbs of `evenhand user`."""

from evenhand.domain.accounts import Author, User
from evenhand.domain.errors import EvenhandError
from evenhand.domain.roles import Role
from evenhand.workflows.accounts import users
from evenhand.workflows.accounts.change_record import Record, read_record
from evenhand.workflows.accounts.users import Invitation
from evenhand.workflows.accounts.users import list_users as list
from evenhand.workflows.project.opening import WorkspaceLike

__all__ = ["add", "disable", "enable", "invite", "list", "record", "role"]


def add(
    name: str,
    role: str | None = None,
    *,
    public_url: str | None = None,
    workspace: WorkspaceLike = None,
) -> Invitation:
    """By default the first user is an admin, and the others are raters."""
    chosen = _role(role) if role else None
    return users.add_user(name, chosen, url=public_url, by=_script(), workspace=workspace)


def invite(
    name: str, *, public_url: str | None = None, workspace: WorkspaceLike = None
) -> Invitation:
    """A new link in place of any earlier one."""
    return users.invite(name, url=public_url, by=_script(), workspace=workspace)


def role(name: str, role: str, *, workspace: WorkspaceLike = None) -> User:
    """Make a user a rater, a maker or an admin."""
    return users.set_role(name, _role(role), by=_script(), workspace=workspace)


def disable(name: str, *, workspace: WorkspaceLike = None) -> User:
    """End their sessions, tokens and invitation. Their grades stay."""
    return users.set_disabled(name, True, by=_script(), workspace=workspace)


def enable(name: str, *, workspace: WorkspaceLike = None) -> User:
    """Let a disabled user sign in again."""
    return users.set_disabled(name, False, by=_script(), workspace=workspace)


def record(name: str | None = None, *, limit: int = 50, workspace: WorkspaceLike = None) -> Record:
    """Who changed what, newest first."""
    return read_record(limit, who=name, workspace=workspace)


def _script() -> Author:
    return users.at_this_machine("Python")


def _role(name: str) -> Role:
    try:
        return Role(name)
    except ValueError:
        raise EvenhandError(f"{name!r} is not a role. Use one of: {', '.join(Role)}.") from None
