"""Running a round: its links and progress, the reveal, the agenda and the agreed grades."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.scale import HIGHEST, LOWEST
from evenhand.reports.terminal.agreement import STATISTIC_NAMES
from evenhand.web.disclosure import disclose
from evenhand.web.forms import picked
from evenhand.web.visit import MakerVisit, Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.raters.calibration import FEWEST_FRESH_ITEMS
from evenhand.workflows.raters.reference import clarify_grade, record_agreed
from evenhand.workflows.raters.round_overview import round_overview
from evenhand.workflows.raters.round_result import close_round, round_result
from evenhand.workflows.raters.round_setup import cancel_round, change_round, repeat_round
from evenhand.workflows.raters.viewing import discussion_of, people
from evenhand.workflows.rubrics.resolve import content, find_named

router = APIRouter(prefix="/raters/rounds/{number}")
Text = Annotated[str, Form()]
Grade = Annotated[int, Form(ge=LOWEST, le=HIGHEST)]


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
    visit: MakerVisit, number: int, rater: Text = "", add: Text = "", drop: Text = ""
) -> Response:
    raters, added, dropped = ([text] if text.strip() else [] for text in (rater, add, drop))
    try:
        if raters and (accounts := people(visit.store).accounts):
            picked(rater, accounts, "the rater")
        change_round(number, raters=raters, add=added, drop=dropped, workspace=visit.store)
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


@router.get("/items/{position}")
def discuss(visit: MakerVisit, number: int, position: int) -> Response:
    discussion = discussion_of(visit.store, number, position)
    disclose(visit, blindness.of_round(visit.store, number))
    return visit.page("raters/discussion.html", discussion=discussion)


@router.post("/items/{position}")
def agree(visit: MakerVisit, number: int, position: int, grade: Grade, note: Text = "") -> Response:
    discussion = discussion_of(visit.store, number, position)
    item, following = discussion.item, discussion.following
    record_agreed(
        number, item.case, grade, note=note, criterion=item.criterion, workspace=visit.store
    )
    onward = f"/items/{following.position}" if following else ""
    return visit.redirect(
        f"/raters/rounds/{number}{onward}", f"Case {item.case} is agreed: {item.scale.show(grade)}."
    )


@router.post("/items/{position}/clarify")
def clarify(
    visit: MakerVisit, number: int, position: int, grade: Grade, definition: Text = ""
) -> Response:
    rubric = discussion_of(visit.store, number, position).version.rubric
    if content(find_named(visit.store, rubric.name)).scale != rubric.scale:
        raise EvenhandError(f"{rubric.name} is on another scale by now. Reword it in its editor.")
    text = definition.replace("\r\n", "\n").strip()
    saved = clarify_grade(grade, text, rubric=rubric.name, workspace=visit.store)
    shown = rubric.scale.show(grade)
    news = f"Grade {shown} is reworded in {saved.label}." if saved.added else "Nothing had changed."
    return visit.redirect(f"/raters/rounds/{number}/items/{position}", news)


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
