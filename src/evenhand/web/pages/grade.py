"""Grading a run. It reads only workflows.grading, which knows nothing of the judge."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from evenhand.web.grading_form import save_sheet, sheet_of
from evenhand.web.paging import PAGE_SIZE, PageNumber
from evenhand.web.run_frame import given, run_of
from evenhand.web.visit import RaterVisit, Submitted, Visit
from evenhand.workflows.grading.run_queue import PickedQueue, RunQueue

router = APIRouter(prefix="/runs/{number}")
Among = Annotated[str, Query(pattern=r"^([0-9]{1,10}(,[0-9]{1,10}){0,199})?$")]
"""The positions of a page of Worth a look. The list changes as it is graded, so it comes along."""


@router.get("/grade")
def first_ungraded(visit: RaterVisit, number: int) -> Response:
    for item in _queue(visit, number).page(-1, 1, ungraded=True)[0]:
        return visit.redirect(f"/runs/{number}/grade/{item.position}")
    return visit.redirect(f"/runs/{number}/queue")


@router.get("/queue")
def own_grades(visit: RaterVisit, number: int, after: int = -1) -> Response:
    queue = _queue(visit, number)
    items, more = queue.page(after, PAGE_SIZE)
    return visit.page(
        "runs/queue.html",
        run=run_of(visit, number),
        items=items,
        more=more,
        after=after,
        progress=queue.progress(),
    )


@router.get("/grade/{position}")
def sheet(
    visit: RaterVisit, number: int, position: int, among: Among = "", page: PageNumber = 1
) -> Response:
    queue = _queue(visit, number, among)
    if (found := sheet_of(visit, queue, position)) is None:
        return visit.page(
            "error.html",
            404,
            title="Nothing to grade",
            message="This case has no response yet, or no rubric to grade it on.",
        )
    return visit.page(
        "runs/grade.html",
        run=run_of(visit, number),
        sheet=found,
        position=position,
        query=f"?among={among}&page={page}" if among else "",
        end=f"/runs/{number}/trust/looks?page={page}" if among else f"/runs/{number}/queue",
        progress=queue.progress(),
    )


@router.post("/grade/{position}")
def save(visit: RaterVisit, number: int, position: int, form: Submitted) -> Response:
    return save_sheet(visit, _queue(visit, number), position, form)


def _queue(visit: Visit, number: int, among: str = "") -> RunQueue:
    run = given(visit, run_of(visit, number)).id
    if among:
        return PickedQueue(visit.store, run, visit.name, list(map(int, among.split(","))))
    return RunQueue(visit.store, run, visit.name)
