"""Finds out who is asking before their body is read, and records every write of theirs.

It stands before all routes, so that a new one cannot be left out of the limits or the record.
"""

import logging

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evenhand.store.workspace import WorkspaceError
from evenhand.web.errors import explain
from evenhand.web.guard import HEALTH, READS, at_most
from evenhand.web.identity import address_of, identify
from evenhand.web.site import Site
from evenhand.web.visit import Visit
from evenhand.workflows.accounts.change_record import write_down

log = logging.getLogger(__name__)
LARGEST_STRANGERS_BODY = 64 * 1024
_LONGEST_TARGET = 300


class Door:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].startswith("/static/"):
            return await self._app(scope, receive, send)
        request, answering = Request(scope), False

        async def record_then_send(message: Message) -> None:
            nonlocal answering
            if message["type"] == "http.response.start":
                answering = True
                if request.method not in READS:
                    await run_in_threadpool(_record, request, message)
            await send(message)

        try:
            visit = await self._admit(request)
            if visit.person is None:
                receive = at_most(LARGEST_STRANGERS_BODY, receive, HTTPException(401))
            return await self._app(scope, receive, record_then_send)
        except Exception as fault:
            if answering:
                raise
            return await explain(request, fault)(scope, receive, record_then_send)

    async def _admit(self, request: Request) -> Visit:
        site = self._site
        is_probe = request.scope["path"] == HEALTH
        person = None if is_probe else await run_in_threadpool(identify, site, request)
        visit = request.state.visit = Visit(site, request, person)
        who = f"user {person.name}" if person else f"address {address_of(request)}"
        is_alone = person is not None and person.credential is None
        if not (is_alone or site.allowances.admit(who)):
            raise HTTPException(
                429,
                f"That is more than {site.allowances.per_second:g} requests a second, so nothing "
                "was done. Wait a moment, then try again.",
                {"Retry-After": "1"},
            )
        return visit


def _record(request: Request, answer: Message) -> None:
    visit, endpoint = getattr(request.state, "visit", None), request.scope.get("endpoint")
    refused = answer["status"] >= 400
    if not (visit and visit.person and visit.person.credential and endpoint):
        return
    if visit.entry.written and not refused:
        return
    area = endpoint.__module__.rpartition(".")[2]
    action = f"{area}: {endpoint.__name__}".replace("_", " ")
    target = request.scope["path"][:_LONGEST_TARGET]
    # Where a form leads is often the only word of what it made.
    led_to = Headers(raw=answer["headers"]).get("location", target).partition("?")[0]
    detail = visit.entry.detail or (None if led_to == target else f"led to {led_to}")
    try:
        write_down(visit.store, visit.author, action, target, detail, refused=refused)
    except WorkspaceError:
        # The change itself may be stored, so the answer stands and the log keeps the line.
        fields = {"user": visit.name, "action": action, "target": target, "refused": refused}
        log.error("A change is missing from the record", extra={"fields": fields})
