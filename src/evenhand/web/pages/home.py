"""Where each rubric stands, or for a rater, what waits to be graded."""

from fastapi import APIRouter, Response

from evenhand.domain.grading import Progress
from evenhand.web.next_action import action_for
from evenhand.web.visit import MakerVisit, RaterVisit, Visit
from evenhand.workflows.grading.assignment import is_given
from evenhand.workflows.grading.sample_queue import samples_waiting_for
from evenhand.workflows.raters.round_overview import rounds_of
from evenhand.workflows.results.counts import progress_of
from evenhand.workflows.results.heading import RunHeading, recent_headings
from evenhand.workflows.results.loop import STEPS, progress_of_all
from evenhand.workflows.sets.keeping import add_sample, list_sets

router = APIRouter()
_RUNS_LOOKED_AT = 25


@router.get("/")
def home(visit: RaterVisit) -> Response:
    rounds = rounds_of(visit.name, workspace=visit.store)
    samples = samples_waiting_for(visit.store, visit.name)
    if not visit.may("maker"):
        return visit.page(
            "home/rater.html", waiting=_waiting(visit), rounds=rounds, samples=samples
        )
    found = progress_of_all(visit.store, visit.name)
    sets = list_sets(1, workspace=visit.store)
    return visit.page(
        "home/maker.html",
        rounds=rounds,
        samples=samples,
        steps=STEPS,
        standings=[(standing, action_for(standing)) for standing in found],
        newest_set=sets[0] if sets else None,
        recent=recent_headings(5, workspace=visit.store),
    )


@router.post("/sample")
def load_sample(visit: MakerVisit) -> Response:
    stored, rubric = add_sample(workspace=visit.store)
    return visit.redirect(
        f"/runs/new?set={stored.id}&rubric={rubric.name}",
        "The sample is ready. A model wrote its cases and grades, so it only shows how this works.",
    )


def _waiting(visit: Visit) -> list[tuple[RunHeading, Progress]]:
    """A run that was run again has the same responses as its successor, and is left out."""
    runs = recent_headings(_RUNS_LOOKED_AT, workspace=visit.store)
    given = [run for run in runs if is_given(visit.store, run.id, visit.name)]
    repeated = {run.rerun_of for run in given}
    open_runs = (run for run in given if run.id not in repeated)
    counted = ((run, progress_of(visit.store, run, visit.name)) for run in open_runs)
    return [(run, progress) for run, progress in counted if progress.graded < progress.total]
