"""evenhand test"""

from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()


@app.command()
def test(
    cases: o.Cases,
    rubric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="R",
            help="A file or name, for cases with no rubric or instructions. May be repeated.",
        ),
    ] = None,
    passing_grade: Annotated[
        str | None,
        typer.Option(
            metavar="N", help="For cases that name none. Default: the rubric's; 4 of 1-5."
        ),
    ] = None,
    column_map: o.Map = None,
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
    reasons: Annotated[
        bool,
        typer.Option(
            "--reasons", help="Ask the judge for its reasons too.", rich_help_panel=o.JUDGE
        ),
    ] = False,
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
    min_pass_rate: o.MinPassRate = None,
    min_human_pass_rate: o.MinHumanPassRate = None,
    max_errors: o.MaxErrors = None,
    require_validated: o.RequireValidated = False,
    as_json: o.Json = False,
    every_case: o.EveryCase = False,
    details: o.Details = False,
    junit: o.Junit = None,
    summary: o.Summary = None,
    html: o.Html = None,
) -> None:
    """Pass or fail an agent's responses, with an exit status to gate a release.

    Example: evenhand test cases.csv --rubric relevance --min-pass-rate 90%
    """
    from evenhand.cli.run_output import Outputs
    from evenhand.cli.run_start import start
    from evenhand.domain.run import Mode

    start(
        Mode.TESTING,
        Outputs(
            workspace=workspace,
            as_json=as_json,
            every_case=every_case,
            details=details,
            junit=junit,
            summary=summary,
            html=html,
        ),
        dry_run=dry_run,
        resume=resume,
        queue=queue,
        cases=cases,
        rubric=rubric,
        map=column_map,
        ids=ids or (),
        tags=tags or (),
        sample=sample,
        seed=seed,
        passing_grade=passing_grade,
        repeat=repeat,
        judge=judge,
        reasons=reasons or None,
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
        min_pass_rate=min_pass_rate,
        min_human_pass_rate=min_human_pass_rate,
        max_errors=max_errors,
        require_validated=require_validated or None,
    )
