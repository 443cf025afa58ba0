"""The ways to a session: a password, a provider's account, or an invitation."""

import unicodedata
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from evenhand.domain.accounts import (
    Author,
    Kind,
    ProviderAccount,
    SignInRefused,
    TooManyAttempts,
    User,
)
from evenhand.store import attempts, changes, credentials, users
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts import passwords
from evenhand.workflows.accounts.users import user_named

SESSION_LASTS = timedelta(days=7)
ATTEMPTS_BY_NAME = 10
ATTEMPTS_BY_ADDRESS = 100
ATTEMPT_MINUTES = 15
_WINDOW = timedelta(minutes=ATTEMPT_MINUTES)
_WRONG = "That name and password do not match. An admin can send you a link to set a new password."


@dataclass(frozen=True, slots=True)
class Browser:
    address: str
    label: str
    """What the list of sessions calls it."""


def with_password(store: Workspace, name: str, password: str, browser: Browser) -> str:
    """Each function here returns the secret of a new session."""
    user, checked = _check_password(store, name, password, browser, _WRONG)
    with store.writing() as db:
        if users.password_hash(db, user) != checked:  # replaced while it was being checked
            raise SignInRefused(_WRONG)
        return _open_session(db, user, browser, "sign in", "with a password")


def with_provider(store: Workspace, account: ProviderAccount, browser: Browser) -> str:
    with store.writing() as db:
        user = users.holding(db, account)
        if user is None or user.disabled:
            raise SignInRefused(
                "That account has no access here. Ask an admin for an invitation link, and open it."
            )
        return _open_session(db, user, browser, "sign in", "through the provider")


def invited_user(store: Workspace, code: str) -> User:
    """Looking does not spend the invitation: mail scanners open links too."""
    with store.reading() as db:
        return _invited(db, code)


def join_with_password(store: Workspace, code: str, password: str, browser: Browser) -> str:
    invited_user(store, code)  # before the costly hash
    hashed = passwords.hashed(password)
    with store.writing() as db:
        user = _invited(db, code)
        _start_afresh(db, user, hashed, Kind.TOKEN)
        return _open_session(db, user, browser, "accept invitation", "with a password")


def join_with_provider(
    store: Workspace, code: str, account: ProviderAccount, browser: Browser
) -> str:
    with store.writing() as db:
        user, holder = _invited(db, code), users.holding(db, account)
        if holder and holder.id != user.id:
            raise SignInRefused(
                f"That account already signs in here as {holder.name}, so it cannot also be "
                f"{user.name}. Open the link again, and use another account."
            )
        _start_afresh(db, user, account, Kind.TOKEN)
        return _open_session(db, user, browser, "accept invitation", "through the provider")


def change_password(store: Workspace, name: str, old: str, new: str, browser: Browser) -> str:
    """Ends every other session."""
    wrong = "That is not your current password."
    user, checked = _check_password(store, name, old, browser, wrong)
    hashed = passwords.hashed(new)
    with store.writing() as db:
        if users.password_hash(db, user) != checked:
            raise SignInRefused(wrong)
        _start_afresh(db, user, hashed)
        return _open_session(db, user, browser, "change password", None)


def _check_password(
    store: Workspace, typed_name: str, password: str, browser: Browser, wrong: str
) -> tuple[User, str]:
    """The attempt counts from before the check, so that many at once gain nothing."""
    name = " ".join(unicodedata.normalize("NFC", typed_name).split())
    with store.writing() as db:
        on_name, from_address = attempts.recent(db, name, browser.address, _WINDOW)
        if on_name >= ATTEMPTS_BY_NAME or from_address >= ATTEMPTS_BY_ADDRESS:
            raise TooManyAttempts(ATTEMPT_MINUTES)
        attempts.add(db, name, browser.address, _WINDOW)
        user = users.named(db, name)
        stored = users.password_hash(db, user) if user and not user.disabled else None
    if not (passwords.matches(stored, password) and user and stored):
        raise SignInRefused(wrong)
    with store.writing() as db:
        attempts.forget(db, name)
    return user, stored


def _invited(db: Connection, code: str) -> User:
    if found := credentials.with_secret(db, Kind.INVITATION, code.strip()):
        return user_named(db, found[0].user)
    raise SignInRefused(
        "This link has been used, has expired, or was cut short. Sign in if you have used it; "
        "otherwise ask an admin for a new one."
    )


def _start_afresh(db: Connection, user: User, way: str | ProviderAccount, *also: Kind) -> None:
    """An admin's reset ends tokens too: whoever took the account over may have made some."""
    users.set_sign_in(db, user, way)
    credentials.revoke_all(db, user, Kind.INVITATION, Kind.SESSION, *also)
    attempts.forget(db, user.name)


def _open_session(
    db: Connection, user: User, browser: Browser, action: str, detail: str | None
) -> str:
    changes.add(db, Author(user.name, "browser"), action, user.name, detail)
    label = f"{browser.label}, from {browser.address}"
    return credentials.issue(db, user, Kind.SESSION, SESSION_LASTS, label).secret
