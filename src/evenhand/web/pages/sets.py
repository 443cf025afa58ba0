"""Uploading and looking at sets."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.stored_set import StoredSet
from evenhand.domain.wording import counted
from evenhand.formats.column_map import ColumnMap
from evenhand.web.column_form import CASES, ColumnForm, sent_columns, shown_columns
from evenhand.web.forms import texts_of
from evenhand.web.paging import PAGE_SIZE, PageNumber, offset_of
from evenhand.web.visit import MakerVisit, Submitted, Visit
from evenhand.workflows.sets import keeping

router = APIRouter(prefix="/sets")


def set_of(visit: Visit, set_id: int) -> StoredSet:
    if stored := keeping.find_set(set_id, workspace=visit.store):
        return stored
    raise HTTPException(404)


@router.get("")
def list_sets(visit: MakerVisit, page: PageNumber = 1, name: str = "") -> Response:
    return _listing(visit, page, name)


@router.post("")
def add_set(visit: MakerVisit, form: Submitted) -> Response:
    name = texts_of(form).get("name", "")
    try:
        if "empty" in form:
            stored = keeping.add_empty_set(name, workspace=visit.store)
            return visit.redirect(f"/sets/{stored.id}/cases/new")
        columns = sent_columns(visit, form, CASES)
    except EvenhandError as fault:
        return _listing(visit, 1, name, str(fault))
    if columns.chosen is None and columns.preview.misses_text:
        return visit.page("check_columns.html", form=columns, name=name, error=None, notes=[])
    try:
        with columns.held.file() as file:
            stored = _stored(visit, file, name, columns, texts_of(form))
    except EvenhandError as fault:
        return visit.page(
            "check_columns.html", 400, form=columns, name=name, error=str(fault), notes=[]
        )
    columns.held.chosen = columns.chosen
    return visit.redirect(
        f"/sets/{stored.id}?reading=true&upload={columns.held.token}",
        f"Read {counted(stored.size, 'case')}. Check below that they look right.",
    )


def _stored(
    visit: Visit, file: Path, name: str, columns: ColumnForm, typed: dict[str, str]
) -> StoredSet:
    """Reading a file again replaces the set that it made, unless that has been edited since."""
    held, store = columns.held, visit.store
    column_map = ColumnMap.of(columns.column_map, visit.site.settings.map)
    stored = keeping.add_set(
        file, name, column_map, answered_only="answered" in typed, workspace=store
    )
    number, content = held.made or (0, "")
    earlier = keeping.find_set(number, workspace=store)
    if earlier and keeping.content_of(earlier, workspace=store) == content:
        keeping.remove_set(earlier, workspace=store)
    held.made = stored.id, keeping.content_of(stored, workspace=store)
    return stored


@router.get("/{set_id}")
def show_set(
    visit: MakerVisit, set_id: int, page: PageNumber = 1, reading: bool = False, upload: str = ""
) -> Response:
    stored = set_of(visit, set_id)
    cases = keeping.list_cases(stored, PAGE_SIZE, offset_of(page), workspace=visit.store)
    held = visit.site.uploads.find(upload, visit.name)
    is_its_file = held and held.made and held.made[0] == stored.id
    return visit.page(
        "sets/set.html",
        form=shown_columns(visit, held, CASES, held.chosen) if held and is_its_file else None,
        stored=stored,
        cases=cases,
        page=page,
        more=page * PAGE_SIZE < stored.size,
        unanswered=any(one.startswith(keeping.UNANSWERED) for one in stored.reading.notices),
        left_out=any(one.startswith(keeping.LEFT_OUT) for one in stored.reading.notices),
        just_read=reading and page == 1,
    )


@router.post("/{set_id}/delete")
def delete_set(visit: MakerVisit, set_id: int) -> Response:
    stored = set_of(visit, set_id)
    keeping.remove_set(stored, workspace=visit.store)
    return visit.redirect("/sets", f"Deleted {stored.name}. Its runs and grades are kept.")


def _listing(visit: Visit, page: int, name: str = "", error: str | None = None) -> Response:
    sets = keeping.list_sets(PAGE_SIZE + 1, offset_of(page), workspace=visit.store)
    return visit.page(
        "sets/list.html",
        400 if error else 200,
        sets=sets[:PAGE_SIZE],
        page=page,
        more=len(sets) > PAGE_SIZE,
        name=name,
        error=error,
    )
