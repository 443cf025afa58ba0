"""evenhand explain"""

from functools import partial
from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def explain(
    case: Annotated[str, typer.Argument(metavar="CASE", help="The case's id.")],
    run: Annotated[
        int | None, typer.Option("--run", metavar="RUN", help="Default: the latest.")
    ] = None,
    full: Annotated[
        bool,
        typer.Option(
            "--full", help="Add the judge's exact prompt and reply, and every turn whole."
        ),
    ] = False,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Show one case: what was asked and answered, its grades, and why.

    Example: evenhand explain 007 --run 3
    """
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import show
    from evenhand.reports.terminal.inspection import render_explanation
    from evenhand.workflows.grading import blindness
    from evenhand.workflows.results import inspection

    explanation = inspection.explain(case, run, workspace=workspace)
    number, results = explanation.run, [detail.result for detail in explanation.details]
    disclose(
        workspace,
        lambda store: (
            blindness.of_results(store, number, results) | blindness.of_prompts(store, number)
        ),
    )
    show(explanation, partial(render_explanation, full=full), as_json)
