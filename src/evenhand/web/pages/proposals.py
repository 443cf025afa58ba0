"""Waiting for a proposal, reading its proof, and editing, saving or dropping it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, NoticeKeeper
from evenhand.reports.proposal_words import before_and_after, left_out
from evenhand.web.disclosure import disclose
from evenhand.web.jobs import Job
from evenhand.web.refining import refinement_job, start_refining
from evenhand.web.rubric_form import Draft
from evenhand.web.rubric_pages import editor, marked
from evenhand.web.run_frame import run_of
from evenhand.web.visit import MakerVisit, Submitted, Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.refinement.proposals import drop_proposal, save_proposal, show_proposal
from evenhand.workflows.refinement.report import Refinement
from evenhand.workflows.refinement.verbs import edit_proposal
from evenhand.workflows.refinement.viewing import history_of, moved_responses
from evenhand.workflows.rubrics.browsing import show_named

router = APIRouter()


@dataclass(frozen=True, slots=True)
class _Edit:
    """A job's result until it has a proposal, so that a failed test does not lose the edit."""

    shown: Refinement
    draft: Draft


@router.get("/runs/{number}/refining")
def watch(visit: MakerVisit, number: int) -> Response:
    run, job = run_of(visit, number), refinement_job(visit, number)
    if job is None:
        return visit.redirect(f"/runs/{number}/refine")
    # Read once, and before the rest, since the job may end at any moment.
    running = job.running
    if isinstance(job.result, Refinement):
        return visit.redirect(f"/proposals/{job.result.proposal}")
    error = None if running else job.error
    if error and isinstance(job.result, _Edit):
        return _editor(visit, job.result, {"step": "save"}, error)
    return visit.page("refine/watch.html", run=run, job=job, error=error)


@router.get("/proposals/{number}")
def proposal(visit: MakerVisit, number: int) -> Response:
    return _proposal(visit, number)


@router.post("/proposals/{number}/save")
def save(
    visit: MakerVisit,
    number: int,
    name: Annotated[str, Form()] = "",
    as_new: Annotated[bool, Form()] = False,
    unproven: Annotated[bool, Form()] = False,
) -> Response:
    heard, save_as = NoticeKeeper(SILENT), name if as_new else None
    try:
        save_proposal(
            number, save_as=save_as, unproven=unproven, workspace=visit.store, listener=heard
        )
    except EvenhandError as fault:
        return _proposal(visit, number, str(fault), save_as)
    return visit.redirect(f"/proposals/{number}", " ".join(heard.notices))


@router.post("/proposals/{number}/drop")
def drop(visit: MakerVisit, number: int) -> Response:
    run = drop_proposal(number, workspace=visit.store).run
    return visit.redirect(f"/runs/{run}/refine", f"Proposal {number} was dropped.")


@router.get("/proposals/{number}/edit")
def edit(visit: MakerVisit, number: int) -> Response:
    shown = show_proposal(number, workspace=visit.store)
    return _editor(visit, _Edit(shown, Draft(shown.proposed)), {})


@router.post("/proposals/{number}/edit")
def prove_edit(visit: MakerVisit, number: int, form: Submitted) -> Response:
    shown = show_proposal(number, workspace=visit.store)
    edit = _Edit(shown, Draft.read(form, shown.proposed))
    if edit.draft.rearranged(form):
        return _editor(visit, edit, form)
    if faults := edit.draft.faults():
        return _editor(visit, edit, form, "\n".join(faults))
    if (other := refinement_job(visit, shown.run)) and other.running:
        return _editor(visit, edit, form, "This run is being refined. Try again when that ends.")

    def prove(job: Job) -> Refinement:
        job.result = edit
        return edit_proposal(number, edit.draft.rubric, workspace=visit.store, listener=job)

    return start_refining(visit, shown.run, prove)


def _editor(
    visit: Visit, edit: _Edit, typed: Mapping[str, object], error: str | None = None
) -> Response:
    return editor(visit, "refine/edit.html", edit.draft, typed, error, shown=edit.shown)


def _proposal(
    visit: Visit, number: int, error: str | None = None, name: str | None = None
) -> Response:
    shown = show_proposal(number, workspace=visit.store)
    current = show_named(visit.store, shown.saved or shown.rubric)
    moved, before = moved_responses(visit.store, shown), show_named(visit.store, shown.rubric)
    examples = blindness.of_examples(visit.store, before.rubric, shown.proposed)
    grades = blindness.of_responses(shown.proposed.criterion_key, moved) | examples
    run = run_of(visit, shown.run)
    disclose(visit, grades, run, tab="Refine")
    return visit.page(
        "refine/proposal.html",
        400 if error else 200,
        run=run,
        shown=shown,
        current=current,
        changes=marked(shown.changes, shown.proposed),
        responses=moved,
        history=history_of(visit.store, current.name),
        figures=before_and_after(shown.before, shown.after),
        left_out=left_out(shown.left_out),
        error=error,
        name=name,
    )
