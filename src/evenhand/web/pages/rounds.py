"""Running a round: its links and progress, the reveal and the agenda."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from evenhand.domain.errors import EvenhandError
from evenhand.reports.terminal.agreement import STATISTIC_NAMES
from evenhand.web.disclosure import disclose
from evenhand.web.forms import picked
from evenhand.web.visit import MakerVisit, Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.raters.calibration import FEWEST_FRESH_ITEMS
from evenhand.workflows.raters.round_overview import round_overview
from evenhand.workflows.raters.round_result import close_round, round_result
from evenhand.workflows.raters.round_setup import cancel_round, change_round, repeat_round
from evenhand.workflows.raters.team import people

router = APIRouter(prefix="/raters/rounds/{number}")
Text = Annotated[str, Form()]


@router.get("")
def one_round(visit: MakerVisit, number: int) -> Response:
    overview = round_overview(number, workspace=visit.store)
    if overview.closed_at is None:
        return _open_round(visit, number)
    disclose(visit, blindness.of_round(visit.store, number))
    return visit.page(
        "raters/result.html",
        result=round_result(number, workspace=visit.store),
        statistics=STATISTIC_NAMES,
        fewest=FEWEST_FRESH_ITEMS,
    )


@router.post("/change")
def change(
    visit: MakerVisit,
    number: int,
    rater: Text = "",
    add: Text = "",
    drop: Text = "",
    drop_rater: Text = "",
) -> Response:
    typed = (rater, add, drop, drop_rater)
    raters, added, dropped, leaving = ([text] if text.strip() else [] for text in typed)
    try:
        if raters and (accounts := people(visit.store).accounts):
            picked(rater, accounts, "the rater")
        change_round(
            number,
            raters=raters,
            add=added,
            drop=dropped,
            drop_raters=leaving,
            workspace=visit.store,
        )
    except EvenhandError as fault:
        return _open_round(visit, number, str(fault))
    return visit.redirect(f"/raters/rounds/{number}")


@router.post("/close")
def close(visit: MakerVisit, number: int, unfinished: Annotated[bool, Form()] = False) -> Response:
    if round_overview(number, workspace=visit.store).closed_at is None:
        try:
            close_round(number, unfinished=unfinished, workspace=visit.store)
        except EvenhandError as fault:
            return _open_round(visit, number, str(fault))
    return visit.redirect(f"/raters/rounds/{number}")


@router.post("/cancel")
def cancel(visit: MakerVisit, number: int) -> Response:
    try:
        cancel_round(number, workspace=visit.store)
    except EvenhandError as fault:
        return _open_round(visit, number, str(fault))
    return visit.redirect("/raters", f"Round {number} was cancelled.")


@router.post("/again")
def again(visit: MakerVisit, number: int) -> Response:
    return visit.redirect(f"/raters/rounds/{repeat_round(number, workspace=visit.store).round}")


def _open_round(visit: Visit, number: int, error: str | None = None) -> Response:
    overview = round_overview(number, workspace=visit.store)
    if overview.closed_at:
        raise EvenhandError(f"Round {number} has been closed.")
    return visit.page(
        "raters/open.html",
        400 if error else 200,
        overview=overview,
        accounts=[(name, name) for name in people(visit.store).accounts],
        error=error,
    )
