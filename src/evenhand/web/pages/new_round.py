"""Setting up a calibration exercise, a reliability check or a newcomer's round."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Response
from starlette.datastructures import ImmutableMultiDict

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, NoticeKeeper
from evenhand.domain.round import Kind, Round
from evenhand.web.forms import picked, whole_number
from evenhand.web.uploads import uploaded
from evenhand.web.visit import MakerVisit, Submitted, Visit
from evenhand.workflows.raters.pool import last_from_a_file
from evenhand.workflows.raters.reference import rubrics_with_references
from evenhand.workflows.raters.round_overview import RoundOverview
from evenhand.workflows.raters.round_setup import (
    MOST_RESPONSES,
    USUAL_SIZE,
    start_newcomer,
    start_round,
)
from evenhand.workflows.raters.team import people
from evenhand.workflows.results.heading import recent_headings
from evenhand.workflows.rubrics.browsing import list_rubrics
from evenhand.workflows.rubrics.resolve import find_named

router = APIRouter(prefix="/raters/new")
_RUNS_OFFERED = 100
Typed = ImmutableMultiDict[str, Any]


@router.get("")
def ask(visit: MakerVisit) -> Response:
    return _form(visit, visit.request.query_params)


@router.post("")
def start(visit: MakerVisit, form: Submitted) -> Response:
    heard = NoticeKeeper(SILENT)
    try:
        opened = _start(visit, form, heard)
    except EvenhandError as fault:
        return _form(visit, form, str(fault))
    return visit.redirect(f"/raters/rounds/{opened.round}", " ".join(heard.notices))


def _start(visit: Visit, form: Typed, heard: NoticeKeeper) -> RoundOverview:
    kind = Kind(picked(form.get("kind"), list(Kind), "a kind of round"))
    typed_size = str(form.get("size", "")).strip()
    size = (
        whole_number(typed_size, 1, MOST_RESPONSES, "The number of responses")
        if typed_size
        else None
    )
    rubrics = [find_named(visit.store, str(name)) for name in form.getlist("rubric")]
    raters = _lines(form, "raters")
    if accounts := people(visit.store).accounts:
        raters = [picked(rater, accounts, "each rater") for rater in raters]
    if kind is Kind.NEWCOMER:
        if len(raters) != 1:
            raise EvenhandError("Name the one person who is to grade the reference set.")
        return start_newcomer(raters[0], rubrics=rubrics, size=size, workspace=visit.store)
    if len({name.casefold() for name in raters}) < 2:
        raise EvenhandError("A round takes two raters or more.")
    with _source(visit, form) as source:
        return start_round(
            raters,
            check=kind is Kind.CHECK,
            source=source,
            rubrics=rubrics,
            cases=_lines(form, "cases"),
            size=size,
            workspace=visit.store,
            listener=heard,
        )


def _source(visit: Visit, form: Typed) -> AbstractContextManager[int | Path | Round]:
    if form.get("run") == "file" and (earlier := _last_file(visit)):
        return nullcontext(earlier)
    if form.get("run") == "upload":
        if not form.getlist("rubric"):
            raise EvenhandError("Tick the rubric to grade by, and choose the file again.")
        return uploaded(form.get("file"))
    runs = [str(run.id) for run in recent_headings(_RUNS_OFFERED, workspace=visit.store)]
    return nullcontext(int(picked(form.get("run"), runs, "a run")))


def _last_file(visit: Visit) -> Round | None:
    with visit.store.reading() as db:
        return last_from_a_file(db)


def _lines(form: Typed, field: str) -> Sequence[str]:
    lines = (line for typed in form.getlist(field) for line in str(typed).splitlines())
    return [line.strip() for line in lines if line.strip()]


def _form(visit: Visit, typed: Typed, error: str | None = None) -> Response:
    kind = next((one for one in Kind if one == typed.get("kind")), Kind.CALIBRATION)
    offered = [one.name for one in list_rubrics(workspace=visit.store).rubrics]
    return visit.page(
        "raters/new.html",
        400 if error else 200,
        kind=kind,
        typed=typed,
        error=error,
        people=people(visit.store),
        last_file=_last_file(visit),
        runs=recent_headings(_RUNS_OFFERED, workspace=visit.store),
        rubrics=rubrics_with_references(visit.store) if kind is Kind.NEWCOMER else offered,
        usual_size=USUAL_SIZE[kind],
        most=MOST_RESPONSES,
    )
