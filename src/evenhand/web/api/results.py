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
from evenhand.workflows.results.slices import given_away
from evenhand.workflows.results.summary import results_at
from evenhand.workflows.runs.verbs import demands_of, targets_asked

router = api_router()
Share = Annotated[float, Field(ge=0, le=1)]
_BY_CASE = ("results", "consistency")
_FIGURES: dict[str, Any] = {f.name: f.type for f in fields(RunReport) if f.name not in _BY_CASE}
Report = create_model("Report", **_FIGURES)


class GateAsked(Sent):
    """Named as the flags are. One that is left out is as the server is configured."""

    min_pass_rate: list[str] | None = Field(None, description="A share, or `RUBRIC=share`")
    min_human_pass_rate: Share | None = None
    max_errors: Annotated[int, Field(ge=0)] | None = None
    require_aligned: bool | None = None
    require_validated: bool | None = None
    target: Share | None = None
    exact_target: Share | None = None
    by: str | None = Field(None, description="A column, such as `topic` or `asked:week`")


@dataclass(frozen=True, slots=True)
class ResultPage:
    results: list[Result]
    total: int
    next_offset: int | None


@router.get("/runs/{run}/report", response_model=Report)
def read_report(visit: MakerVisit, run: int, gate: Annotated[GateAsked, Query()]) -> object:
    """The figures, with the gate that `evenhand test` or `evenhand align` would decide."""
    options = gate.model_dump(exclude={"by"})
    heading, settings = run_numbered(visit, run), visit.site.settings.overridden(**options)
    demands, targets = demands_of(heading.mode, settings), targets_asked(options)
    report = build_report(visit.store, run, demands, targets, by=gate.by, texts=False)
    if gate.min_pass_rate:
        refuse_unknown_rubrics(settings.min_pass_rate, report.rubrics)
    small = blindness.of_cases(visit.store, run, given_away(report.slices))
    disclose(visit, blindness.of_matrices(visit.store, run) | small)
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
