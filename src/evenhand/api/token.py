"""The verbs of `evenhand token`."""

from evenhand.domain.accounts import Credential, Issued, Kind
from evenhand.workflows.accounts import credentials
from evenhand.workflows.accounts.credentials import USUAL_TOKEN_DAYS
from evenhand.workflows.accounts.credentials import list_tokens as list
from evenhand.workflows.accounts.users import at_this_machine
from evenhand.workflows.project.opening import WorkspaceLike

__all__ = ["add", "list", "revoke"]


def add(
    user: str, label: str, *, days: int = USUAL_TOKEN_DAYS, workspace: WorkspaceLike = None
) -> Issued:
    """The result's `secret` is the token, which is never shown again."""
    return credentials.add_token(
        user, label, days, by=at_this_machine("Python"), workspace=workspace
    )


def revoke(token_id: str, *, workspace: WorkspaceLike = None) -> Credential:
    """Revoke a token, at once."""
    return credentials.revoke(
        Kind.TOKEN, token_id, by=at_this_machine("Python"), workspace=workspace
    )
