"""Users, tokens and the record of changes."""

from rich.console import RenderableType

from evenhand.reports.terminal.layout import clipped, plain_table
from evenhand.reports.text import local_time
from evenhand.workflows.accounts.change_record import Record
from evenhand.workflows.accounts.credentials import TokenList
from evenhand.workflows.accounts.users import UserList

_WAYS = {"password": "a password", "provider": "a work account", None: "not joined yet"}


def render_users(found: UserList) -> RenderableType:
    if not found.users:
        return "There are no users, so sign-in is off. `evenhand user add NAME` turns it on."
    table = plain_table("Name", "Role", "Signs in with", "Added")
    for user in found.users:
        way = "disabled" if user.disabled else _WAYS[user.signs_in_with]
        table.add_row(clipped(user.name), user.role, way, local_time(user.created_at))
    return table


def render_tokens(found: TokenList) -> RenderableType:
    if not found.tokens:
        return "There are no tokens. `evenhand token add USER LABEL` makes one."
    table = plain_table("Id", "User", "For", "Last used", "Expires", fill="For")
    for token in found.tokens:
        used = local_time(token.used_at) if token.used_at else "never"
        expires = local_time(token.expires_at)
        table.add_row(token.id, clipped(token.user), clipped(token.label), used, expires)
    return table


def render_record(record: Record) -> RenderableType:
    if not record.changes:
        return "Nothing is recorded."
    table = plain_table("When", "Who", "Through", "What", fill="What")
    for change in record.changes:
        what = f"{'refused ' * change.refused}{change.action}: {change.target}"
        line = clipped(f"{what} ({change.detail})" if change.detail else what)
        line.no_wrap = False
        table.add_row(local_time(change.made_at), clipped(change.who), change.through, line)
    return table
