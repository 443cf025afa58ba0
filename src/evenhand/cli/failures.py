"""evenhand failures"""

from functools import partial
from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()

Rubric = Annotated[str | None, typer.Option("--rubric", metavar="NAME", help="Only this rubric.")]
Judge = Annotated[
    str | None,
    typer.Option(
        "--judge", metavar="JUDGE", help="The model that sorts. Default: the run's judge."
    ),
]
Limit = Annotated[
    int, typer.Option(metavar="N", help="The most cases a rubric to sort now, drawn at random.")
]
Rename = Annotated[tuple[str, str] | None, typer.Option(metavar="KIND NAME", help="Rename a kind.")]
Merge = Annotated[
    tuple[str, str] | None, typer.Option(metavar="KIND INTO", help="Merge a kind into another.")
]
ToRubric = Annotated[
    str | None, typer.Option(metavar="KIND", help="Save a pass/fail rubric for this kind alone.")
]


@app.command()
def failures(
    run: o.RunNumber = None,
    rubric: Rubric = None,
    judge: Judge = None,
    limit: Limit = 1000,
    dry_run: o.DryRun = False,
    rename: Rename = None,
    merge: Merge = None,
    to_rubric: ToRubric = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Sort a run's failed cases into a few named kinds, largest first.

    Example: evenhand failures 3
    """
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import listening, show
    from evenhand.reports.terminal.failures import render_failures
    from evenhand.workflows.failures import verbs
    from evenhand.workflows.grading import blindness

    with listening() as listener:
        found = verbs.failures(
            run,
            rubric=rubric,
            judge=judge,
            limit=limit,
            dry_run=dry_run,
            rename=rename,
            merge=merge,
            to_rubric=to_rubric,
            workspace=workspace,
            listener=listener,
        )
    if any(kind.cases for kind in found.kinds):
        disclose(workspace, lambda store: blindness.of_run(store, found.run), as_json)
    given = {"rubric": rubric, "judge": judge, "limit": limit != verbs.USUAL_LIMIT and limit}
    again = {name: value for name, value in given.items() if value}
    show(found, partial(render_failures, options=again), as_json)
