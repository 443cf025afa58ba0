"""evenhand compare"""

from dataclasses import replace
from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()

FailIfWorse = Annotated[
    bool,
    typer.Option(
        "--fail-if-worse",
        help="Fail when the second run is worse, or there is too little evidence to tell.",
        rich_help_panel=o.GATE,
    ),
]


@app.command()
def compare(
    before: Annotated[int, typer.Argument(metavar="BEFORE", help="The run to start from.")],
    after: Annotated[int, typer.Argument(metavar="AFTER", help="The run that may be better.")],
    samples: Annotated[
        bool,
        typer.Option("--samples", help="Each run is a random sample of the same kind of traffic."),
    ] = False,
    fail_if_worse: FailIfWorse = False,
    max_errors: o.MaxErrors = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Say whether the agent got better between two runs, or which of two judges to use.

    Example: evenhand compare 3 4 --fail-if-worse
    """
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import show
    from evenhand.reports.terminal.comparison import CASES_SHOWN, render_comparison
    from evenhand.workflows.results import comparison as comparing
    from evenhand.workflows.trust.quoted_cases import quoted_by_comparison

    comparison = comparing.compare(
        before,
        after,
        samples=samples,
        fail_if_worse=fail_if_worse,
        max_errors=max_errors,
        workspace=workspace,
    )
    named = replace(
        comparison,
        fell_most=comparison.fell_most[: None if as_json else CASES_SHOWN],
        rose_most=comparison.rose_most[: None if as_json else CASES_SHOWN],
    )
    status = comparison.gate.exit_status
    disclose(workspace, lambda store: quoted_by_comparison(store, named)[0], as_json, status=status)
    show(comparison, render_comparison, as_json)
    raise typer.Exit(status)
