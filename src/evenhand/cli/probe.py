"""evenhand probe"""

from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()

Budget = Annotated[
    int | None,
    typer.Option(
        "--budget", metavar="N", help="The most calls to make, at 8 a case. Default: 240 a rubric."
    ),
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="Decides which cases are drawn.")]
Rubric = Annotated[str | None, typer.Option("--rubric", metavar="NAME", help="Only this rubric.")]


@app.command()
def probe(
    run: o.RunNumber = None,
    budget: Budget = None,
    seed: Seed = 0,
    rubric: Rubric = None,
    dry_run: o.DryRun = False,
    concurrency: o.Concurrency = None,
    rpm: o.Rpm = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Find out whether a run's judge is unsteady, can be talked up, or misses a broken answer.

    Example: evenhand probe 3 --budget 400
    """
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import listening, show
    from evenhand.reports.terminal.probe import render_probe
    from evenhand.workflows.grading import blindness
    from evenhand.workflows.trust import probe as probing

    with listening() as listener:
        report = probing.probe(
            run,
            budget=budget,
            seed=seed,
            rubric=rubric,
            dry_run=dry_run,
            concurrency=concurrency,
            rpm=rpm,
            workspace=workspace,
            listener=listener,
        )
    quoted = [(case, name) for name, one in report.rubrics.items() for case in one.quoted_cases]
    disclose(workspace, lambda store: blindness.of_cases(store, report.run, quoted), as_json)
    show(report, render_probe, as_json)
