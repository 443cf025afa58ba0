"""The verbs that start and read runs: test, align, rerun, report and dry_run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict, Unpack

from evenhand.domain.cost import dollars
from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, Listener, NoticeKeeper
from evenhand.domain.fix import Fix
from evenhand.domain.grading import each
from evenhand.domain.rubric import Rubric
from evenhand.domain.run import Mode, Run
from evenhand.formats.column_map import MapLike
from evenhand.formats.ratings import Ratings
from evenhand.formats.table import TableLike
from evenhand.store import results, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading.ratings_file import import_ratings, refuse_unclear_ratings
from evenhand.workflows.project.input_files import ratings_from
from evenhand.workflows.project.opening import WorkspaceLike, opened, opened_if_any
from evenhand.workflows.project.settings import OTHER_RUBRICS, Settings, load_settings
from evenhand.workflows.results.gate import Demands, refuse_unknown_rubrics
from evenhand.workflows.results.report import RunReport, build_report
from evenhand.workflows.rubrics.resolve import RubricLike
from evenhand.workflows.runs.estimate import Estimate, estimate
from evenhand.workflows.runs.launching import AgentLike, Begun, Ready, begin, carry_out
from evenhand.workflows.runs.preparing import (
    NO_RATINGS_TO_MAP,
    CasesLike,
    Request,
    prepare,
    prepare_rerun,
)
from evenhand.workflows.runs.workers.contract import database_url
from evenhand.workflows.runs.workers.handover import hand_over, refuse_to_queue, wait_for
from evenhand.workflows.trust.spot_checks import import_spot_checks

RubricsLike = RubricLike | Sequence[RubricLike] | None


class GateOptions(TypedDict, total=False):
    """Named as the flags are. One that is left out or None is as configured."""

    min_pass_rate: float | str | Sequence[str] | Mapping[str, float | str] | None
    min_human_pass_rate: float | str | None
    max_errors: int | None
    require_aligned: bool | None
    require_validated: bool | None
    target: float | str | None
    exact_target: float | str | None


class JudgingOptions(GateOptions, total=False):
    judge: str | None
    passing_grade: int | str | None
    reasons: bool | None
    max_cost: float | None
    cache: bool | None
    concurrency: int | None
    rpm: int | None
    max_tokens: int | None
    timeout: float | None


class RunOptions(JudgingOptions, total=False):
    repeat: int | None
    agent_concurrency: int | None
    agent_rpm: int | None
    agent_rph: int | None
    agent_timeout: float | None


def test(
    cases: CasesLike,
    rubric: RubricsLike = None,
    *,
    agent: AgentLike | None = None,
    ratings: TableLike | None = None,
    map: MapLike = None,
    map_ratings: MapLike = None,
    ids: Sequence[str] = (),
    tags: Sequence[str] = (),
    sample: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    queue: bool = False,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
    **options: Unpack[RunOptions],
) -> RunReport:
    """Testing mode: check every case, and decide the gate in `report.gate`.

    `rubric` serves the cases that have neither a rubric nor validation instructions. `sample`
    runs only that many, drawn at random, and `seed` repeats a draw.
    """
    request = _request(Mode.TESTING, cases, rubric, agent, ratings, ids, tags, map, map_ratings)
    request = replace(request, sample=sample, seed=seed)
    return _run(request, options, resume, queue, workspace, listener)


test.__test__ = False  # type: ignore[attr-defined]  # or pytest collects it wherever it is imported


def align(
    cases: CasesLike,
    rubric: RubricsLike = None,
    *,
    agent: AgentLike | None = None,
    ratings: TableLike | None = None,
    map: MapLike = None,
    map_ratings: MapLike = None,
    ids: Sequence[str] = (),
    tags: Sequence[str] = (),
    sample: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    queue: bool = False,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
    **options: Unpack[RunOptions],
) -> RunReport:
    """Refinement mode: grade every case on `rubric`, and measure the judge against people."""
    request = _request(Mode.REFINEMENT, cases, rubric, agent, ratings, ids, tags, map, map_ratings)
    request = replace(request, sample=sample, seed=seed)
    return _run(request, options, resume, queue, workspace, listener)


def dry_run(
    cases: CasesLike,
    rubric: RubricsLike = None,
    *,
    mode: Mode | str = Mode.TESTING,
    agent: AgentLike | None = None,
    ratings: TableLike | None = None,
    map: MapLike = None,
    map_ratings: MapLike = None,
    ids: Sequence[str] = (),
    tags: Sequence[str] = (),
    sample: int | None = None,
    seed: int | None = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
    **options: Unpack[RunOptions],
) -> Estimate:
    """Check the files, and count the calls, tokens and money that `test` or `align` would need."""
    request = _request(Mode(mode), cases, rubric, agent, ratings, ids, tags, map, map_ratings)
    request = replace(request, sample=sample, seed=seed)
    with opened_if_any(workspace) as store:
        settings = load_settings().overridden(**options)
        found = estimate(store, prepare(store, request, settings, listener, run_here=False))
    if (limit := settings.max_cost) is not None and (found.cost.usd or 0) > limit:
        listener.notice(f"The cost limit of {dollars(limit)} would stop this run before its end.")
    return found


def rerun(
    run: int | None = None,
    rubric: RubricsLike = None,
    *,
    mode: Mode | str | None = None,
    queue: bool = False,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
    **options: Unpack[JudgingOptions],
) -> RunReport:
    """Judge a run's responses again, on the latest version of its rubric or on another.

    The agent is not asked, so human grades still apply. The judge is the run's unless named.
    """
    keeper = NoticeKeeper(listener)
    with opened(workspace, create=False) as store:
        if queue:
            database_url(store)  # refuses a folder before a run is stored
        with store.reading() as db:
            earlier = runs.get(db, run)
        settings = load_settings().model_copy(update={"passing_grade": None})
        if options.get("judge") is None:
            settings = settings.overridden(judge=earlier.plan.judge, **earlier.plan.judge_settings)
        settings = settings.overridden(**options)
        ready = prepare_rerun(
            store,
            earlier,
            _several(rubric),
            Mode(mode) if mode else None,
            settings,
            keeper,
            run_here=not queue,
            targets=targets_asked(options),
        )
        _check_pass_rates(ready, settings, options, keeper)
        begun = begin(store, ready, keeper)
        del ready
        again = _see_through(store, begun, keeper, queue=queue)
        return _report(store, again.id, demands_of(again.plan.mode, settings), keeper)


def report(
    run: int | None = None,
    *,
    ratings: TableLike | None = None,
    map_ratings: MapLike = None,
    spot_check: bool = False,
    by: str | None = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
    **options: Unpack[GateOptions],
) -> RunReport:
    """A stored run, the latest by default, with today's human grades. `ratings` adds some first.

    With `spot_check` they count as a random sample of the run. The report has a gate only where
    an option asks for one. `by` names a column, such as `topic` or `asked:week`, for `slices`.
    """
    ratings = None if _is_blank(ratings) else ratings
    if map_ratings and ratings is None:
        raise EvenhandError(NO_RATINGS_TO_MAP)
    if spot_check and ratings is None:
        raise EvenhandError(
            "A spot check says that a file's grades are a random sample.",
            Fix("Name the file", ratings="FILE"),
            Fix("Or draw a sample", "spot-check"),
        )
    keeper = NoticeKeeper(listener)
    settings, asked = load_settings().overridden(**options), Settings().overridden(**options)
    demands = Demands(
        max_errors=options.get("max_errors"),
        min_pass_rates=None if asked.min_pass_rate is None else _pass_rates(asked),
        aligned=asked.require_aligned,
        validated=asked.require_validated,
        min_human_pass_rate=asked.min_human_pass_rate,
    )
    if demands != Demands():
        demands = replace(demands, max_errors=settings.max_errors)
    with opened(workspace, create=False) as store:
        if ratings is not None:
            given = ratings_from(ratings, map_ratings, settings, keeper)
            _add_ratings(store, run, given, spot_check, keeper)
        found = _report(store, run, demands, keeper, targets_asked(options), by)
    refuse_unknown_rubrics(asked.min_pass_rate, found.rubrics)
    return found


def _several(rubric: RubricsLike) -> Sequence[RubricLike]:
    return [rubric] if isinstance(rubric, str | Path | Rubric) else rubric or ()


def _is_blank(ratings: TableLike | None) -> bool:
    """A DataFrame has no truth value."""
    return isinstance(ratings, str) and not ratings


def _request(
    mode: Mode,
    cases: CasesLike,
    rubric: RubricsLike,
    agent: AgentLike | None,
    ratings: TableLike | None,
    ids: Sequence[str],
    tags: Sequence[str],
    columns: MapLike,
    ratings_columns: MapLike,
) -> Request:
    return Request(
        mode=mode,
        cases=cases,
        rubrics=_several(rubric),
        agent=agent,
        ratings=None if _is_blank(ratings) else ratings,
        map=columns,
        map_ratings=ratings_columns,
        ids=each(ids),
        tags=each(tags),
    )


def _run(
    request: Request,
    options: RunOptions,
    resume: bool,
    queue: bool,
    workspace: WorkspaceLike,
    listener: Listener,
) -> RunReport:
    if resume and request.sample and request.seed is None:
        raise EvenhandError(
            "Each sample is drawn afresh, so there would be nothing to resume.",
            Fix("Give the seed that the run's report shows", seed="N"),
        )
    keeper, settings = NoticeKeeper(listener), load_settings().overridden(**options)
    with opened_if_any(workspace) as existing:  # bad input must not leave a new workspace behind
        ready = prepare(existing, request, settings, keeper, run_here=not queue)
        _check_pass_rates(ready, settings, options, keeper)
        if queue:
            refuse_to_queue(existing, request.agent or settings.agent, ready.blueprint.plan)
    with opened(workspace) as store:
        begun = begin(store, ready, keeper, resume=resume, queue=queue)
        del ready  # a large set would otherwise be in memory twice, with its report
        run = _see_through(store, begun, keeper, queue=queue)
        del begun  # and so would its human grades
        demands = demands_of(run.plan.mode, settings)
        return _report(store, run.id, demands, keeper, targets_asked(options))


def _see_through(store: Workspace, begun: Begun, listener: Listener, *, queue: bool) -> Run:
    if queue:
        import_ratings(store, begun.run, begun.ratings, listener)
        hand_over(store, begun.run)
        wait_for(store, begun.run, listener)
    else:
        carry_out(store, begun, listener)
    return begun.run


def demands_of(mode: Mode, settings: Settings) -> Demands:
    if mode is Mode.REFINEMENT:
        return Demands(max_errors=settings.max_errors, aligned=settings.require_aligned)
    return Demands(
        max_errors=settings.max_errors,
        min_pass_rates=_pass_rates(settings),
        validated=settings.require_validated,
        min_human_pass_rate=settings.min_human_pass_rate,
    )


def targets_asked(options: Mapping[str, object]) -> dict[str, float]:
    """Those that the options name. The rest are the run's own."""
    named = Settings().overridden(**{key: options.get(key) for key in ("target", "exact_target")})
    asked = {"linear": named.target} if options.get("target") is not None else {}
    return asked if named.exact_target is None else asked | {"exact": named.exact_target}


