"""evenhand serve"""

import sys
from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(metavar="H", help="Beyond this machine, it needs sign-in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free one.")
    ] = 8765,
    public_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="EVENHAND_PUBLIC_URL",
            help="The address that people use, behind a proxy or from other machines.",
        ),
    ] = None,
    workspace: o.Workspace = None,
) -> None:
    """Do all of this in a browser.

    The web app shows the same runs, rubrics and grades as the commands.

    Example: evenhand serve --port 8080
    """
    from evenhand.cli.logs import start_logging
    from evenhand.web import serving

    def announce(address: str) -> None:
        print(f"evenhand is at {address} (Ctrl-C stops it)", file=sys.stderr, flush=True)

    start_logging()
    serving.serve(host, port, public_url=public_url, workspace=workspace, announce=announce)
