"""evenhand copy"""

from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options as o

if TYPE_CHECKING:
    from evenhand.workflows.project.copying import Copied

app = typer.Typer()


@app.command()
def copy(
    to: Annotated[
        str, typer.Option(metavar="W", help="A new folder, or an empty postgresql:// database.")
    ],
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Copy the whole workspace and verify the copy: to move it, back it up or restore it.

    Example: evenhand copy --workspace postgresql://evenhand@db/evenhand --to backup-monday
    """
    from evenhand.cli.output import listening, show
    from evenhand.workflows.project import copying

    with listening() as listener:
        copied = copying.copy(to, workspace=workspace, listener=listener)
    show(copied, _render, as_json)


def _render(copied: "Copied") -> str:
    from evenhand.domain.wording import counted

    rows = copied.rows
    return (
        f"Copied {copied.source} to {copied.target}: {counted(rows['runs'], 'run')}, "
        f"{counted(rows['ratings'], 'human grade')} and {counted(rows['rubrics'], 'rubric')}. "
        f"All {counted(sum(rows.values()), 'row')} read back the same."
    )
