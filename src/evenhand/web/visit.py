"""One request. Every route takes a `RaterVisit`, a `MakerVisit`, an `AdminVisit` or, on purpose,
an `OpenVisit`, and so says who may use it."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.datastructures import FormData

from evenhand.domain.accounts import Author
from evenhand.domain.fix import Remark
from evenhand.domain.roles import Person, Role
from evenhand.store.workspace import Workspace
from evenhand.web.fixes import as_text
from evenhand.web.identity import is_for_api
from evenhand.web.repeats import stamped
from evenhand.web.site import Site
from evenhand.web.templating import templates

_FLASH_COOKIE = "evenhand-flash"
_LONGEST_FLASH = 300
_LONGEST_FIELD = 4 * 1024 * 1024
_MOST_FIELDS = 10_000


@dataclass(slots=True)
class Entry:
    """What the record of changes will say of a request, beyond who asked for what."""

    detail: str | None = None
    written: bool = False


@dataclass(frozen=True, slots=True)
class Visit:
    site: Site
    request: Request
    person: Person | None
    entry: Entry = field(default_factory=Entry)

    @property
    def store(self) -> Workspace:
        return self.site.store

    @property
    def name(self) -> str:
        if self.person is None:
            raise HTTPException(401, "Sign in first.")
        return self.person.name

    @property
    def author(self) -> Author:
        by_token = self.person and is_for_api(self.request) and f"token {self.person.credential}"
        return Author(self.name, by_token or "browser")

    def as_author(self) -> Author:
        """For a workflow that writes its own line in the record, in place of the usual one."""
        self.entry.written = True
        return self.author

    def note(self, detail: str) -> None:
        """Add to this request's line in the record. Never a grade, a secret or a case's text."""
        self.entry.detail = detail

    def link(self, path: str = "") -> str:
        """The whole address of one of our pages, to send to someone."""
        return (self.site.public_url or str(self.request.base_url).rstrip("/")) + path

    @property
    def came_from(self) -> str:
        """The page of ours that this request was sent from."""
        with suppress(ValueError):
            page = urlsplit(self.request.headers.get("referer", ""))
            if _is_ours(page.path):
                return urlunsplit(("", "", page.path, page.query, ""))
        return "/"

    def may(self, role: str) -> bool:
        return self.person is not None and self.person.role.includes(Role(role))

    def page(self, template: str, status: int = 200, **context: object) -> HTMLResponse:
        flash = unquote(self.request.cookies.get(_FLASH_COOKIE, ""))
        html = templates().get_template(template).render(visit=self, flash=flash, **context)
        response = HTMLResponse(stamped(html, self.person).encode(errors="replace"), status)
        if flash:
            response.delete_cookie(_FLASH_COOKIE)
        return response

    def redirect(self, path: str, flash: str | None = None) -> Response:
        """To one of our own pages, which shows `flash` once."""
        response = RedirectResponse(path if _is_ours(path) else "/", 303)
        if flash:
            message = quote(Remark(flash).worded(as_text)[:_LONGEST_FLASH], safe="")
            response.set_cookie(_FLASH_COOKIE, message, 60, httponly=True, samesite="lax")
        return response

    def download(self, name: str, content: bytes) -> Response:
        disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
        return Response(
            content, 200, {"Content-Disposition": disposition}, "application/octet-stream"
        )


def _is_ours(path: str) -> bool:
    return path.startswith("/") and path[1:2] not in ("/", "\\") and path.isprintable()


@dataclass(frozen=True, slots=True)
class Requires:
    role: Role | None

    async def __call__(self, request: Request) -> Visit:
        visit: Visit = request.state.visit
        if self.role is None or visit.may(self.role):
            return visit
        if visit.person is None:
            raise HTTPException(401, "Sign in first.")
        if visit.person.credential is None:
            raise HTTPException(
                403, "This is part of a team server. `evenhand user add` makes one."
            )
        raise HTTPException(403, f"This needs the {self.role} role. Ask an admin for it.")


async def _submitted(request: Request) -> AsyncIterator[FormData]:
    async with request.form(
        max_files=20, max_fields=_MOST_FIELDS, max_part_size=_LONGEST_FIELD
    ) as form:
        yield form


OpenVisit = Annotated[Visit, Depends(Requires(None))]
RaterVisit = Annotated[Visit, Depends(Requires(Role.RATER))]
MakerVisit = Annotated[Visit, Depends(Requires(Role.MAKER))]
AdminVisit = Annotated[Visit, Depends(Requires(Role.ADMIN))]
Submitted = Annotated[FormData, Depends(_submitted)]
"""The whole form, for a page that shows it again with an error."""
