"""A run's figures and gate, and its results a page at a time."""

from dataclasses import dataclass, fields
from typing import Annotated, Any

from fastapi import Query
from pydantic import Field, create_model

from evenhand.domain.result import Result
from evenhand.web.api_routes import USUAL_PAGE, Limit, Offset, Sent, api_router, run_numbered
from evenhand.web.disclosure import disclose
from evenhand.web.visit import MakerVisit
from evenhand.workflows.grading import blindness
from evenhand.workflows.results.counts import tally_of
from evenhand.workflows.results.gate import refuse_unknown_rubrics
from evenhand.workflows.results.report import RunReport, build_report
from evenhand.workflows.results.summary import results_at
from evenhand.workflows.runs.verbs import demands_of, targets_asked

router = api_router()
Share = Annotated[float, Field(ge=0, le=1)]
_BY_CASE = ("results", "consistency")
_FIGURES: dict[str, Any] = {f.name: f.type for f in fields(RunReport) if f.name not in _BY_CASE}
Report = create_model("Report", **_FIGURES)


class GateAsked(Sent):
    """Named as the flags are. One that is left out is as the server is configured."""

    min_pass_rate: list[str] | None = None
    """A share for every rubric, or `RUBRIC=share` for one."""
    min_human_pass_rate: Share | None = None
    max_errors: Annotated[int, Field(ge=0)] | None = None
    require_aligned: bool | None = None
    require_validated: bool | None = None
    target: Share | None = None
    exact_target: Share | None = None


@dataclass(frozen=True, slots=True)
class ResultPage:
    results: list[Result]
    total: int
    next_offset: int | None


@router.get("/runs/{run}/report", response_model=Report)
def read_report(visit: MakerVisit, run: int, gate: Annotated[GateAsked, Query()]) -> object:
    """The figures, with the gate that `evenhand test` or `evenhand align` would decide."""
    heading, settings = run_numbered(visit, run), visit.site.settings.overridden(**dict(gate))
    demands, targets = demands_of(heading.mode, settings), targets_asked(dict(gate))
    report = build_report(visit.store, run, demands, targets, texts=False)
    if gate.min_pass_rate:
        refuse_unknown_rubrics(settings.min_pass_rate, report.rubrics)
    disclose(visit, blindness.of_matrices(visit.store, run))
    return {name: getattr(report, name) for name in _FIGURES}


@router.get("/runs/{run}/results")
def read_results(
    visit: MakerVisit, run: int, limit: Limit = USUAL_PAGE, offset: Offset = 0
) -> ResultPage:
    """In the cases' order. Grades that the caller then gives these responses are not blind."""
    heading = run_numbered(visit, run)
    counts, pending = tally_of(visit.store, heading)
    total, end = counts.total + pending, offset + limit
    found = results_at(visit.store, heading, range(offset, end))
    disclose(visit, blindness.of_results(visit.store, run, found))
    return ResultPage(found, total, end if end < total else None)
