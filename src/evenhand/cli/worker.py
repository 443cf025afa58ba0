"""evenhand worker"""

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def worker(
    workspace: o.Workspace = None,
    concurrency: o.Concurrency = None,
    agent_concurrency: o.AgentConcurrency = None,
) -> None:
    """Carry out the runs that --queue and the web app hand over. Start any number, anywhere.

    Keys and agents come from this machine's environment and evenhand.toml.

    Example: evenhand worker --workspace postgresql://evenhand@db/evenhand --concurrency 16
    """
    from evenhand.cli.logs import start_logging
    from evenhand.workflows.runs.workers.worker import worker as work

    start_logging()
    work(concurrency=concurrency, agent_concurrency=agent_concurrency, workspace=workspace)
