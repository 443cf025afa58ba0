"""What a run is of. Nothing here comes from a grade, and no cost grows with the run."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Mode, Run, Status
from evenhand.store import runs
from evenhand.workflows.project.opening import WorkspaceLike, opened


@dataclass(frozen=True, slots=True, kw_only=True)
class RunHeading:
    id: int
    name: str
    mode: Mode
    status: Status
    judge: str
    agent: str | None
    passing_grade: int
    rubrics: tuple[RubricVersion, ...]
    rerun_of: int | None
    stopped_by: str | None
    created_at: datetime
    finished_at: datetime | None

    @property
    def refining(self) -> bool:
        return self.mode is Mode.REFINEMENT


def heading_of(run: int, *, workspace: WorkspaceLike = None) -> RunHeading | None:
    with opened(workspace, create=False) as store, store.reading() as db:
        try:
            stored = runs.get(db, run)
        except EvenhandError:
            return None
        return describe(db, stored)


def recent_headings(
    limit: int, offset: int = 0, *, workspace: WorkspaceLike = None
) -> list[RunHeading]:
    """Newest first."""
    with opened(workspace, create=False) as store, store.reading() as db:
        return [describe(db, run) for run in runs.recent(db, limit, offset)]


def describe(db: Connection, run: Run) -> RunHeading:
    return RunHeading(
        id=run.id,
        name=run.name,
        mode=run.plan.mode,
        status=run.status,
        judge=run.judge_name,
        agent=run.plan.agent,
        passing_grade=run.plan.passing_grade,
        rubrics=tuple(runs.rubric_versions(db, run).values()),
        rerun_of=run.rerun_of,
        stopped_by=run.stopped_by,
        created_at=run.created_at,
        finished_at=run.finished_at,
    )
