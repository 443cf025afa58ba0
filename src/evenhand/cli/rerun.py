"""evenhand rerun"""

from typing import Annotated, Literal

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def rerun(
    run: o.RunNumber = None,
    rubric: Annotated[
        list[str] | None,
        typer.Option(metavar="R", help="Another rubric. Default: the latest version of the run's."),
    ] = None,
    mode: Annotated[
        Literal["testing", "refinement"] | None,
        typer.Option(metavar="M", help="testing or refinement. Default: the run's."),
    ] = None,
    passing_grade: Annotated[
        str | None, typer.Option(metavar="N", help="Default: the run's.")
    ] = None,
    queue: o.Queue = False,
    workspace: o.Workspace = None,
    judge: o.Judge = None,
    concurrency: o.Concurrency = None,
    rpm: o.Rpm = None,
    max_tokens: o.MaxTokens = None,
    timeout: o.Timeout = None,
    max_cost: o.MaxCost = None,
    no_cache: o.NoCache = False,
    min_pass_rate: o.MinPassRate = None,
    min_human_pass_rate: o.MinHumanPassRate = None,
    max_errors: o.MaxErrors = None,
    require_aligned: o.RequireAligned = False,
    require_validated: o.RequireValidated = False,
    as_json: o.Json = False,
    every_case: o.EveryCase = False,
    details: o.Details = False,
    reveal: o.Reveal = False,
    junit: o.Junit = None,
    summary: o.Summary = None,
    html: o.Html = None,
) -> None:
    """Judge a run's stored responses again, with the latest or another rubric or judge.

    The agent is not asked, so human grades still apply. The judge is the run's unless named.

    Example: evenhand rerun 3 --judge ollama:llama3.1
    """
    from evenhand.cli.output import listening
    from evenhand.cli.run_output import Outputs
    from evenhand.workflows.runs import verbs

    outputs = Outputs(
        workspace=workspace,
        as_json=as_json,
        every_case=every_case,
        details=details,
        reveal=reveal,
        junit=junit,
        summary=summary,
        html=html,
    )
    with listening() as listener:
        report = verbs.rerun(
            run,
            rubric,
            mode=mode,
            queue=queue,
            workspace=workspace,
            listener=listener,
            passing_grade=passing_grade,
            judge=judge,
            concurrency=concurrency,
            rpm=rpm,
            max_tokens=max_tokens,
            timeout=timeout,
            max_cost=max_cost,
            cache=False if no_cache else None,
            min_pass_rate=min_pass_rate,
            min_human_pass_rate=min_human_pass_rate,
            max_errors=max_errors,
            require_aligned=require_aligned or None,
            require_validated=require_validated or None,
        )
    outputs.finish(report)
