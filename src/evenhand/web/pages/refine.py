"""Where the judge and people part ways on a run, and starting a refinement of its rubric."""

from functools import partial
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, HTTPException, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.rubric import RubricVersion
from evenhand.judges.registry import is_chat_model
from evenhand.web.disclosure import disclose
from evenhand.web.forms import picked
from evenhand.web.refining import refinement_job, start_refining
from evenhand.web.run_frame import run_of
from evenhand.web.visit import MakerVisit, Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.refinement.marks import mark_examples, unmark_response
from evenhand.workflows.refinement.proposals import list_proposals
from evenhand.workflows.refinement.verbs import refine
from evenhand.workflows.refinement.viewing import lesson_responses, outlook_of
from evenhand.workflows.results.heading import RunHeading

router = APIRouter()
Text = Annotated[str, Form()]


@router.get("/runs/{number}/refine")
def analysis(visit: MakerVisit, number: int, rubric: str = "") -> Response:
    run = run_of(visit, number)
    if (job := refinement_job(visit, number)) and job.running:
        return visit.redirect(f"/runs/{number}/refining")
    version, outlook, obstacle = _version(run, rubric), None, None
    try:
        outlook = outlook_of(visit.store, run, version)
    except EvenhandError as fault:
        obstacle = str(fault)
    if outlook:
        named = blindness.of_responses(outlook.criterion, outlook.responses_named)
        disclose(visit, named, run, tab="Refine")
    return visit.page(
        "refine/analysis.html",
        run=run,
        version=version,
        outlook=outlook,
        responses=outlook and lesson_responses(visit.store, outlook),
        obstacle=obstacle,
        stopped=job and job.error,
        proposers=[(spec, spec) for spec in _proposers(visit)],
        proposals=list_proposals(number, workspace=visit.store).proposals,
    )


@router.post("/runs/{number}/refine")
def start(
    visit: MakerVisit,
    number: int,
    by: Annotated[list[str], Form(default_factory=list)],
    rubric: Text = "",
    proposer: Text = "",
    budget: Annotated[int | None, Form(ge=1, le=10_000_000)] = None,
    no_more_misses: Annotated[bool, Form()] = False,
) -> Response:
    version = _version(run_of(visit, number), rubric)
    if not by:
        raise EvenhandError("Tick at least one thing that the refinement may change.")
    model = picked(proposer, _proposers(visit), "a model") if proposer else None
    work = partial(refine, number, by=by, rubric=version.label, workspace=visit.store)
    return start_refining(
        visit,
        number,
        lambda job: work(
            proposer=model, budget=budget, no_more_misses=no_more_misses, listener=job
        ),
    )


@router.post("/runs/{number}/refine/marks")
def mark(
    visit: MakerVisit,
    number: int,
    case: Text,
    rubric: Text = "",
    label: Annotated[Literal["good", "bad"] | None, Form()] = None,
    response: Text = "",
) -> Response:
    version = _version(run_of(visit, number), rubric)
    if label is None and response:
        unmark_response(visit.store, version.rubric.criterion_key, response)
    else:
        mark_examples(case, label, run=number, rubric=version.label, workspace=visit.store)
    return visit.redirect(f"/runs/{number}/refine?{urlencode({'rubric': version.label})}#examples")


def _version(run: RunHeading, label: str) -> RubricVersion:
    for version in run.rubrics:
        if label in ("", version.label):
            return version
    raise HTTPException(404)


def _proposers(visit: Visit) -> list[str]:
    return [spec for spec in visit.site.judges if is_chat_model(spec)]