def _pass_rates(settings: Settings) -> dict[str, float]:
    given = settings.min_pass_rate
    # A gate in people's terms takes the place of "every case passes".
    rest = {OTHER_RUBRICS: 1.0 if settings.min_human_pass_rate is None else 0.0}
    if given is None:
        return rest
    return rest | given if isinstance(given, dict) else {OTHER_RUBRICS: given}


def _check_pass_rates(
    ready: Ready, settings: Settings, options: GateOptions, listener: Listener
) -> None:
    """The settings file serves other runs too, so a name that is only there earns a notice."""
    try:
        refuse_unknown_rubrics(settings.min_pass_rate, [r.name for r in ready.blueprint.rubrics])
    except EvenhandError as fault:
        if options.get("min_pass_rate") is not None:
            raise
        if ready.blueprint.plan.mode is Mode.TESTING:
            listener.notice(str(fault))


def _report(
    store: Workspace,
    run: int | None,
    demands: Demands,
    keeper: NoticeKeeper,
    targets: Mapping[str, float] | None = None,
    by: str | None = None,
) -> RunReport:
    built = build_report(store, run, demands, targets, by=by)
    rated = next((reading for reading in keeper.readings if reading.raters), None)
    return replace(built, notices=tuple(keeper.notices), ratings_reading=rated)


def _add_ratings(
    store: Workspace, run_id: int | None, given: Ratings, spot_check: bool, listener: Listener
) -> None:
    with store.reading() as db:
        run = runs.get(db, run_id)
        criteria = {v.rubric.criterion_key for v in runs.rubric_versions(db, run).values()}
        refuse_unclear_ratings(given, given.reading.file, criteria, results.gradable(db, run.id))
    if not run.plan.has_ids:
        listener.notice(f"{run.name} had no `id` column, so these grades are joined by position.")
    (import_spot_checks if spot_check else import_ratings)(store, run, given, listener)
