"""From a blueprint to a finished run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from evenhand.calls.pacing import MakePacer, local_pacer
from evenhand.domain.errors import Halt
from evenhand.domain.events import Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.grading_rules import why_lapsed
from evenhand.domain.rating import FileRating
from evenhand.domain.run import Plan, Run, Status
from evenhand.judges.registry import open_judge
from evenhand.store import runs, trials
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading.ratings_file import import_ratings
from evenhand.workflows.judging.cost import OverLimit, require_price
from evenhand.workflows.project.event_loop import run_blocking
from evenhand.workflows.project.settings import Settings
from evenhand.workflows.runs.blueprint import Blueprint, scope_notice, unanswered_notice
from evenhand.workflows.runs.execution import Callees, execute_all
from evenhand.workflows.runs.reopening import reopen
from evenhand.workflows.runs.storing import StoredRun, signature, store_run, take_back

AgentLike = str | Callable[..., object]
"""What --agent takes, or the function itself."""


@dataclass(frozen=True, slots=True)
class Ready:
    """A run that has passed every check that needs no call."""

    blueprint: Blueprint
    callees: Callees
    ratings: Sequence[FileRating] = ()


def open_callees(
    settings: Settings,
    agent: AgentLike | None,
    listener: Listener,
    make_pacer: MakePacer = local_pacer,
) -> Callees:
    judge = open_judge(
        settings.judge, settings.judge_settings, listener=listener, make_pacer=make_pacer
    )
    if agent is None:
        return Callees(judge)
    from evenhand.agents.registry import open_agent

    opened = open_agent(
        agent,
        settings.agents,
        limits=settings.agent_limits,
        listener=listener,
        make_pacer=make_pacer,
        folder=settings.folder,
    )
    return Callees(judge, opened)


def callees_of(
    plan: Plan,
    settings: Settings,
    listener: Listener,
    make_pacer: MakePacer = local_pacer,
    own_limits: Mapping[str, object] | None = None,
) -> Callees:
    """Those of a stored run, with this process's keys and agents."""
    limits = {f"agent_{name}": value for name, value in plan.agent_limits.items()}
    as_planned = settings.overridden(judge=plan.judge, **plan.judge_settings, **limits)
    as_planned = as_planned.overridden(**own_limits or {})
    return open_callees(as_planned, None if plan.replay else plan.agent, listener, make_pacer)


def advise(ready: Ready, listener: Listener) -> None:
    """Say what a user should know before the run starts."""
    judge = ready.callees.judge
    if ready.blueprint.plan.max_cost is not None:
        require_price(judge)
    for notice in ready.blueprint.case_set.notices:
        listener.notice(notice)
    if unanswered := unanswered_notice(ready.blueprint):
        listener.notice(unanswered)
    if partly_graded := scope_notice(ready.blueprint):
        listener.notice(partly_graded)
    for rubric in ready.blueprint.rubrics:
        for caveat in judge.caveats(rubric):
            listener.notice(caveat)
        if reason := why_lapsed(rubric, judge.name):
            listener.notice(
                Remark(
                    f"The correction of {rubric.name} has lapsed, since {reason}. Grades are the "
                    "judge's own.",
                    Fix("Fit a new one", "refine", by="correction"),
                )
            )


@dataclass(frozen=True, slots=True)
class Begun:
    """A stored run that is still to be carried out. Its cases are in the workspace alone."""

    run: Run
    callees: Callees
    ratings: Sequence[FileRating]
    new: StoredRun | None
    """None for a run that is being resumed."""


def begin(
    store: Workspace, ready: Ready, listener: Listener, *, resume: bool = False, queue: bool = False
) -> Begun:
    if resume and (run := _resumed(store, ready, listener, queue)):
        return Begun(run, ready.callees, ready.ratings, None)
    new = store_run(store, ready.blueprint, ready.callees.judge.name, listener)
    return Begun(new.run, ready.callees, ready.ratings, new)


def submit(store: Workspace, ready: Ready, listener: Listener) -> Run:
    """Store a run and its human grades, for a thread or a worker to carry out."""
    run = begin(store, ready, listener).run
    import_ratings(store, run, ready.ratings, listener)
    return run


def carry_out(store: Workspace, begun: Begun, listener: Listener) -> None:
    """In this process. A new run that gets no answer at all leaves no trace."""
    run = begun.run
    try:
        execution = run_blocking(execute_all(store, run, begun.callees, listener))
    except KeyboardInterrupt:
        import_ratings(store, run, begun.ratings, listener)
        if begun.callees.agent:
            listener.notice(Remark(Fix("To finish this run, start it again", resume=True)))
        raise
    halt, kept = execution.halt, execution.replies_paid_for
    if halt and not execution.answers_paid_for and not isinstance(halt, OverLimit):
        if begun.new and not kept:
            take_back(store, begun.new)
        hint = (
            Remark(f"Run {run.id} keeps the agent's answers so far.", Fix("Go on", resume=True))
            if kept
            else ""
        )
        raise Halt(str(halt), hint)
    import_ratings(store, run, begun.ratings, listener)


def _resumed(store: Workspace, ready: Ready, listener: Listener, queue: bool) -> Run | None:
    marker = signature(ready.blueprint, ready.callees.judge.name)
    with store.reading() as db:
        run = runs.last_with_signature(db, marker)
        if run is None or (run.status is Status.FINISHED and not trials.unsettled(db, run.id)):
            listener.notice("There is no such run left to finish, so this is a new one.")
            return None
    run = reopen(store, run, for_workers=queue, max_cost=ready.blueprint.plan.max_cost)
    listener.notice(f"Finishing run {run.id}.")
    return run
