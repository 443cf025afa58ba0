"""Which runs a rater has been given to grade."""

from fastapi import HTTPException

from evenhand.web.visit import Visit
from evenhand.workflows.grading.assignment import is_given
from evenhand.workflows.results.heading import RunHeading


def given(visit: Visit, run: RunHeading) -> RunHeading:
    if not (visit.may("maker") or is_given(visit.store, run.id, visit.name)):
        raise HTTPException(
            403,
            f"Run {run.id} has not been given to you to grade. The home page lists what is waiting "
            "for you.",
        )
    return run
