"""For load balancers and monitors."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from evenhand.store.workspace import WorkspaceError
from evenhand.web.guard import HEALTH
from evenhand.web.visit import OpenVisit
from evenhand.workflows.runs.workers.handover import workers_alive

router = APIRouter()


@router.api_route(HEALTH, methods=["GET", "HEAD"])
def health(visit: OpenVisit) -> Response:
    try:
        with visit.store.reading():
            pass
        return JSONResponse({"status": "ok", "workers": workers_alive(visit.store)})
    except WorkspaceError:
        return JSONResponse({"status": "database unavailable", "workers": None}, 503)
