"""The run whose heading and tabs a page shows, in runs/frame.html."""

from fastapi import HTTPException

from evenhand.web.visit import Visit
from evenhand.workflows.grading.assignment import is_given
from evenhand.workflows.results.heading import RunHeading, heading_of


def run_of(visit: Visit, number: int) -> RunHeading:
    if run := heading_of(number, workspace=visit.store):
        return run
    raise HTTPException(404)


def given(visit: Visit, run: RunHeading) -> RunHeading:
    """Refuses a rater a run that they were not given to grade."""
    if not (visit.may("maker") or is_given(visit.store, run.id, visit.name)):
        raise HTTPException(
            403,
            f"Run {run.id} has not been given to you to grade. The home page lists what is waiting "
            "for you.",
        )
    return run
