"""A person's yes to seeing grades that they could still have given blind."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from evenhand.web.disclosure import allow
from evenhand.web.visit import RaterVisit

router = APIRouter()


@router.post("/reveal")
def show_grades(visit: RaterVisit, next: Annotated[str, Form()] = "/") -> Response:
    return allow(visit, next)
