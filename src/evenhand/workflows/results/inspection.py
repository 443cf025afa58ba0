"""Looking into a workspace: its runs, and all that stands behind one case's grade."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from evenhand.domain.conversation import Scope
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.grading import GradingItem
from evenhand.domain.judgement import Judgement
from evenhand.domain.rating import Rating
from evenhand.domain.response import Reply, Response
from evenhand.domain.result import Counts, Result
from evenhand.domain.run import Mode, Run, Status
from evenhand.store import grading, judgements, paging, ratings, responses, results, trials
from evenhand.store import runs as stored_runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.opening import WorkspaceLike, opened, opened_if_any
from evenhand.workflows.results.heading import RunHeading


@dataclass(frozen=True, slots=True, kw_only=True)
class RunEntry:
    run: int
    mode: Mode
    name: str
    status: Status
    created_at: datetime
    judge: str
    agent: str | None
    rubrics: tuple[str, ...]
    """As `name@version`."""
    rerun_of: int | None
    counts: Counts
    pending: int


@dataclass(frozen=True, slots=True)
class RunList:
    runs: list[RunEntry]
    """Newest first."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ResultDetail:
    result: Result
    response: Response | None
    scope: Scope
    """Whether the grade is for the response, or for its whole conversation."""
    replies: tuple[Reply, ...]
    """As a live agent sent them, with cards and sources."""
    judgements: tuple[Judgement, ...]
    """With the exact prompt and reply. A conversation has one for each judged step."""
    ratings: tuple[Rating, ...]
    """Oldest first."""


@dataclass(frozen=True, slots=True)
class Explanation:
    run: int
    case: str
    details: list[ResultDetail]
    """One for each rubric and repeat."""
    mode: Mode


def runs(*, limit: int | None = None, offset: int = 0, workspace: WorkspaceLike = None) -> RunList:
    """The runs in a workspace."""
    with opened_if_any(workspace) as store:
        if store is None:
            return RunList([])
        with store.reading() as db:
            return RunList([entry_of(db, run) for run in stored_runs.recent(db, limit, offset)])


def explain(case: str, run: int | None = None, *, workspace: WorkspaceLike = None) -> Explanation:
    """One case of a run, the latest by default, with the exact prompt and reply."""
    with opened(workspace, create=False) as store, store.reading() as db:
        stored = stored_runs.get(db, run)
        found = results.of_case(db, stored, case)
        if not found:
            raise EvenhandError(
                f"Run {stored.id} has no case {case!r}.",
                Fix("List its cases", "report", stored.id, all=True),
            )
        details = [detail_of(db, stored, result) for result in found]
        return Explanation(stored.id, case, details, stored.plan.mode)


def detail_at(store: Workspace, run: RunHeading, position: int) -> ResultDetail | None:
    with store.reading() as db:
        stored = stored_runs.get(db, run.id)
        found = paging.results_at(db, stored, [position])
        return detail_of(db, stored, found[0]) if found else None


def mark_of(store: Workspace, item: GradingItem) -> str | None:
    """Whoever gave it, which the item itself keeps from a rater who has not graded."""
    with store.reading() as db:
        return grading.marks_of(db, [item.response_key]).get((item.response_key, item.criterion))


def entry_of(db: Connection, run: Run) -> RunEntry:
    counts, pending = results.tally(db, run.id)
    return RunEntry(
        run=run.id,
        mode=run.plan.mode,
        name=run.name,
        status=run.status,
        created_at=run.created_at,
        judge=run.judge_name,
        agent=run.plan.agent,
        rubrics=tuple(version.label for version in stored_runs.rubric_versions(db, run).values()),
        rerun_of=run.rerun_of,
        counts=counts,
        pending=pending,
    )


def detail_of(db: Connection, run: Run, result: Result) -> ResultDetail:
    trial = trials.at(db, run.id, result.position)
    slot = next(slot for slot in trial.slots if slot.position == result.position)
    version = stored_runs.rubric_versions(db, run).get(slot.rubric_version_id or 0)
    criterion, key = slot.criterion, result.response_key
    ids = (result.judgement_id, *(step.finding.judgement_id for step in result.steps))
    return ResultDetail(
        result=result,
        response=responses.load(db, [key])[key] if key else None,
        scope=version.rubric.scope if version else Scope.RESPONSE,
        replies=trial.replies or (),
        judgements=tuple(judgements.load(db, one) for one in ids if one),
        ratings=tuple(ratings.histories(db, criterion, [key]).get(key, ()))
        if key and criterion
        else (),
    )
