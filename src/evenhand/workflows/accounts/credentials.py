"""Sessions and API tokens: whose one is, making tokens, and revoking either."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from evenhand.domain.accounts import Author, Credential, Issued, Kind
from evenhand.domain.errors import EvenhandError
from evenhand.domain.roles import Person
from evenhand.store import changes, credentials
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.users import enabled_user, user_named
from evenhand.workflows.project.opening import WorkspaceLike, opened

USUAL_TOKEN_DAYS = 90
MOST_TOKEN_DAYS = 3650
LONGEST_LABEL = 100
_USE_NOTED_EVERY = timedelta(hours=1)
"""More often, and every read would wait its turn among the writers."""


@dataclass(frozen=True, slots=True)
class TokenList:
    tokens: list[Credential]


def bearer_of(store: Workspace, kind: Kind, secret: str) -> Person | None:
    with store.reading() as db:
        found = credentials.with_secret(db, kind, secret)
    if found is None:
        return None
    credential, role = found
    if credential.used_at is None or datetime.now(UTC) - credential.used_at > _USE_NOTED_EVERY:
        with store.writing() as db:
            credentials.note_use(db, credential.id)
    return Person(credential.user, role, credential.id)


def add_token(
    user: str,
    label: str,
    days: int = USUAL_TOKEN_DAYS,
    *,
    by: Author,
    workspace: WorkspaceLike = None,
) -> Issued:
    """It acts as its user, in whatever role they have at the time."""
    label = " ".join(label.split())
    if not 0 < len(label) <= LONGEST_LABEL:
        raise EvenhandError(f"Say what the token is for, in 1 to {LONGEST_LABEL} characters.")
    if not 1 <= days <= MOST_TOKEN_DAYS:
        raise EvenhandError(f"A token lasts from 1 to {MOST_TOKEN_DAYS:,} days.")
    with opened(workspace, create=False) as store, store.writing() as db:
        owner = enabled_user(db, user)
        issued = credentials.issue(db, owner, Kind.TOKEN, timedelta(days), label)
        changes.add(db, by, "add token", owner.name, f"{issued.credential.id}: {label}")
    return issued


def list_tokens(user: str | None = None, *, workspace: WorkspaceLike = None) -> TokenList:
    with opened(workspace, create=False) as store, store.reading() as db:
        return TokenList(credentials.valid(db, Kind.TOKEN, user_named(db, user) if user else None))


def sessions_of(store: Workspace, user: str) -> list[Credential]:
    with store.reading() as db:
        return credentials.valid(db, Kind.SESSION, user_named(db, user))


def revoke(
    kind: Kind,
    credential_id: str,
    *,
    owner: str | None = None,
    by: Author,
    workspace: WorkspaceLike = None,
) -> Credential:
    """With an `owner`, only one of theirs."""
    with opened(workspace, create=False) as store, store.writing() as db:
        held = credentials.valid(db, kind, user_named(db, owner) if owner else None)
        found = next((one for one in held if one.id == credential_id), None)
        if found is None:
            # The id is not quoted: people paste the token itself.
            raise EvenhandError(
                f"No {kind} has that id. It may have expired or been revoked; list them to see."
            )
        credentials.revoke(db, found.id)
        action = "sign out" if kind is Kind.SESSION else "revoke token"
        changes.add(db, by, action, found.user, f"{found.id}: {found.label}")
    return found
