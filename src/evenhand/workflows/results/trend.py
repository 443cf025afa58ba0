"""Since when: a rubric's pass rate, run by run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection

from evenhand.domain.alignment import Interval
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Draw, Mode, Run, Status
from evenhand.domain.spot_check import HumanPassRate
from evenhand.stats.proportion import effective_share, wilson
from evenhand.stats.unpaired import Share, falls
from evenhand.store import judgements, pass_rates, results, rubrics, runs, samples
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.results.human_pass_rate import human_pass_rate
from evenhand.workflows.results.next_step import MANY_MISSING
from evenhand.workflows.rubrics.resolve import content, find_rubric

USUAL_RUNS = 52


@dataclass(frozen=True, slots=True, kw_only=True)
class RunPoint:
    run: int
    created_at: datetime
    name: str
    version: str
    judge: str
    sample: Draw | None
    cases: int
    errors: int
    pass_rate: float
    interval: Interval
    human: HumanPassRate | None
    changes: tuple[str, ...]
    """What differs from the run before: "rubric", "judge", "model", "passing grade"."""
    worse: bool = False
    """Under the earlier runs since the last change, by more than chance would explain."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Trend:
    rubric: str
    points: tuple[RunPoint, ...]
    """Oldest first."""
    worse_since: int | None
    """The run from which every one has been worse."""
    left_out: tuple[int, ...]
    """Testing runs that are unfinished, or in which more than a tenth ended in an error."""


def trend(rubric: str, *, limit: int = USUAL_RUNS, workspace: WorkspaceLike = None) -> Trend:
    """The pass rate of the rubric's last `limit` testing runs, on any of its versions."""
    if limit < 1:
        raise EvenhandError("The limit must be 1 or more.")
    with opened(workspace, create=False) as store:
        found = find_rubric(store, rubric)
        return trend_of(store, content(found).name, limit)


def trend_of(store: Workspace, name: str, limit: int = USUAL_RUNS) -> Trend:
    """`name` is a stored rubric's, and is never read as a path."""
    with store.reading() as db:
        versions = {version.id: version for version in rubrics.history(db, name)}
        tests = [run for run in runs.using(db, list(versions)) if run.plan.mode is Mode.TESTING]
        if not tests:
            raise EvenhandError(
                f"No testing run has used {name} yet.",
                Fix("Start one", "test", "CASES", rubric=name),
            )
        measured = list(_measured(db, tests[:limit][::-1], versions))
    breaks = {place for place, (point, _) in enumerate(measured) if point.changes}
    fallen = falls([share for _, share in measured], breaks)
    points = tuple(replace(one, worse=fallen[at]) for at, (one, _) in enumerate(measured))
    since = None
    for point in points:
        since = (since or point.run) if point.worse else None
    shown = {point.run for point in points}
    left_out = tuple(run.id for run in tests[:limit][::-1] if run.id not in shown)
    return Trend(rubric=name, points=points, worse_since=since, left_out=left_out)


def _measured(
    db: Connection, tests: Sequence[Run], versions: dict[int, RubricVersion]
) -> Iterator[tuple[RunPoint, Share]]:
    last: dict[str, object] = {}
    for run in tests:
        used = (*run.plan.rubrics, *run.plan.case_rubrics.values())
        version = versions[max(key for key in used if key in versions)]
        passes = pass_rates.passes(db, run.id, version.id)
        share = effective_share(passes.groups)
        checked = sum(size * times for (_, size), times in passes.groups.items())
        incomplete = passes.unchecked > MANY_MISSING * (checked + passes.unchecked)
        if share is None or incomplete or run.status is not Status.FINISHED:
            continue
        setup: dict[str, object] = {
            "rubric": version.rubric.fingerprint,
            "judge": run.judge_name,
            "model": judgements.usage(db, run.id).models,
            "passing grade": passes.passing_grades,
        }
        changes = [what for what in last if last[what] != setup[what]]
        point = RunPoint(
            run=run.id,
            created_at=run.created_at,
            name=run.name,
            version=version.label,
            judge=run.judge_name,
            sample=run.plan.sample,
            cases=passes.cases,
            errors=passes.unchecked,
            pass_rate=share[0],
            interval=wilson(*share),
            human=_by_people(db, run, version),
            changes=tuple(what for what in changes if what != "model" or "judge" not in changes),
        )
        last = setup
        yield point, share


def _by_people(db: Connection, run: Run, version: RubricVersion) -> HumanPassRate | None:
    if not samples.drawn_from(db, [run.id, run.rerun_of or run.id]):
        return None
    name = results.rubric_names(db, run)[version.id]
    own = [result for result in results.of_run(db, run, texts=False) if result.rubric == name]
    return human_pass_rate(db, version, own)
