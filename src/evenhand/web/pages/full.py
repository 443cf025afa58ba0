"""The full view and a case's full tab. Both show the judge's grades."""

from itertools import product
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Response

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.reports.advice import verdict_reasons
from evenhand.web.disclosure import allow, disclose
from evenhand.web.paging import PAGE_SIZE, PageNumber, offset_of
from evenhand.web.run_frame import run_of
from evenhand.web.visit import MakerVisit
from evenhand.workflows.grading import blindness
from evenhand.workflows.grading.run_queue import PickedQueue, RunQueue
from evenhand.workflows.results.inspection import detail_at, mark_of
from evenhand.workflows.results.summary import EVERYTHING, cell, results_at, summary_of

router = APIRouter(prefix="/runs/{number}")
_AGREEMENT: tuple[str, ...] = ("aligned", "lenient", "strict", "major", "disputed")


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
    store, matrices = visit.store, blindness.of_matrices(visit.store, run.id)
    graded = results_at(store, run, summary.positions(name, "graded")[:PAGE_SIZE])
    harmless = not blindness.at_stake(
        store, visit.name, blindness.of_results(store, run.id, graded)
    )
    grades = blindness.of_results(store, run.id, shown) | matrices
    disclose(visit, grades, run, can_filter=bool(graded) and harmless)

    measured = name or (next(iter(report.rubrics)) if len(report.rubrics) == 1 else "")
    alignment = report.alignment.get(measured)
    names, agreement = {"error": "Errors"}, _AGREEMENT
    if alignment:
        scale = alignment.scale
        for human, judge in product(scale.grades, repeat=2):
            names[cell(human, judge)] = f"People {scale.show(human)}, judge {scale.show(judge)}"
        if scale.pass_fail:
            names |= {"lenient": "Missed failures", "strict": "False alarms"}
            agreement = tuple(kind for kind in _AGREEMENT if kind != "major")
    kinds = (
        EVERYTHING,
        *(() if run.refining else ("failed", "passed")),
        *(("graded", *agreement) if summary.positions(name, "graded") else ()),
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
        names=names,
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
    examples = blindness.of_prompts(visit.store, run.id)
    own = blindness.of_results(visit.store, run.id, [detail.result])
    disclose(visit, own | examples, run, **({} if examples else {"position": position}))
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
        return allow(visit, f"/runs/{number}/cases/{position}")
    return allow(visit, f"/runs/{number}/full{'?' if query else ''}{query}", run)
