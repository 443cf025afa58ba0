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
    from evenhand.cli.output import show
    from evenhand.reports.terminal.comparison import CASES_SHOWN, render_comparison
    from evenhand.workflows.grading.blindness import note_seen_here
    from evenhand.workflows.project.opening import opened
    from evenhand.workflows.results import comparison as comparing
    from evenhand.workflows.trust.viewing import disclosed_by_changes

    comparison = comparing.compare(
        before,
        after,
        samples=samples,
        fail_if_worse=fail_if_worse,
        max_errors=max_errors,
        workspace=workspace,
    )
    show(comparison, render_comparison, as_json)
    if not as_json:
        shown = replace(
            comparison,
            fell_most=comparison.fell_most[:CASES_SHOWN],
            rose_most=comparison.rose_most[:CASES_SHOWN],
        )
        with opened(workspace) as store:
            for run, results in disclosed_by_changes(store, shown).items():
                note_seen_here(run, results, store)
    raise typer.Exit(comparison.gate.exit_status)
