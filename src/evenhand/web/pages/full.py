"""The full view and a case's full tab. Showing either is noted, and ends blind grading."""

from collections.abc import Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Response

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.result import Result
from evenhand.reports.advice import verdict_reasons
from evenhand.web.paging import PAGE_SIZE, PageNumber, offset_of
from evenhand.web.run_frame import run_of
from evenhand.web.visit import MakerVisit, Visit
from evenhand.workflows.grading.blindness import note_seen
from evenhand.workflows.grading.run_queue import PickedQueue, RunQueue
from evenhand.workflows.results.counts import progress_of
from evenhand.workflows.results.heading import RunHeading
from evenhand.workflows.results.summary import EVERYTHING, cell, results_at, summary_of
from evenhand.workflows.results.viewing import detail_at, mark_of, would_spoil

router = APIRouter(prefix="/runs/{number}")
_REVEALED_COOKIE = "evenhand-revealed"
_AGREEMENT = ("aligned", "lenient", "strict", "major", "disputed")


@router.get("/full")
def full_view(
    visit: MakerVisit, number: int, rubric: str = "", show: str = EVERYTHING, page: PageNumber = 1
) -> Response:
    run = run_of(visit, number)
    summary = summary_of(visit.store, run)
    report = summary.report
    only = next(iter(report.rubrics)) if run.refining and report.rubrics else None
    name = rubric if rubric in report.rubrics else only
    positions = summary.positions(name, show)
    shown = results_at(visit.store, run, positions[offset_of(page) : offset_of(page + 1)])
    if _must_warn(visit, run, shown):
        graded = results_at(visit.store, run, summary.positions(name, "graded")[:PAGE_SIZE])
        return _warning(visit, run, None, bool(graded) and not _must_warn(visit, run, graded))
    note_seen(run.id, shown, rater=visit.name, workspace=visit.store)

    measured = name or (next(iter(report.rubrics)) if len(report.rubrics) == 1 else "")
    alignment = report.alignment.get(measured)
    kinds = (
        EVERYTHING,
        *(() if run.refining else ("failed", "passed")),
        *(("graded", *_AGREEMENT) if summary.positions(name, "graded") else ()),
        *(kind for kind in ("error", "skipped") if summary.positions(name, kind)),
    )
    return visit.page(
        "runs/full.html",
        run=run,
        report=report,
        rubric=name,
        measured=measured,
        alignment=alignment,
        reasons=alignment and verdict_reasons(alignment),
        cell=cell,
        fewest_cases=FEWEST_CASES,
        filters={kind: len(summary.positions(name, kind)) for kind in kinds},
        show=show,
        matches=len(positions),
        results=shown,
        page=page,
        more=page * PAGE_SIZE < len(positions),
    )


@router.get("/cases/{position}")
def full_tab(visit: MakerVisit, number: int, position: int) -> Response:
    run = run_of(visit, number)
    detail = detail_at(visit.store, run, position)
    if detail is None:
        raise HTTPException(404)
    if _must_warn(visit, run, [detail.result]):
        return _warning(visit, run, position)
    note_seen(run.id, [detail.result], rater=visit.name, workspace=visit.store)
    items = list(PickedQueue(visit.store, run.id, visit.name, [position]).items())
    return visit.page(
        "runs/case.html",
        run=run,
        detail=detail,
        item=items[0] if items else None,
        mark=mark_of(visit.store, items[0]) if items else None,
    )


@router.post("/cases/{position}/mark")
def mark(
    visit: MakerVisit,
    number: int,
    position: int,
    label: Annotated[Literal["good", "bad"] | None, Form()] = None,
) -> Response:
    RunQueue(visit.store, number, visit.name).mark(position, label)
    return visit.redirect(f"/runs/{number}/cases/{position}")


@router.post("/reveal")
def reveal(
    visit: MakerVisit,
    number: int,
    position: Annotated[int | None, Form()] = None,
    query: Annotated[str, Form()] = "",
) -> Response:
    """One case or, until the browser closes, whichever of the run's the person goes on to open."""
    run = run_of(visit, number)
    if position is not None:
        shown = results_at(visit.store, run, [position])
        note_seen(run.id, shown, rater=visit.name, workspace=visit.store)
        return visit.redirect(f"/runs/{number}/cases/{position}")
    response = visit.redirect(f"/runs/{number}/full{'?' if query else ''}{query}")
    response.set_cookie(
        _REVEALED_COOKIE,
        _consent(visit, run),
        path=f"/runs/{number}",
        httponly=True,
        samesite="lax",
    )
    return response


def _consent(visit: Visit, run: RunHeading) -> str:
    """It does not pass to the next person at this browser, or to another workspace's run."""
    return fingerprint(visit.name, run.created_at.isoformat())


def _must_warn(visit: Visit, run: RunHeading, shown: Sequence[Result]) -> bool:
    if visit.request.cookies.get(_REVEALED_COOKIE) == _consent(visit, run):
        return False
    return would_spoil(visit.store, run, shown, visit.name) > 0


def _warning(
    visit: Visit, run: RunHeading, position: int | None, can_filter: bool = False
) -> Response:
    progress = progress_of(visit.store, run, visit.name)
    return visit.page(
        "runs/warning.html", run=run, position=position, progress=progress, can_filter=can_filter
    )
