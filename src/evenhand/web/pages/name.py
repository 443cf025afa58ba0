"""The rater's name, where there is no sign-in."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, HTTPException, Response

from evenhand.domain.errors import EvenhandError
from evenhand.web.identity import NAME_COOKIE
from evenhand.web.visit import RaterVisit
from evenhand.workflows.accounts.rater_names import known_spelling

router = APIRouter()
_YEAR = 365 * 24 * 3600


@router.get("/name")
def ask_name(visit: RaterVisit, name: str = "", next: str = "/") -> Response:
    """A rater's link leads here, with their name filled in."""
    if visit.site.sign_in:
        return visit.redirect(next)
    return visit.page("name.html", name=name or visit.name, next=next, error=None)


@router.post("/name")
def set_name(
    visit: RaterVisit, name: Annotated[str, Form()] = "", next: Annotated[str, Form()] = "/"
) -> Response:
    if visit.site.sign_in:
        raise HTTPException(403, "On a team server, you grade under the name you signed in with.")
    try:
        spelled = known_spelling(name, workspace=visit.store)
    except EvenhandError as fault:
        return visit.page("name.html", 400, name=name, next=next, error=str(fault))
    response = visit.redirect(next)
    response.set_cookie(NAME_COOKIE, quote(spelled, safe=""), _YEAR, httponly=True, samesite="lax")
    return response
