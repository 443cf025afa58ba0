"""evenhand runs"""

from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def runs(
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only the newest N.")
    ] = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """List the workspace's runs, newest first.

    Example: evenhand runs --limit 5
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.inspection import render_runs
    from evenhand.workflows.results import inspection

    show(inspection.runs(limit=limit, workspace=workspace), render_runs, as_json)
