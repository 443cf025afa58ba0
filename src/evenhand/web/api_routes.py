"""What the API's routes share."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict

from evenhand.web.visit import Visit
from evenhand.workflows.results.heading import RunHeading, heading_of

PREFIX = "/api/v1"
USUAL_PAGE, LARGEST_PAGE = 100, 1000
Limit = Annotated[int, Query(ge=1, le=LARGEST_PAGE)]
Offset = Annotated[int, Query(ge=0, lt=2**31 - LARGEST_PAGE)]


class Sent(BaseModel):
    """A misspelt key is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class Refusal(BaseModel):
    error: str


def api_router() -> APIRouter:
    # The door reads the token. This only puts it in the description.
    described = Depends(HTTPBearer(scheme_name="token", auto_error=False))
    refusal = {"model": Refusal, "description": "The cause, and how to mend it"}
    return APIRouter(prefix=PREFIX, dependencies=[described], responses={"default": refusal})


def run_numbered(visit: Visit, run: int) -> RunHeading:
    if found := heading_of(run, workspace=visit.store):
        return found
    raise HTTPException(404, f"There is no run {run}.")
