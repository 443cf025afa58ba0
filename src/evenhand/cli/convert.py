"""evenhand convert"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def convert(
    cases: o.Cases,
    to: Annotated[
        Path, typer.Option("--to", metavar="FILE", help="An .xlsx, .csv or .jsonl file to write.")
    ],
    layout: Annotated[
        str,
        typer.Option(
            "--layout",
            metavar="L",
            help="evenhand, kit (the Copilot Studio Kit's .xlsx) or foundry (.jsonl).",
        ),
    ] = "evenhand",
    column_map: o.Map = None,
    as_json: o.Json = False,
) -> None:
    """Write cases in another format, or for the Kit or Foundry.

    Example: evenhand convert cases.csv --to tests.xlsx --layout kit
    """
    from evenhand.cli.output import listening, show
    from evenhand.domain.wording import counted
    from evenhand.workflows.sets import convert as workflow

    with listening() as listener:
        converted = workflow.convert(cases, to=to, layout=layout, map=column_map)
        listener.reading(converted.reading)
        for notice in converted.notices:
            listener.notice(notice)
    show(converted, lambda done: f"Wrote {counted(done.cases, 'case')} to {done.file}.", as_json)
