"""Stopping work that goes on in the background."""

from fastapi import APIRouter, Response

from evenhand.web.visit import MakerVisit

router = APIRouter()


@router.post("/jobs/{key}/cancel")
def cancel_job(visit: MakerVisit, key: str) -> Response:
    visit.site.jobs.cancel(key)
    return visit.redirect(visit.came_from)
