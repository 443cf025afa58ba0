"""A run's kinds of failure."""

from dataclasses import dataclass

from pydantic import Field

from evenhand.web.api_routes import Sent, api_router, run_numbered
from evenhand.web.disclosure import disclose
from evenhand.web.forms import picked
from evenhand.web.sorting_job import sorters, sorting_job, start_sorting
from evenhand.web.visit import MakerVisit
from evenhand.workflows.grading import blindness
from evenhand.workflows.results.failures import FailureCounts, FailureKind, stored_failures

router = api_router()


class Sorter(Sent):
    judge: str | None = Field(None, description="A chat model that the server offers")


@dataclass(frozen=True, slots=True, kw_only=True)
class FailuresState:
    kinds: list[FailureKind]
    counts: list[FailureCounts]
    running: bool
    error: str | None
    notices: list[str]


@router.post("/runs/{run}/failures", status_code=202)
def sort_failures(visit: MakerVisit, run: int, asked: Sorter | None = None) -> FailuresState:
    """Start sorting the failed cases into kinds. Follow it until `running` is false."""
    named = asked and asked.judge
    judge = picked(named, sorters(visit.site), "a chat model") if named else None
    start_sorting(visit.site, run_numbered(visit, run).id, judge)
    return read_failures(visit, run)


@router.get("/runs/{run}/failures")
def read_failures(visit: MakerVisit, run: int) -> FailuresState:
    """As far as they are sorted. Grades that the caller then gives in this run are not blind."""
    job = sorting_job(visit.site, run_numbered(visit, run).id)
    running, found = bool(job and job.running), stored_failures(visit.store, run)
    disclose(visit, blindness.of_run(visit.store, run))
    return FailuresState(
        kinds=found.kinds,
        counts=found.counts,
        running=running,
        error=job.error if job else None,
        notices=list(job.notices) if job else [],
    )
