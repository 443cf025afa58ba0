"""Where and since when: a run's slices, and a rubric's trend."""

from functools import partial

from fastapi import APIRouter, Response

from evenhand.domain.errors import EvenhandError
from evenhand.reports import rate_words
from evenhand.reports.html.report import html_report
from evenhand.web.disclosure import disclose, may_show
from evenhand.web.forms import texts_of
from evenhand.web.run_frame import run_of
from evenhand.web.visit import MakerVisit, Submitted
from evenhand.workflows.grading import blindness
from evenhand.workflows.results.columns import PERIODS, columns_of
from evenhand.workflows.results.memo import remembered
from evenhand.workflows.results.report import build_report
from evenhand.workflows.results.slices import given_away, sliced_run
from evenhand.workflows.results.trend import trend_of
from evenhand.workflows.rubrics.browsing import show_named
from evenhand.workflows.trust.dossier import dossier
from evenhand.workflows.trust.quoted_cases import quoted_by_report, quoted_by_trend

router = APIRouter()


@router.get("/runs/{number}/slices")
def slices(visit: MakerVisit, number: int, column: str = "", period: str = "") -> Response:
    run, store = run_of(visit, number), visit.store
    by = f"{column}:{period}" if period else column

    work_out = partial(sliced_run, store, run.id, by)
    report, error, withheld, shown = None, None, False, False
    try:
        report = remembered(store, ("slices", by), work_out, run) if column else None
    except EvenhandError as fault:
        error = str(fault)
    if report:
        withheld = run.refining and report.awaiting_people
        small = () if withheld else given_away(report.slices)
        shown = may_show(visit, blindness.of_cases(store, run.id, small), run)
    return visit.page(
        "runs/slices.html",
        400 if error else 200,
        run=run,
        columns=remembered(store, "columns", lambda: columns_of(store, run.id), run),
        column=column,
        periods=PERIODS,
        period=period,
        report=report,
        withheld=withheld,
        shown=shown,
        error=error,
        words=rate_words,
    )


@router.post("/runs/{number}/slices")
def download_sliced_report(visit: MakerVisit, number: int, form: Submitted) -> Response:
    report = build_report(visit.store, run_of(visit, number).id, by=texts_of(form).get("by", ""))
    whole = dossier(report, workspace=visit.store)
    disclose(visit, quoted_by_report(visit.store, whole))
    return visit.download(f"run-{number}-report.html", html_report(whole).encode(errors="replace"))


@router.get("/rubric/trend")
def rubric_trend(visit: MakerVisit, name: str) -> Response:
    rubric, trend, why_none = show_named(visit.store, name), None, None
    try:
        trend = trend_of(visit.store, rubric.name)
    except EvenhandError as fault:
        why_none = str(fault)
    return visit.page(
        "rubrics/trend.html",
        shown=rubric,
        trend=trend,
        why_none=why_none,
        allowed=trend and may_show(visit, quoted_by_trend(visit.store, trend)),
        words=rate_words,
    )
