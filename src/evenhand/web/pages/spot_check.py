"""Grading a run's random sample. It reads nothing that knows of the judge's grades."""

from fastapi import APIRouter, HTTPException, Response

from evenhand.web.grading_form import save_sheet, sheet_of
from evenhand.web.run_frame import run_of
from evenhand.web.visit import RaterVisit, Submitted
from evenhand.workflows.grading.sample_queue import SampleQueue

router = APIRouter(prefix="/runs/{number}/spot-check")


@router.get("")
def own_spot_checks(visit: RaterVisit, number: int) -> Response:
    run = run_of(visit, number)
    queue = SampleQueue(visit.store, run.id, visit.name)
    return visit.page(
        "trust/spot_check.html",
        run=run,
        progress=queue.progress(),
        first=queue.first(),
        next=queue.first(ungraded=True),
    )


@router.get("/{position}")
def spot_check_sheet(visit: RaterVisit, number: int, position: int) -> Response:
    run = run_of(visit, number)
    queue = SampleQueue(visit.store, run.id, visit.name)
    if (sheet := sheet_of(visit, queue, position)) is None:
        raise HTTPException(404, f"That response is not in the sample of run {run.id}.")
    return visit.page(
        "trust/sheet.html",
        run=run,
        sheet=sheet,
        position=position,
        graded_before=any(map(queue.graded_before, sheet.items)),
        progress=queue.progress(),
    )


@router.post("/{position}")
def save_spot_check(visit: RaterVisit, number: int, position: int, form: Submitted) -> Response:
    queue = SampleQueue(visit.store, run_of(visit, number).id, visit.name)
    return save_sheet(visit, queue, position, form)
