"""A form acts once, and only for the person who was shown it.

Every page stamps its forms. A double click or a reload sends the same stamp with the same
entries, and gets the first answer again. It stands before all routes, so none can be left out.
"""

import asyncio
import hashlib
import re
import secrets
import time
from dataclasses import dataclass, field

from fastapi import HTTPException, Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evenhand.domain.roles import Person
from evenhand.web.identity import SESSION_COOKIE, is_for_api, secret_cookie
from evenhand.web.site import Site

STAMP_FIELD = "_page"
_SECONDS_KEPT = 15 * 60
_MOST_KEPT = 500
_LARGEST_KEPT = 256 * 1024
_FORM = re.compile(r'<form\b[^>]*\bmethod="post".*?(?=</form>)', re.DOTALL)
_STAMP = re.compile(rb'_page(?:=|"\r\n\r\n)[0-9a-f]{32}-([0-9a-f]{0,12})')
_CHANGES_THE_PERSON = ("/name", "/sign-in", "/join")


def stamped(html: str, person: Person | None) -> str:
    """Users' text is escaped by now, so every form found here is ours.

    The stamp comes last, since styles space a form's parts by what precedes them.
    """
    stamp = f"{secrets.token_hex(16)}-{_mark_of(person)}"
    return _FORM.sub(rf'\g<0><input type="hidden" name="{STAMP_FIELD}" value="{stamp}">', html)


def _mark_of(person: Person | None) -> str:
    return hashlib.sha256(person.name.encode(errors="replace")).hexdigest()[:12] if person else ""


@dataclass(slots=True)
class _Submission:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    answer: list[Message] = field(default_factory=list)
    made_at: float = field(default_factory=time.monotonic)


class Repeats:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site
        self._seen: dict[bytes, _Submission] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST" or is_for_api(Request(scope)):
            return await self._app(scope, receive, send)
        return await self._once(scope, receive, send)

    async def _once(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        body = await request.body()
        unread = [{"type": "http.request", "body": body}]

        async def read_again() -> Message:
            return unread.pop() if unread else await receive()

        if stamp := _STAMP.search(body):
            _refuse_another_person(request, stamp[1].decode())
        # A script that saves as one types keeps its own order, and may come back to a value.
        if not (stamp and "text/html" in request.headers.get("accept", "")):
            await self._app(scope, read_again, send)
            return
        submission = self._submission(self._key(request, body))
        async with submission.turn:
            if not (answer := submission.answer):
                answer = await self._answer(scope, read_again)
                submission.answer = answer if _stands(answer) else []
        for message in answer:
            await send(dict(message))

    async def _answer(self, scope: Scope, receive: Receive) -> list[Message]:
        answer: list[Message] = []

        async def keep(message: Message) -> None:
            answer.append(message)

        await self._app(scope, receive, keep)
        return answer

    def _key(self, request: Request, body: bytes) -> bytes:
        # A browser makes up a new boundary each time that it sends a file.
        boundary = request.headers.get("content-type", "").partition("boundary=")[2].encode()
        session = secret_cookie(self._site, request, SESSION_COOKIE)
        digest = hashlib.sha256(ascii((str(request.url), session)).encode())
        digest.update(body.replace(boundary, b"") if boundary else body)
        return digest.digest()

    def _submission(self, key: bytes) -> _Submission:
        expired = time.monotonic() - _SECONDS_KEPT
        for old, submission in list(self._seen.items()):
            if submission.made_at > expired and len(self._seen) < _MOST_KEPT:
                break
            del self._seen[old]
        return self._seen.setdefault(key, _Submission())


def _refuse_another_person(request: Request, mark: str) -> None:
    person: Person | None = request.state.visit.person
    if person and mark != _mark_of(person) and request.url.path not in _CHANGES_THE_PERSON:
        raise HTTPException(
            409,
            f"This page was opened under another name, and you are now {person.name}, so nothing "
            "was saved. Reload the page, or change the name back and try again.",
        )


def _stands(answer: list[Message]) -> bool:
    """A refusal changed nothing and may be tried again, and a download should be fresh."""
    start, *parts = answer
    return (
        start["status"] < 400
        and "content-disposition" not in Headers(raw=start["headers"])
        and sum(len(part.get("body", b"")) for part in parts) <= _LARGEST_KEPT
    )
