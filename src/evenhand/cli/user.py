"""evenhand user"""

from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options as o
from evenhand.domain.roles import Role

if TYPE_CHECKING:
    from evenhand.workflows.accounts.users import Invitation

app = typer.Typer(no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME", help="As their grades are filed.")]
PublicUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", envvar="EVENHAND_PUBLIC_URL", help="Where the link leads."),
]


@app.callback()
def user() -> None:
    """Manage who may sign in. The first user turns sign-in on.

    Example: evenhand user add "Ann Lee" --role maker
    """


@app.command()
def add(
    name: Name,
    role: Annotated[
        Role | None, typer.Option(help="Default: admin for the first user, then rater.")
    ] = None,
    public_url: PublicUrl = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Add a user, and print the link with which they set up their sign-in.

    Example: evenhand user add "Ann Lee" --role maker
    """
    from evenhand.workflows.accounts import users

    by = users.at_this_machine()
    _show(users.add_user(name, role, url=public_url, by=by, workspace=workspace), as_json)


@app.command()
def invite(
    name: Name,
    public_url: PublicUrl = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Print a new link for a user, such as one who has lost their password.

    Example: evenhand user invite "Ann Lee"
    """
    from evenhand.workflows.accounts import users

    by = users.at_this_machine()
    _show(users.invite(name, url=public_url, by=by, workspace=workspace), as_json)


@app.command("list")
def list_users(workspace: o.Workspace = None, as_json: o.Json = False) -> None:
    """List the users.

    Example: evenhand user list
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.accounts import render_users
    from evenhand.workflows.accounts import users

    show(users.list_users(workspace=workspace), render_users, as_json)


@app.command()
def role(
    name: Name,
    role: Annotated[Role, typer.Argument(metavar="ROLE", help="rater, maker or admin.")],
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Change a user's role, at once.

    Example: evenhand user role "Ann Lee" admin
    """
    from evenhand.cli.output import show
    from evenhand.workflows.accounts import users

    changed = users.set_role(name, role, by=users.at_this_machine(), workspace=workspace)
    show(changed, lambda user: f"{user.name}'s role is now {user.role}.", as_json)


@app.command()
def disable(name: Name, workspace: o.Workspace = None, as_json: o.Json = False) -> None:
    """Shut a user out: end their sessions, tokens and invitation. Their grades stay.

    Example: evenhand user disable "Ann Lee"
    """
    from evenhand.cli.output import show
    from evenhand.workflows.accounts import users

    changed = users.set_disabled(name, True, by=users.at_this_machine(), workspace=workspace)
    show(changed, lambda user: f"{user.name} is disabled. Their grades stay.", as_json)


@app.command()
def enable(name: Name, workspace: o.Workspace = None, as_json: o.Json = False) -> None:
    """Let a disabled user sign in again.

    Example: evenhand user enable "Ann Lee"
    """
    from evenhand.cli.output import show
    from evenhand.workflows.accounts import users

    changed = users.set_disabled(name, False, by=users.at_this_machine(), workspace=workspace)
    show(changed, lambda user: f"{user.name} is enabled.", as_json)


@app.command()
def record(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Only theirs.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=10**9, help="How many.")] = 50,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Show who changed what, newest first.

    Example: evenhand user record "Ann Lee" --limit 200
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.accounts import render_record
    from evenhand.workflows.accounts.change_record import read_record

    show(read_record(limit, who=name, workspace=workspace), render_record, as_json)


def _show(invitation: "Invitation", as_json: bool) -> None:
    from evenhand.cli.output import show
    from evenhand.reports.text import local_time

    user, until = invitation.user, local_time(invitation.expires_at)
    told = f"Send {user.name} ({user.role}) this link. It works once, until {until}."
    show(invitation, lambda _: told, as_json)
    if not as_json:
        print(invitation.link)  # never wrapped
