"""Adding, inviting and disabling users. They are never deleted, since grades bear their names."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import Connection

from evenhand.domain.accounts import Author, Kind, User
from evenhand.domain.errors import EvenhandError
from evenhand.domain.extras import require_extra
from evenhand.domain.fix import Fix
from evenhand.domain.grading import rater_name
from evenhand.domain.rating import UNNAMED_RATER
from evenhand.domain.roles import Role
from evenhand.domain.wording import listed
from evenhand.store import changes, credentials, grading, users
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.links import configured_url, invitation_link
from evenhand.workflows.accounts.rater_names import login_name, spelled_as_in
from evenhand.workflows.project.opening import WorkspaceLike, opened, opened_if_any

INVITATION_DAYS = 7


@dataclass(frozen=True, slots=True)
class Invitation:
    user: User
    link: str
    expires_at: datetime


@dataclass(frozen=True, slots=True)
class UserList:
    users: list[User]


def at_this_machine(through: str = "command line") -> Author:
    return Author(login_name() or "unknown", through)


def has_users(store: Workspace) -> bool:
    with store.reading() as db:
        return users.any_exist(db)


def find_user(store: Workspace, name: str) -> User:
    with store.reading() as db:
        return user_named(db, name)


def list_users(*, workspace: WorkspaceLike = None) -> UserList:
    with opened_if_any(workspace) as store:
        if store is None:
            return UserList([])
        with store.reading() as db:
            return UserList(users.everyone(db))


def add_user(
    name: str,
    role: Role | None = None,
    *,
    url: str | None,
    by: Author,
    workspace: WorkspaceLike = None,
) -> Invitation:
    """By default the first is an admin, and the others are raters."""
    require_extra("server", "Sign-in")
    name, url = _checked_name(name), configured_url(url)
    with opened(workspace) as store, store.writing() as db:
        if taken := users.named(db, name):
            raise EvenhandError(f"{taken.name} is a user already. Send them a new invitation.")
        role = role or (Role.RATER if users.any_exist(db) else Role.ADMIN)
        user = users.add(db, spelled_as_in(grading.raters(db), name), role)
        changes.add(db, by, "add user", user.name, f"as {role}")
        return _invitation(db, user, url)


def invite(
    name: str, *, url: str | None, by: Author, workspace: WorkspaceLike = None
) -> Invitation:
    """A new link in place of any earlier one. It is also how a lost password is replaced."""
    url = configured_url(url)
    with opened(workspace, create=False) as store, store.writing() as db:
        user = enabled_user(db, name)
        changes.add(db, by, "invite user", user.name)
        return _invitation(db, user, url)


def set_role(name: str, role: Role, *, by: Author, workspace: WorkspaceLike = None) -> User:
    with opened(workspace, create=False) as store, store.writing() as db:
        user = user_named(db, name)
        if role is not Role.ADMIN:
            _keep_an_admin(db, user)
        users.set_role(db, user, role)
        changes.add(db, by, "change role", user.name, f"from {user.role} to {role}")
    return replace(user, role=role)


def set_disabled(name: str, disabled: bool, *, by: Author, workspace: WorkspaceLike = None) -> User:
    """Disabling ends their sessions, tokens and invitation. Their grades stay."""
    with opened(workspace, create=False) as store, store.writing() as db:
        user = user_named(db, name)
        if disabled:
            _keep_an_admin(db, user)
            credentials.revoke_all(db, user, *Kind)
        users.set_disabled(db, user, disabled)
        changes.add(db, by, "disable user" if disabled else "enable user", user.name)
    return replace(user, disabled=disabled)


def sign_out_everywhere(name: str, *, by: Author, workspace: WorkspaceLike = None) -> User:
    with opened(workspace, create=False) as store, store.writing() as db:
        user = user_named(db, name)
        credentials.revoke_all(db, user, Kind.SESSION)
        changes.add(db, by, "end all sessions", user.name)
    return user


def user_named(db: Connection, name: str) -> User:
    if user := users.named(db, rater_name(name)):
        return user
    known = [user.name for user in users.everyone(db)]
    fix = f"The users are {listed(known)}." if known else Fix("Add one", "user add")
    raise EvenhandError(f"There is no user named {name!r}.", fix)


def enabled_user(db: Connection, name: str) -> User:
    user = user_named(db, name)
    if user.disabled:
        raise EvenhandError(f"{user.name} is disabled. Enable them first.")
    return user


def _checked_name(typed: str) -> str:
    name = rater_name(typed)
    if name.casefold() == UNNAMED_RATER:
        raise EvenhandError(
            f"{name!r} stands for whoever filled in a file's human_grade column. Pick another name."
        )
    # Persian and Indic names need the two joiners.
    if not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise EvenhandError("That name holds an invisible character. Type it in afresh.")
    return name


def _invitation(db: Connection, user: User, url: str | None) -> Invitation:
    credentials.revoke_all(db, user, Kind.INVITATION)
    issued = credentials.issue(db, user, Kind.INVITATION, timedelta(INVITATION_DAYS))
    return Invitation(user, invitation_link(url, issued.secret), issued.credential.expires_at)


def _keep_an_admin(db: Connection, leaving: User) -> None:
    admins = [one.id for one in users.everyone(db) if one.role is Role.ADMIN and not one.disabled]
    if admins == [leaving.id]:
        raise EvenhandError(f"{leaving.name} is the only admin. Make someone else an admin first.")
