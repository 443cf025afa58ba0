"""evenhand trend"""

from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def trend(
    rubric: Annotated[str, typer.Argument(metavar="RUBRIC", help="A rubric's name or file.")],
    limit: Annotated[int, typer.Option(metavar="N", help="How many of the latest runs.")] = 52,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Chart a rubric's pass rate over its testing runs, and say since when it has been lower.

    Example: evenhand trend relevance
    """
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rates import render_trend
    from evenhand.workflows.results import trend as workflow
    from evenhand.workflows.trust.quoted_cases import quoted_by_trend

    found = workflow.trend(rubric, limit=limit, workspace=workspace)
    disclose(workspace, lambda store: quoted_by_trend(store, found), as_json)
    show(found, render_trend, as_json)
