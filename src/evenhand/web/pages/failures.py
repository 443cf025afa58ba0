"""A run's kinds of failure: sorting them, and renaming, merging or making a rubric of one."""

from fastapi import APIRouter, Response

from evenhand.domain.errors import EvenhandError
from evenhand.judges.registry import is_chat_model
from evenhand.reports import failure_words
from evenhand.web.disclosure import disclose
from evenhand.web.forms import picked, texts_of
from evenhand.web.rubric_pages import rubric_address
from evenhand.web.run_frame import run_of
from evenhand.web.sorting_job import sorters, sorting_job, start_sorting
from evenhand.web.visit import MakerVisit, Submitted, Visit
from evenhand.workflows.failures.verbs import failures
from evenhand.workflows.grading import blindness
from evenhand.workflows.results.failures import stored_failures

router = APIRouter(prefix="/runs/{number}/failures")


@router.get("")
def kinds_of_failure(visit: MakerVisit, number: int) -> Response:
    return _page(visit, number)


@router.post("")
def sort_failures(visit: MakerVisit, number: int, form: Submitted) -> Response:
    run, judge = run_of(visit, number), texts_of(form).get("judge")
    start_sorting(
        visit.site, run.id, picked(judge, sorters(visit.site), "a model") if judge else None
    )
    return visit.redirect(f"/runs/{number}/failures")


@router.post("/kinds")
def change_kind(visit: MakerVisit, number: int, form: Submitted) -> Response:
    run, typed = run_of(visit, number), texts_of(form)
    kind, step = typed.get("kind", ""), typed.get("step")
    try:
        found = failures(
            run.id,
            rubric=typed.get("rubric"),
            rename=(kind, typed.get("name", "")) if step == "rename" else None,
            merge=(kind, typed.get("into", "")) if step == "merge" else None,
            to_rubric=kind if step not in ("rename", "merge") else None,
            workspace=visit.store,
        )
    except EvenhandError as fault:
        return _page(visit, number, str(fault))
    if found.saved_rubric:
        return visit.redirect(rubric_address(found.saved_rubric), "Saved as a pass/fail rubric.")
    return visit.redirect(f"/runs/{number}/failures", "Renamed." if step == "rename" else "Merged.")


def _page(visit: Visit, number: int, error: str | None = None) -> Response:
    run, job = run_of(visit, number), sorting_job(visit.site, number)
    # Asked first, so that a job which ends just now is not shown without its findings.
    running = bool(job and job.running)
    found = None if running else stored_failures(visit.store, run.id)
    if found and any(counts.failed for counts in found.counts):
        disclose(visit, blindness.of_run(visit.store, run.id), run)
    estimate = None
    if found and found.unsorted and is_chat_model(run.judge):
        estimate = failures(run.id, dry_run=True, workspace=visit.store)
    return visit.page(
        "runs/failures.html",
        400 if error else 200,
        run=run,
        job=job,
        found=found,
        estimate=estimate,
        sorters=[] if is_chat_model(run.judge) else sorters(visit.site),
        words=failure_words,
        error=error,
    )
