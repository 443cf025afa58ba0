"""evenhand report"""

from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def report(
    run: o.RunNumber = None,
    ratings: o.Ratings = None,
    map_ratings: o.MapRatings = None,
    spot_check: Annotated[
        bool, typer.Option("--spot-check", help="Those grades are a random sample of the run.")
    ] = False,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="Figures for each value of a column, or of tags. COLUMN:day, :week or :month "
            "groups its dates.",
        ),
    ] = None,
    workspace: o.Workspace = None,
    target: o.Target = None,
    exact_target: o.ExactTarget = None,
    require_aligned: o.RequireAligned = False,
    require_validated: o.RequireValidated = False,
    min_pass_rate: o.MinPassRate = None,
    min_human_pass_rate: o.MinHumanPassRate = None,
    max_errors: o.MaxErrors = None,
    as_json: o.Json = False,
    every_case: o.EveryCase = False,
    details: o.Details = False,
    reveal: o.Reveal = False,
    junit: o.Junit = None,
    summary: o.Summary = None,
    html: o.Html = None,
) -> None:
    """Show a stored run, with today's human grades.

    Example: evenhand report 3 --ratings grades.xlsx --html report.html
    """
    from evenhand.cli.output import listening
    from evenhand.cli.run_output import Outputs
    from evenhand.workflows.runs import verbs

    outputs = Outputs(
        workspace=workspace,
        as_json=as_json,
        every_case=every_case,
        details=details,
        reveal=reveal,
        junit=junit,
        summary=summary,
        html=html,
    )
    with listening() as listener:
        stored = verbs.report(
            run,
            ratings=ratings,
            map_ratings=map_ratings,
            spot_check=spot_check,
            by=by,
            workspace=workspace,
            listener=listener,
            target=target,
            exact_target=exact_target,
            require_aligned=require_aligned or None,
            require_validated=require_validated or None,
            min_pass_rate=min_pass_rate,
            min_human_pass_rate=min_human_pass_rate,
            max_errors=max_errors,
        )
    outputs.finish(stored)
