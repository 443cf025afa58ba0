"""Which runs a rater has been given to grade."""

from fastapi import HTTPException

from evenhand.web.visit import Visit
from evenhand.workflows.results.heading import RunHeading


def given(visit: Visit, run: RunHeading) -> RunHeading:
    """A refinement run is made to be graded. Of a testing run they get only samples and rounds."""
    if not (run.refining or visit.may("maker")):
        raise HTTPException(
            403,
            f"Run {run.id} is a testing run, of which raters grade only a spot check or a round. "
            "The home page lists what is waiting for you.",
        )
    return run
