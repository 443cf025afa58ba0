"""evenhand export"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def export(
    to: Annotated[
        Path, typer.Option("--to", metavar="FILE", help="An .xlsx, .csv or .jsonl file to write.")
    ],
    run: o.RunNumber = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Write a run's results to a spreadsheet or JSON Lines.

    The file hides nothing, and can be read again as a cases file.

    Example: evenhand export 3 --to results.xlsx
    """
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import show
    from evenhand.domain.wording import counted
    from evenhand.workflows.grading import blindness
    from evenhand.workflows.results import export as workflow

    exported = workflow.export(run, to=to, workspace=workspace)
    written = workflow.exported_results(exported, workspace)
    disclose(workspace, lambda store: blindness.of_results(store, exported.run, written), ask=False)
    show(
        exported,
        lambda done: f"Wrote {counted(done.rows, 'result')} of run {done.run} to {done.file}.",
        as_json,
    )
