"""Reading and checking all that a new run needs, before anything is stored or paid for."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from evenhand.domain.case import CaseSet
from evenhand.domain.errors import EvenhandError, InputError
from evenhand.domain.events import Listener, noting
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.form import Form
from evenhand.domain.grading_rules import is_run
from evenhand.domain.rating import FileRating
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Draw, Mode, Plan, Run, Status
from evenhand.domain.wording import counted
from evenhand.formats import copilot_evaluation
from evenhand.formats.cases import draw
from evenhand.formats.column_map import MapLike
from evenhand.formats.table import TableLike
from evenhand.judges.registry import open_judge
from evenhand.store import rubrics, runs, trials
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading.ratings_file import refuse_unclear_ratings
from evenhand.workflows.judging.questions import form_of, with_forms
from evenhand.workflows.project.input_files import cases_from, ratings_from
from evenhand.workflows.project.settings import NO_AGENT, Settings
from evenhand.workflows.rubrics.resolve import RubricLike, find_own_rubrics
from evenhand.workflows.runs.blueprint import Blueprint, draw_up, is_recorded, select_cases
from evenhand.workflows.runs.execution import Callees
from evenhand.workflows.runs.launching import AgentLike, Ready, advise, open_callees
from evenhand.workflows.runs.scale_checks import ratings_off_scale, with_passing_grade

CasesLike = TableLike | CaseSet
NO_RATINGS_TO_MAP = Remark(
    "Columns of ratings are named, but no file of them.", Fix("Name it", ratings="FILE")
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """What a new run is of. How it is run is in the settings."""

    mode: Mode
    cases: CasesLike
    rubrics: Sequence[RubricLike] = ()
    agent: AgentLike | None = None
    ratings: TableLike | None = None
    map: MapLike = None
    map_ratings: MapLike = None
    ids: Sequence[str] = ()
    tags: Sequence[str] = ()
    sample: int | None = None
    seed: int | None = None


def prepare(
    store: Workspace | None,
    request: Request,
    settings: Settings,
    listener: Listener,
    *,
    run_here: bool = True,
) -> Ready:
    """A run for the workers, or a dry one, is not run here, and so needs no keys here."""
    with noting(listener.notice):
        return _prepare(store, request, settings, listener, run_here)


def _prepare(
    store: Workspace | None,
    request: Request,
    settings: Settings,
    listener: Listener,
    run_here: bool,
) -> Ready:
    sample = _sample(request)
    given, folder = _read(request, sample, settings, listener)
    own = find_own_rubrics(store, request.rubrics or settings.rubric)
    if request.mode is Mode.TESTING:
        cases, notices = copilot_evaluation.with_rubrics(given.cases, has_rubric=bool(own))
        given = replace(given, cases=cases, notices=notices)
    agent = request.agent or settings.agent
    agent = None if agent == NO_AGENT else agent
    plan = _plan(request.mode, settings, _agent_name(agent, settings), given.has_ids)
    chosen = replace(given, cases=select_cases(given.cases, request.ids, request.tags))
    chosen, drawn = _drawn(chosen, *sample, listener) if sample else (chosen, None)
    plan = replace(plan, reading=given.reading, sample=drawn)
    faults: list[EvenhandError] = []
    from_file = None
    try:
        if request.ratings is not None:
            from_file = ratings_from(request.ratings, request.map_ratings, settings, listener)
    except EvenhandError as fault:
        faults.append(fault)
    try:
        blueprint = draw_up(store, chosen, plan, own, folder)
    except InputError as fault:
        faults.insert(0, fault)
    if faults:
        raise faults[0] if len(faults) == 1 else EvenhandError("\n".join(map(str, faults)))
    blueprint = with_passing_grade(blueprint, settings.passing_grade)
    if from_file:
        check_ratings_file(blueprint, from_file, from_file.reading.file, given)
    if not given.has_ids and (from_file or (is_recorded(plan) and ":" in plan.judge)):
        listener.notice(
            f"{given.name} has no `id` column, so another file's grades are joined to it by "
            "position. Sorting either file would mix them up."
        )
    # After the files, so that their faults show to someone who has no keys yet.
    callees = _callees(settings, agent, listener, run_here)
    blueprint = _with_forms(store, blueprint, callees.judge.name, listener)
    ready = Ready(blueprint, callees, _applicable(blueprint, from_file or [], listener))
    advise(ready, listener)
    return ready


def prepare_rerun(
    store: Workspace,
    earlier: Run,
    given: Sequence[RubricLike],
    mode: Mode | None,
    settings: Settings,
    listener: Listener,
    *,
    run_here: bool = True,
    targets: Mapping[str, float] | None = None,
) -> Ready:
    """The same responses and targets, on each rubric's latest version, unless others are given."""
    with store.reading() as db:
        kept = {trial.number: trial for trial in trials.of_run(db, earlier.id)}
        used = runs.rubric_versions(db, earlier)
        latest: dict[int, RubricVersion] = {
            key: rubrics.find(db, version.rubric.name) or version for key, version in used.items()
        }
    was = earlier.plan
    unanswered = [t for t in kept.values() if t.replies is None and is_run(t.case, was.mode)]
    if was.agent and unanswered and (earlier.ended_early or earlier.status is Status.UNFINISHED):
        raise EvenhandError(
            f"Run {earlier.id} has no answer from the agent to "
            f"{counted(len(unanswered), 'case')}, so there is nothing to judge again there.",
            Fix("Resume it first", resume=True),
        )
    mode = mode or was.mode
    plan = replace(
        _plan(mode, settings, was.agent, was.has_ids),
        repeat=was.repeat,
        replay=True,
        reading=was.reading,
        sample=was.sample,
        targets=replace(was.targets or settings.targets, **targets or {}),
        reasons=was.reasons or settings.reasons,
    )
    own = find_own_rubrics(store, given) or list(
        {latest[key].id: latest[key] for key in was.rubrics}.values()
    )
    cases = [trial.case for trial in kept.values() if trial.repeat == 0]
    known = {name: latest[key] for name, key in was.case_rubrics.items()}
    same_cases = CaseSet(name=earlier.name, cases=cases, has_ids=was.has_ids)
    blueprint = replace(
        draw_up(store, same_cases, plan, own, None, known), rerun_of=earlier.id, earlier=kept
    )
    passing_grade = settings.passing_grade
    same_scales = {r.scale for r in blueprint.rubrics} == {v.rubric.scale for v in used.values()}
    if passing_grade is None and mode is was.mode and same_scales:
        passing_grade = was.chosen_passing_grade
    blueprint = with_passing_grade(blueprint, passing_grade)
    callees = _callees(settings, None, listener, run_here)
    ready = Ready(_with_forms(store, blueprint, callees.judge.name, listener), callees)
    advise(ready, listener)
    return ready


