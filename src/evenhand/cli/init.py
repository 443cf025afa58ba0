"""`evenhand init`"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options

app = typer.Typer()


@app.command()
def init(
    folder: Annotated[
        Path,
        typer.Argument(metavar="[FOLDER]", help="Default: the current one.", show_default=False),
    ] = Path(),
    as_json: options.Json = False,
) -> None:
    """Write sample cases and a rubric, which says what a good response is.

    It also writes evenhand.toml. Files that are already there are left as they are.

    Example: evenhand init my-evals
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.init import started
    from evenhand.workflows.project import init as workflow

    show(workflow.init(folder), started, as_json)
