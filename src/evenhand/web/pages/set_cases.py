"""Adding, editing and removing a set's cases."""

from fastapi import APIRouter, HTTPException, Response

from evenhand.domain.case import Operator
from evenhand.domain.errors import EvenhandError
from evenhand.domain.stored_set import StoredSet
from evenhand.web.forms import texts_of
from evenhand.web.pages.sets import set_of
from evenhand.web.paging import PAGE_SIZE
from evenhand.web.visit import MakerVisit, Submitted, Visit
from evenhand.workflows.rubrics.browsing import list_rubrics
from evenhand.workflows.sets import editing

router = APIRouter(prefix="/sets/{set_id}/cases")


@router.get("/new")
def new_case(visit: MakerVisit, set_id: int) -> Response:
    return _form(visit, set_of(visit, set_id), None, {})


@router.get("/{number}")
def edit_case(visit: MakerVisit, set_id: int, number: int) -> Response:
    stored = set_of(visit, set_id)
    case = editing.find_case(stored, number, workspace=visit.store)
    if case is None:
        raise HTTPException(404)
    cells = editing.cells_of(case) | {"based_on": editing.revision(case)}
    return _form(visit, stored, number, cells)


@router.post("/new")
def add_case(visit: MakerVisit, set_id: int, form: Submitted) -> Response:
    stored, cells = set_of(visit, set_id), texts_of(form)
    try:
        saved = editing.add_case(stored, cells, workspace=visit.store)
    except EvenhandError as fault:
        return _form(visit, stored, None, cells, str(fault))
    if "another" in cells:
        return visit.redirect(f"/sets/{set_id}/cases/new", f"Added case {saved.case.id}.")
    return _back_to_set(visit, stored, saved)


@router.post("/{number}")
def change_case(visit: MakerVisit, set_id: int, number: int, form: Submitted) -> Response:
    stored, cells = set_of(visit, set_id), texts_of(form)
    try:
        saved = editing.change_case(
            stored, number, cells, based_on=cells.get("based_on", ""), workspace=visit.store
        )
    except EvenhandError as fault:
        return _form(visit, stored, number, cells, str(fault))
    return _back_to_set(visit, stored, saved)


@router.post("/{number}/delete")
def remove_case(visit: MakerVisit, set_id: int, number: int) -> Response:
    editing.remove_case(set_of(visit, set_id), number, workspace=visit.store)
    return visit.redirect(f"/sets/{set_id}", "Removed the case.")


def _back_to_set(visit: Visit, stored: StoredSet, saved: editing.SavedCase) -> Response:
    lost = " Its text has changed, so the grades from the file no longer apply to it."
    return visit.redirect(
        f"/sets/{stored.id}?page={saved.index // PAGE_SIZE + 1}",
        f"Saved case {saved.case.id}.{lost if saved.lost_grades else ''}",
    )


def _form(
    visit: Visit,
    stored: StoredSet,
    number: int | None,
    cells: dict[str, str],
    error: str | None = None,
) -> Response:
    case = editing.find_case(stored, number, workspace=visit.store) if number else None
    return visit.page(
        "sets/case.html",
        400 if error else 200,
        stored=stored,
        number=number,
        turns=case.exchange.turns if case and (case.turns or case.history) else (),
        cells=editing.cells_of() | cells,
        rubrics=[one.name for one in list_rubrics(workspace=visit.store).rubrics],
        operators=[one.value for one in Operator],
        error=error,
    )