def check_ratings_file(
    blueprint: Blueprint, given: Sequence[FileRating], source: str, whole_set: CaseSet
) -> None:
    if blueprint.plan.agent is not None:
        return
    criteria = {rubric.criterion_key for rubric in blueprint.rubrics}
    refuse_unclear_ratings(given, source, criteria, {case.id for case in whole_set.cases})
    own = {rubric.criterion_key for rubric in blueprint.rubrics[: len(blueprint.own)]}
    if len(own) > 1 and any(rating.criterion is None for rating in given):
        raise EvenhandError(
            f"{source} does not say which of this run's {len(own)} criteria its grades are for. "
            "Add a `criterion` column, or use one rubric."
        )
    if problems := ratings_off_scale(blueprint, given):
        raise InputError(source, problems)


def _with_forms(
    store: Workspace | None, blueprint: Blueprint, judge: str, listener: Listener
) -> Blueprint:
    with store.reading() if store else nullcontext() as db:
        plan = with_forms(db, blueprint.plan, blueprint.rubrics, judge)
    for rubric in blueprint.rubrics:
        if plan.reasons and form_of(plan, rubric) is Form.GRADE:
            listener.notice(
                Remark(
                    f"The judge gives no reasons on {rubric.name}, since its correction was "
                    "fitted to grades given without them.",
                    Fix("Measure it with reasons first", "align"),
                )
            )
    return replace(blueprint, plan=plan)


