"""evenhand align"""

from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def align(
    cases: o.Cases,
    rubric: Annotated[
        list[str] | None,
        typer.Option(metavar="R", help="A file or name, for every case. May be repeated."),
    ] = None,
    ratings: o.Ratings = None,
    column_map: o.Map = None,
    map_ratings: o.MapRatings = None,
    passing_grade: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="Where missed failures and false alarms are counted. It decides no verdict.",
        ),
    ] = None,
    ids: o.Only = None,
    tags: o.Tags = None,
    sample: o.Sample = None,
    seed: o.Seed = None,
    repeat: o.Repeat = None,
    resume: o.Resume = False,
    queue: o.Queue = False,
    dry_run: o.DryRun = False,
    workspace: o.Workspace = None,
    judge: o.Judge = None,
    concurrency: o.Concurrency = None,
    rpm: o.Rpm = None,
    max_tokens: o.MaxTokens = None,
    timeout: o.Timeout = None,
    max_cost: o.MaxCost = None,
    no_cache: o.NoCache = False,
    agent: o.Agent = None,
    agent_concurrency: o.AgentConcurrency = None,
    agent_rpm: o.AgentRpm = None,
    agent_rph: o.AgentRph = None,
    agent_timeout: o.AgentTimeout = None,
    target: o.Target = None,
    exact_target: o.ExactTarget = None,
    require_aligned: o.RequireAligned = False,
    max_errors: o.MaxErrors = None,
    as_json: o.Json = False,
    every_case: o.EveryCase = False,
    details: o.Details = False,
    reveal: o.Reveal = False,
    html: o.Html = None,
) -> None:
    """Measure how well the judge, a model, agrees with grades that people gave.

    A case is a question and the agent's response. The judge grades each by the rubric.

    Example: evenhand align cases.csv --rubric trail-guide.yaml --ratings grades.xlsx
    """
    from evenhand.cli.run_output import Outputs
    from evenhand.cli.run_start import start
    from evenhand.domain.run import Mode

    start(
        Mode.REFINEMENT,
        Outputs(
            workspace=workspace,
            as_json=as_json,
            every_case=every_case,
            details=details,
            reveal=reveal,
            html=html,
        ),
        dry_run=dry_run,
        resume=resume,
        queue=queue,
        cases=cases,
        rubric=rubric,
        ratings=ratings,
        map=column_map,
        map_ratings=map_ratings,
        ids=ids or (),
        tags=tags or (),
        sample=sample,
        seed=seed,
        passing_grade=passing_grade,
        repeat=repeat,
        judge=judge,
        concurrency=concurrency,
        rpm=rpm,
        max_tokens=max_tokens,
        timeout=timeout,
        max_cost=max_cost,
        cache=False if no_cache else None,
        agent=agent,
        agent_concurrency=agent_concurrency,
        agent_rpm=agent_rpm,
        agent_rph=agent_rph,
        agent_timeout=agent_timeout,
        target=target,
        exact_target=exact_target,
        require_aligned=require_aligned or None,
        max_errors=max_errors,
    )
