"""The standard view. It reads only workflows.grading, which knows nothing of the judge."""

from fastapi import APIRouter, Response

from evenhand.domain.grading import GradingItem
from evenhand.web.given import given
from evenhand.web.grading_form import GradeForm, answer
from evenhand.web.paging import PAGE_SIZE
from evenhand.web.run_frame import run_of
from evenhand.web.visit import RaterVisit
from evenhand.workflows.grading import queue as grading
from evenhand.workflows.results.counts import progress_of

router = APIRouter(prefix="/runs/{number}")


@router.get("/grade")
def first_ungraded(visit: RaterVisit, number: int) -> Response:
    run = given(visit, run_of(visit, number))
    progress = progress_of(visit.store, run, visit.name)
    if progress.graded < progress.total:
        left = grading.queue(
            run.id, rater=visit.name, limit=1, ungraded=True, workspace=visit.store
        )
        for item in left.items:
            return visit.redirect(f"/runs/{number}/grade/{item.position}")
    return visit.redirect(f"/runs/{number}/queue")


@router.get("/queue")
def own_grades(visit: RaterVisit, number: int, after: int = -1) -> Response:
    run = given(visit, run_of(visit, number))
    queue = grading.queue(
        run.id, rater=visit.name, after=after, limit=PAGE_SIZE, workspace=visit.store
    )
    progress = progress_of(visit.store, run, visit.name)
    return visit.page("runs/queue.html", run=run, queue=queue, after=after, progress=progress)


@router.get("/grade/{position}")
def sheet(visit: RaterVisit, number: int, position: int) -> Response:
    run = given(visit, run_of(visit, number))
    items = grading.items_at(run.id, [position], rater=visit.name, workspace=visit.store)
    if not items:
        return visit.page(
            "error.html",
            404,
            title="Nothing to grade",
            message="This case has no response yet, or no rubric to grade it on.",
        )
    before, after = grading.neighbours(run.id, position, workspace=visit.store)
    return visit.page(
        "runs/grade.html",
        run=run,
        item=items[0],
        before=before,
        after=after,
        progress=progress_of(visit.store, run, visit.name),
    )


@router.post("/grade/{position}")
def save(visit: RaterVisit, number: int, position: int, form: GradeForm) -> Response:
    given(visit, run_of(visit, number))

    def store(grade: int) -> GradingItem:
        item = grading.save_grade(
            number,
            position,
            grade,
            rater=visit.name,
            reason=form.reason,
            last_seen=form.last_seen,
            workspace=visit.store,
        )
        if form.mark != form.mark_was:
            grading.mark_example(number, position, form.mark, workspace=visit.store)
        return item

    return answer(visit, form, store)
