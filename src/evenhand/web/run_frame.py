"""The run whose heading and tabs a page shows, in runs/frame.html."""

from fastapi import HTTPException

from evenhand.web.visit import Visit
from evenhand.workflows.results.heading import RunHeading, heading_of


def run_of(visit: Visit, number: int) -> RunHeading:
    if run := heading_of(number, workspace=visit.store):
        return run
    raise HTTPException(404)
