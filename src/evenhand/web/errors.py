"""A fault as an answer: a page for browsers, and JSON for scripts."""

import logging
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Remark
from evenhand.reports.json import to_json
from evenhand.store.workspace import WorkspaceError
from evenhand.web.fixes import as_text, for_reader
from evenhand.web.identity import is_for_api
from evenhand.web.visit import Visit

log = logging.getLogger(__name__)
_MOST_FAULTS_LISTED = 20
_TITLES = {
    401: "You are not signed in",
    403: "Not allowed",
    404: "Not found",
    429: "Too many requests",
    503: "The workspace is not available",
}
_UNEXPLAINED = {
    "Not Found": "There is nothing at this address.",
    "Method Not Allowed": "This address does not take that HTTP method.",
}
_NEEDS_TOKEN = (
    "Send a token as `Authorization: Bearer TOKEN`. If you did, it is wrong, expired or revoked."
)
_GONE = "What that page showed has since been deleted, so nothing was changed."
_NEEDS_SESSION = "You are not signed in, so nothing was saved. Sign in in a new tab, then retry."


def explain(request: Request, fault: Exception) -> Response:
    visit = getattr(request.state, "visit", None) or Visit(request.app.state.site, request, None)
    status, message = _describe(visit, fault)
    headers = dict(fault.headers or {}) if isinstance(fault, HTTPException) else {}
    if status == 401 and is_for_api(request):
        message, headers["WWW-Authenticate"] = _NEEDS_TOKEN, "Bearer"
    elif status == 401:
        message = _NEEDS_SESSION
    message = for_reader(message, visit.may("maker"))
    if is_for_api(request) or "text/html" not in request.headers.get("accept", ""):
        if not (is_for_api(request) and visit.may("maker")):
            message = Remark(message).worded(as_text).strip()
        return Response(to_json({"error": message}), status, headers, "application/json")
    if status == 401 and request.method == "GET":
        return visit.redirect(f"/sign-in?{urlencode({'next': path_and_query(request)})}")
    if status == 404 and request.method == "POST" and message == _UNEXPLAINED["Not Found"]:
        message = _GONE
    title = _TITLES.get(status, "That did not work")
    page = visit.page("error.html", status, title=title, message=message)
    page.headers.update(headers)
    return page


def path_and_query(request: Request) -> str:
    parts = (request.scope["raw_path"], request.scope["query_string"])
    return b"?".join(filter(None, parts)).decode(errors="replace")


def _describe(visit: Visit, fault: Exception) -> tuple[int, str]:
    if isinstance(fault, HTTPException):
        return fault.status_code, _UNEXPLAINED.get(fault.detail, fault.detail)
    if isinstance(fault, RequestValidationError):
        faults = fault.errors()[:_MOST_FAULTS_LISTED]
        return 422, "; ".join(map(_fault_in_request, faults))
    if isinstance(fault, ClientDisconnect):  # as when a second click cuts an upload short
        return 400, "The request broke off, so nothing was saved."
    if isinstance(fault, WorkspaceError):
        log.error(str(fault))
        if not visit.may("maker"):  # the message names the database's host and user
            return 503, "The server cannot use its database, so nothing was saved. Try again soon."
        return 503, str(fault)
    if isinstance(fault, EvenhandError):
        return 400, str(fault)
    log.error("A request failed", exc_info=fault)
    return 500, "Something went wrong inside evenhand. The server's log says where."


def _fault_in_request(error: dict[str, Any]) -> str:
    place = ".".join(map(str, error["loc"][1:]))
    if error["type"] == "json_invalid":
        return f"The body is not valid JSON, at character {place}: {error['ctx']['error']}."
    if not place:
        return "Send a JSON object as the body, with Content-Type: application/json."
    return f"{place}: {error['msg']}"
