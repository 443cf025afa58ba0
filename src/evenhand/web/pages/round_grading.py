"""A rater's own part in a round. Nothing here knows any grade but theirs."""

from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import GradingItem
from evenhand.domain.wording import counted
from evenhand.web.grading_form import GradeForm, answer
from evenhand.web.uploads import uploaded
from evenhand.web.visit import RaterVisit, Submitted, Visit
from evenhand.workflows.raters.rating import (
    read_round_sheets,
    round_items,
    save_round_grade,
    write_round_sheets,
)

router = APIRouter(prefix="/raters/rounds/{number}")


@router.get("/grade")
def own_part(visit: RaterVisit, number: int) -> Response:
    return _own_part(visit, number)


@router.get("/grade/{position}")
def sheet(visit: RaterVisit, number: int, position: int) -> Response:
    home = f"/raters/rounds/{number}/grade"
    try:
        items = _items(visit, number)
    except EvenhandError:
        return visit.redirect(home)
    positions = [item.position for item in items]
    if position not in positions:
        return visit.redirect(home)
    place, addresses = positions.index(position), [f"{home}/{one}" for one in positions]
    return visit.page(
        "raters/sheet.html",
        number=number,
        items=items,
        place=place,
        back=[None, *addresses][place],
        next=[*addresses, home][place + 1],
    )


@router.post("/grade/{position}")
def save(visit: RaterVisit, number: int, position: int, form: GradeForm) -> Response:
    def save_grade(grade: int) -> GradingItem:
        return save_round_grade(
            number,
            position,
            grade,
            rater=visit.name,
            reason=form.reason,
            last_seen=form.last_seen,
            workspace=visit.store,
        )

    return answer(visit, form, save_grade)


@router.get("/workbook")
def download_workbook(visit: RaterVisit, number: int) -> Response:
    with TemporaryDirectory(prefix="evenhand-") as folder:
        (written,) = write_round_sheets(number, folder, raters=[visit.name], workspace=visit.store)
        file = Path(written.file)
        return visit.download(file.name, file.read_bytes())


@router.post("/workbook")
def upload_workbook(visit: RaterVisit, number: int, form: Submitted) -> Response:
    try:
        with uploaded(form.get("file")) as file:
            (read,) = read_round_sheets([file], rater=visit.name, workspace=visit.store)
    except EvenhandError as fault:
        return _own_part(visit, number, str(fault))
    news = f"Saved {counted(read.saved, 'grade')} from your workbook."
    return visit.redirect(f"/raters/rounds/{number}/grade", news)


def _items(visit: Visit, number: int) -> tuple[GradingItem, ...]:
    return round_items(number, rater=visit.name, workspace=visit.store)


def _own_part(visit: Visit, number: int, error: str | None = None) -> Response:
    try:
        items = _items(visit, number)
    except EvenhandError as fault:
        return visit.page("raters/no_part.html", number=number, why=str(fault))
    status = 400 if error else 200
    return visit.page("raters/own_part.html", status, number=number, items=items, error=error)
