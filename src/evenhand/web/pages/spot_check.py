"""Blind grading of a run's random sample. It reads nothing that knows of the judge's grades."""

from dataclasses import replace

from fastapi import APIRouter, HTTPException, Response

from evenhand.domain.grading import GradingItem
from evenhand.domain.rating import Occasion
from evenhand.web.grading_form import GradeForm, answer
from evenhand.web.run_frame import run_of
from evenhand.web.visit import RaterVisit, Visit
from evenhand.workflows.grading import queue
from evenhand.workflows.results.heading import RunHeading
from evenhand.workflows.trust.sample_progress import SampleProgress, sample_progress

router = APIRouter(prefix="/runs/{number}/spot-check")


@router.get("")
def own_spot_checks(visit: RaterVisit, number: int) -> Response:
    run = run_of(visit, number)
    progress = sample_progress(visit.store, run, visit.name)
    return visit.page("trust/spot_check.html", run=run, progress=progress)


@router.get("/{position}")
def spot_check_sheet(visit: RaterVisit, number: int, position: int) -> Response:
    run = run_of(visit, number)
    progress = _progress_with(visit, run, position)
    item = queue.item_at(number, position, rater=visit.name, workspace=visit.store)
    # A grade given on another occasion is no spot check, so the sheet must ask afresh.
    earlier = item.own if position in progress.left else None
    order = list(progress.drawn)
    return visit.page(
        "trust/sheet.html",
        run=run,
        item=replace(item, own=None) if earlier else item,
        earlier=earlier,
        order=order,
        place=order.index(position),
        progress=progress,
    )


@router.post("/{position}")
def save_spot_check(
    visit: RaterVisit, number: int, position: int, form: GradeForm, replaces: int | None = None
) -> Response:
    drawn = _progress_with(visit, run_of(visit, number), position).drawn[position]

    def store(grade: int) -> GradingItem:
        return queue.save_grade(
            number,
            position,
            grade,
            rater=visit.name,
            reason=form.reason,
            last_seen=form.last_seen or replaces,
            occasion=Occasion.SPOT_CHECK,
            occasion_id=drawn.sample_id,
            workspace=visit.store,
        )

    return answer(visit, form, store)


def _progress_with(visit: Visit, run: RunHeading, position: int) -> SampleProgress:
    progress = sample_progress(visit.store, run, visit.name)
    if position not in progress.drawn:
        raise HTTPException(404, f"That response is not in the sample of run {run.id}.")
    return progress
