"""The list of runs, a run's overview, and what can be done to a run."""

from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.run import Status
from evenhand.reports.advice import verdict_reasons
from evenhand.reports.gate_words import before_and_after
from evenhand.web import running
from evenhand.web.disclosure import disclose
from evenhand.web.forms import picked, texts_of
from evenhand.web.next_action import action_for, next_action
from evenhand.web.paging import PAGE_SIZE, PageNumber, offset_of
from evenhand.web.run_frame import run_of
from evenhand.web.visit import MakerVisit, Submitted, Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.grading.assignment import assign, is_given
from evenhand.workflows.raters.team import people
from evenhand.workflows.results.counts import tally_of
from evenhand.workflows.results.export import export, exported_results
from evenhand.workflows.results.heading import RunHeading, recent_headings
from evenhand.workflows.results.loop import rubric_progress
from evenhand.workflows.results.next_step import Stage
from evenhand.workflows.results.summary import summary_of
from evenhand.workflows.runs import duplicating
from evenhand.workflows.runs.cancelling import cancel
from evenhand.workflows.runs.from_set import named_rubrics

router = APIRouter(prefix="/runs")
_FORMATS = ("xlsx", "csv", "jsonl")


@router.get("")
def list_runs(visit: MakerVisit, page: PageNumber = 1) -> Response:
    runs = recent_headings(PAGE_SIZE + 1, offset_of(page), workspace=visit.store)
    rows = [
        (run, *tally_of(visit.store, run), running.is_live(visit.site, run))
        for run in runs[:PAGE_SIZE]
    ]
    return visit.page("runs/list.html", rows=rows, page=page, more=len(runs) > PAGE_SIZE)


@router.get("/{number:int}")
def overview(visit: MakerVisit, number: int) -> Response:
    return _overview(visit, number)


@router.post("/{number}/cancel")
def cancel_run(visit: MakerVisit, number: int) -> Response:
    if run_of(visit, number).status is Status.UNFINISHED:
        cancel(number, workspace=visit.store)
    return visit.redirect(f"/runs/{number}")


@router.post("/{number}/resume")
def resume_run(visit: MakerVisit, number: int) -> Response:
    try:
        running.resume(visit.site, run_of(visit, number))
    except EvenhandError as fault:
        return _overview(visit, number, str(fault))
    return visit.redirect(f"/runs/{number}")


@router.post("/{number}/rerun")
def rerun(visit: MakerVisit, number: int, form: Submitted) -> Response:
    """With the latest version of the run's rubrics, or of those named."""
    site, judge = visit.site, texts_of(form).get("judge")
    earlier = duplicating.stored_run(site.store, run_of(visit, number).id)
    try:
        judge = picked(judge, site.judges, "a judge") if judge else None
        rubrics = named_rubrics(site.store, [str(n) for n in form.getlist("rubric") if n])
        started = running.start(
            site,
            lambda job, here: duplicating.prepare_duplicate(
                site.store, earlier, rubrics, judge, site.settings, job, here
            ),
        )
    except EvenhandError as fault:
        return _overview(visit, number, str(fault))
    return visit.redirect(f"/runs/{started}")


@router.post("/{number}/raters")
def choose_who_grades(visit: MakerVisit, number: int, form: Submitted) -> Response:
    raters = [str(name) for name in form.getlist("rater")]
    given = assign(raters, run_of(visit, number).id, workspace=visit.store)
    return visit.redirect(f"/runs/{number}", str(given))


@router.post("/{number}/export")
def export_run(visit: MakerVisit, number: int, form: Submitted) -> Response:
    run = run_of(visit, number)
    name = f"run-{run.id}.{picked(texts_of(form).get('format'), _FORMATS, 'a format')}"
    with TemporaryDirectory(prefix="evenhand-") as folder:
        file = Path(folder, name)
        done = export(run.id, to=file, workspace=visit.store)
        shown = exported_results(done, visit.store)
        disclose(visit, blindness.of_results(visit.store, run.id, shown))
        return visit.download(name, file.read_bytes())


def _overview(visit: Visit, number: int, error: str | None = None) -> Response:
    # Asked first, so that a run which ends just now is not taken for an interrupted one.
    was_live = running.is_live(visit.site, run_of(visit, number))
    run = run_of(visit, number)
    counts, pending = tally_of(visit.store, run)
    return visit.page(
        "runs/overview.html",
        400 if error else 200,
        run=run,
        live=was_live,
        raters={name: is_given(visit.store, run.id, name) for name in people(visit.store).accounts}
        if visit.site.sign_in
        else {},
        job=running.job_of(visit.site, run.id),
        counts=counts,
        pending=pending,
        error=error,
        **({"report": None, "standings": []} if was_live else _figures(visit, run)),
    )


def _figures(visit: Visit, run: RunHeading) -> dict[str, object]:
    if run.status is not Status.FINISHED:
        return {"report": None, "standings": []}
    report = summary_of(visit.store, run).report
    names = dict.fromkeys(version.rubric.name for version in run.rubrics if run.refining)
    found = [rubric_progress(visit.store, name, visit.name, run) for name in names]
    # The notice at the top of the page already offers to finish the run.
    steps = (step for step in report.next_steps if step.stage is not Stage.FINISH)
    return {
        "report": report,
        "before_and_after": before_and_after,
        "verdict_reasons": verdict_reasons,
        "standings": [
            (one, action_for(one)) for one in found if one.next.stage is not Stage.FINISH
        ],
        "actions": [next_action(step, run.id, step.rubric or "") for step in steps],
    }