def _callees(
    settings: Settings, agent: AgentLike | None, listener: Listener, run_here: bool
) -> Callees:
    if run_here:
        return open_callees(settings, agent, listener)
    return Callees(open_judge(settings.judge, settings.judge_settings, keys_needed=False))


def _agent_name(agent: AgentLike | None, settings: Settings) -> str | None:
    if agent is None:
        return None
    from evenhand.agents.registry import agent_name

    return agent_name(agent, settings.agents)


def _sample(request: Request) -> tuple[int, int] | None:
    """Its size and its seed."""
    if request.sample is None:
        if request.seed is not None:
            raise EvenhandError("A seed is for a sample.", Fix("Give its size", sample="N"))
        return None
    if request.sample < 1:
        raise EvenhandError("A sample is of 1 or more cases.")
    return request.sample, secrets.randbelow(10**6) if request.seed is None else request.seed


def _drawn(cases: CaseSet, size: int, seed: int, listener: Listener) -> tuple[CaseSet, Draw | None]:
    """Draws now, unless that was done as the file was read."""
    if (among := cases.drawn_from) is None:
        drawn, among = draw(cases.cases, size, seed)
        cases = replace(cases, cases=[case for _, case in drawn])
    if among <= size:
        listener.notice(f"There are only {counted(among, 'case')} to draw from, so all are run.")
        return cases, None
    listener.notice(
        Remark(
            f"Drew {size:,} of {among:,} cases at random.", Fix("Draw the same again", seed=seed)
        )
    )
    return cases, Draw(cases=size, of=among, seed=seed)


def _read(
    request: Request, sample: tuple[int, int] | None, settings: Settings, listener: Listener
) -> tuple[CaseSet, Path | None]:
    """Says how the cases were read before any refusal, which that may explain."""
    given = request.cases
    if request.map_ratings and request.ratings is None:
        raise EvenhandError(NO_RATINGS_TO_MAP)
    early = None if request.ids or request.tags else sample  # those choose first
    cases = given if isinstance(given, CaseSet) else cases_from(given, request.map, settings, early)
    if cases.reading:
        listener.reading(cases.reading)
    for notice in cases.notices:
        listener.notice(notice)
    folder = Path(given).parent if isinstance(given, str | PathLike) else None
    return replace(cases, notices=[]), folder


def _plan(mode: Mode, settings: Settings, agent: str | None, has_ids: bool) -> Plan:
    return Plan(
        mode=mode,
        judge=settings.judge,
        agent=agent,
        passing_grade=mode.default_passing_grade(None),
        targets=settings.targets,
        repeat=settings.repeat,
        cache=settings.cache,
        has_ids=has_ids,
        reasons=settings.reasons,
        max_cost=settings.max_cost,
        judge_settings=settings.judge_settings.model_dump(exclude_none=True),
        agent_limits=settings.agent_limits.model_dump(exclude_none=True),
    )


def _applicable(
    blueprint: Blueprint, from_file: list[FileRating], listener: Listener
) -> list[FileRating]:
    chosen = {case.id for case in blueprint.case_set.cases}
    given = [r for r in blueprint.case_set.ratings if r.case in chosen] + from_file
    if given and blueprint.plan.agent is not None:
        listener.notice(
            Remark(
                f"Left out {counted(len(given), 'human grade')}: they are of earlier responses, "
                "and the agent is being asked afresh.",
                Fix("Grade its answers", "grade"),
            )
        )
        return []
    return given
