"""A rater's own part in a round. Until the reveal, nothing here knows any grade but theirs."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response

from evenhand.domain.errors import EvenhandError
from evenhand.web.disclosure import disclose
from evenhand.web.fixes import for_reader
from evenhand.web.grading_form import save_sheet, sheet_of
from evenhand.web.uploads import uploaded
from evenhand.web.visit import RaterVisit, Submitted, Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.grading.round_queue import RoundQueue
from evenhand.workflows.grading.workbook import read_workbooks, write_round_workbooks
from evenhand.workflows.raters.round_overview import rounds_of
from evenhand.workflows.raters.round_result import round_result

router = APIRouter(prefix="/raters/rounds/{number}")


@router.get("/grade")
def own_part(visit: RaterVisit, number: int) -> Response:
    for one in rounds_of(visit.name, workspace=visit.store):
        if one.round == number and one.revealed:
            disclose(visit, blindness.of_round(visit.store, number))
            result = round_result(number, workspace=visit.store)
            return visit.page("raters/own_result.html", result=result, rater=one.rater)
    return _own_part(visit, number)


@router.get("/grade/{position}")
def sheet(visit: RaterVisit, number: int, position: int) -> Response:
    with suppress(EvenhandError):
        if found := sheet_of(visit, _queue(visit, number), position):
            return visit.page("raters/sheet.html", number=number, sheet=found, position=position)
    return visit.redirect(f"/raters/rounds/{number}/grade")


@router.post("/grade/{position}")
def save(visit: RaterVisit, number: int, position: int, form: Submitted) -> Response:
    return save_sheet(visit, _queue(visit, number), position, form)


@router.get("/workbook")
def download_workbook(visit: RaterVisit, number: int) -> Response:
    with TemporaryDirectory(prefix="evenhand-") as folder:
        written = write_round_workbooks(
            number, folder, raters=[visit.name], for_oneself=True, workspace=visit.store
        )
        file = Path(written[0].file)
        return visit.download(file.name, file.read_bytes())


@router.post("/workbook")
def upload_workbook(visit: RaterVisit, number: int, form: Submitted) -> Response:
    try:
        queue = _queue(visit, number)
        with uploaded(form.get("file")) as file:
            (read,) = read_workbooks(visit.store, [file], RoundQueue, queue).values()
    except EvenhandError as fault:
        return _own_part(visit, number, str(fault))
    news = read.account[0].upper() + read.account[1:]
    if read.kept:
        return _own_part(visit, number, warning=news)
    return visit.redirect(f"/raters/rounds/{number}/grade", news)


def _queue(visit: Visit, number: int) -> RoundQueue:
    return RoundQueue(visit.store, number, visit.name)


def _own_part(
    visit: Visit, number: int, error: str | None = None, warning: str | None = None
) -> Response:
    try:
        items = list(_queue(visit, number).items())
    except EvenhandError as fault:
        return visit.page(
            "raters/no_part.html", number=number, why=for_reader(str(fault), visit.may("maker"))
        )
    return visit.page(
        "raters/own_part.html",
        400 if error else 200,
        number=number,
        items=items,
        error=error and for_reader(error, visit.may("maker")),
        warning=warning,
    )
