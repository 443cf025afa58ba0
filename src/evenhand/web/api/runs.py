"""Starting and following runs. As in a browser, judges and agents are only picked by name."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Response
from pydantic import Field, StrictInt

from evenhand.domain.case import CaseSet
from evenhand.domain.errors import EvenhandError
from evenhand.domain.result import Counts
from evenhand.domain.run import Mode, Status
from evenhand.domain.scale import HIGHEST, LOWEST
from evenhand.domain.wording import counted, listed
from evenhand.formats.cases import case_set
from evenhand.formats.column_map import ColumnMap
from evenhand.web import running
from evenhand.web.api_routes import (
    PREFIX,
    USUAL_PAGE,
    Limit,
    Offset,
    Sent,
    api_router,
    run_numbered,
)
from evenhand.web.visit import MakerVisit, Visit
from evenhand.workflows.project.settings import MOST_REPEATS
from evenhand.workflows.results import inspection
from evenhand.workflows.results.counts import tally_of
from evenhand.workflows.runs.cancelling import cancel
from evenhand.workflows.runs.from_set import Choices, prepare_cases
from evenhand.workflows.sets.keeping import LONGEST_NAME, find_set, load_set

router = api_router()


class NewRun(Sent):
    cases: list[dict[str, Any]] | None = Field(
        None, min_length=1, description="Rows, keyed as a file's columns"
    )
    map: dict[str, str | list[str]] | None = Field(
        None, description="For `cases`: the key of each field, where it has a name of its own"
    )
    name: str = Field("API", min_length=1, max_length=LONGEST_NAME, description="For `cases`")
    set: Annotated[StrictInt, Field(ge=1, lt=2**31)] | None = Field(
        None, description="A stored set's id, in place of `cases`"
    )
    mode: Mode = Mode.TESTING
    rubric: str | None = Field(None, description="A stored or built-in name, or `name@version`")
    judge: str | None = Field(None, description="One that the server offers, or `recorded`")
    agent: str | None = Field(None, description="One that the server offers. Default: none")
    passing_grade: Annotated[StrictInt, Field(ge=LOWEST, le=HIGHEST)] | None = None
    repeat: StrictInt | None = Field(
        None, ge=1, le=MOST_REPEATS, description="Default: as configured, or 1"
    )
    sample: StrictInt | None = Field(None, ge=1, description="Run only so many, drawn at random")
    seed: StrictInt | None = Field(None, description="Repeats a draw")
    reasons: bool = Field(False, description="In testing mode, ask the judge for its reasons too")
    max_cost: float | None = Field(
        None, ge=0, allow_inf_nan=False, description="Stop before the judge costs more dollars"
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class RunState:
    run: int
    status: Status
    running: bool
    """Whether anything is working on it. An unfinished run that is not can be resumed."""
    counts: Counts
    pending: int
    stopped_by: str | None
    notices: list[str]


@router.post("/runs", status_code=202)
def start_run(visit: MakerVisit, asked: NewRun, response: Response) -> RunState:
    """Check a run and set it going. Follow it until `running` is false."""
    site, choices, cases = visit.site, _choices(visit, asked), _cases(visit, asked)
    run = running.start(
        site, lambda job, here: prepare_cases(site.store, cases, choices, site.settings, job, here)
    )
    imported = f", importing {counted(len(cases.ratings), 'human grade')}" if cases.ratings else ""
    visit.note(f"run {run}{imported}")
    response.headers["Location"] = f"{PREFIX}/runs/{run}"
    return _state(visit, run)


@router.get("/runs")
def list_runs(
    visit: MakerVisit, limit: Limit = USUAL_PAGE, offset: Offset = 0
) -> inspection.RunList:
    """Newest first."""
    return inspection.runs(limit=limit, offset=offset, workspace=visit.store)


@router.get("/runs/{run}")
def follow_run(visit: MakerVisit, run: int) -> RunState:
    """How far a run has come."""
    return _state(visit, run)


@router.post("/runs/{run}/cancel")
def cancel_run(visit: MakerVisit, run: int) -> RunState:
    """What it has finished is kept."""
    cancel(run_numbered(visit, run).id, workspace=visit.store)
    return _state(visit, run)


@router.post("/runs/{run}/resume", status_code=202)
def resume_run(visit: MakerVisit, run: int) -> RunState:
    """Do what a run still owes, its errors included."""
    running.resume(visit.site, run_numbered(visit, run))
    return _state(visit, run)


def _choices(visit: Visit, asked: NewRun) -> Choices:
    judges, agents = [*visit.site.judges, "recorded"], visit.site.agents
    for what, name, offered in (("judge", asked.judge, judges), ("agent", asked.agent, agents)):
        if name is not None and name not in offered:
            raise EvenhandError(
                f"This server offers no such {what}; it has {listed(offered) or 'none'}. "
                "Others are added in its evenhand.toml."
            )
    return Choices(
        mode=asked.mode,
        rubric=asked.rubric,
        instructions=None,
        judge=asked.judge or judges[0],
        agent=agents[asked.agent] if asked.agent else None,
        passing_grade=asked.passing_grade,
        repeat=asked.repeat,
        sample=asked.sample,
        seed=asked.seed,
        reasons=asked.reasons or None,
        max_cost=asked.max_cost,
    )


def _cases(visit: Visit, asked: NewRun) -> CaseSet:
    if asked.cases is not None and asked.set is None:
        return case_set(asked.cases, asked.name, ColumnMap.of(asked.map, visit.site.settings.map))
    if asked.cases is not None or asked.set is None:
        raise EvenhandError("Give either `cases`, a list of rows, or `set`, a stored set's id.")
    if stored := find_set(asked.set, workspace=visit.store):
        return load_set(stored, workspace=visit.store)
    raise EvenhandError(f"There is no set {asked.set}. GET {PREFIX}/choices lists them.")


def _state(visit: Visit, number: int) -> RunState:
    # Asked first, so that a run which ends just now is not taken for an interrupted one.
    was_live = running.is_live(visit.site, run_numbered(visit, number))
    run, job = run_numbered(visit, number), running.job_of(visit.site, number)
    counts, pending = tally_of(visit.store, run)
    return RunState(
        run=run.id,
        status=run.status,
        running=was_live,
        counts=counts,
        pending=pending,
        stopped_by=run.stopped_by or (job.error if job else None),
        notices=list(job.notices) if job else [],
    )
