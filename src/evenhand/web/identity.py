"""Who is asking, and the cookies that say so."""

from contextlib import suppress
from datetime import timedelta
from urllib.parse import unquote

from fastapi import Request, Response

from evenhand.domain.accounts import Kind
from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import rater_name
from evenhand.domain.roles import Person, Role
from evenhand.web.site import Site
from evenhand.workflows.accounts.credentials import bearer_of
from evenhand.workflows.accounts.rater_names import current_rater

NAME_COOKIE = "evenhand-name"
SESSION_COOKIE = "evenhand-session"


def identify(site: Site, request: Request) -> Person | None:
    """The API takes only tokens and the pages only sessions, so a token cannot make tokens."""
    if not site.sign_in:
        return _alone(site, request)
    if is_for_api(request):
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        kind, secret = Kind.TOKEN, token.strip() if scheme.lower() == "bearer" else ""
    else:
        kind, secret = Kind.SESSION, secret_cookie(site, request, SESSION_COOKIE)
    return bearer_of(site.store, kind, secret) if secret else None


def is_for_api(request: Request) -> bool:
    return str(request.scope["path"]).startswith("/api/")


def address_of(request: Request) -> str:
    return request.client.host if request.client else "an unknown address"


def secret_cookie(site: Site, request: Request, name: str) -> str:
    return request.cookies.get(_cookie_name(site, name), "")


def set_secret_cookie(
    site: Site, response: Response, name: str, value: str = "", lasts: timedelta = timedelta()
) -> None:
    """With no value, it is removed."""
    response.set_cookie(
        _cookie_name(site, name),
        value,
        int(lasts.total_seconds()),
        secure=site.is_https,
        httponly=True,
        samesite="lax",
    )


def _cookie_name(site: Site, name: str) -> str:
    """Browsers keep a neighbouring subdomain from setting a cookie with this prefix."""
    return f"__Host-{name}" if site.is_https else name


def _alone(site: Site, request: Request) -> Person:
    """On one's own machine there is no sign-in, only a rater's name."""
    with suppress(EvenhandError):
        return Person(rater_name(unquote(request.cookies.get(NAME_COOKIE, ""))), Role.MAKER)
    return Person(current_rater(site.settings.rater), Role.MAKER)
