"""Changing one case of a stored set, by the rules that a file's cells follow."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from sqlalchemy import Connection

from evenhand.domain.case import Case, CaseType
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.stored_set import SetCase, StoredSet
from evenhand.formats import limits
from evenhand.formats.case_fields import CELL_READERS, lacking
from evenhand.store import sets
from evenhand.workflows.project.opening import WorkspaceLike, opened

_GRADED = ("utterance", "response", "expected_response", "context")
EDITABLE = (
    *("id", *_GRADED, "group", "tags", "type", "rubric", "passing_grade"),
    *("validation_instructions", "operator", "expected_topic", "expected_tools"),
)
_BLANK = Case(id="")


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedCase:
    case: Case
    index: int
    """How many cases stand before it."""
    lost_grades: bool
    """Grades that came with the file were of the text as it was."""


def find_case(stored: StoredSet, number: int, *, workspace: WorkspaceLike = None) -> Case | None:
    with opened(workspace, create=False) as store, store.reading() as db:
        found = sets.case_at(db, stored.id, number)
    return found.case if found else None


def cells_of(case: Case = _BLANK) -> dict[str, str]:
    """The fields that can be edited, as text."""
    values = {name: getattr(case, name) for name in EDITABLE}
    return {
        name: ", ".join(value) if isinstance(value, tuple) else _lines(str(value or ""))
        for name, value in values.items()
    }


def revision(case: Case) -> str:
    return fingerprint(cells_of(case))


def add_case(
    stored: StoredSet, cells: Mapping[str, str], *, workspace: WorkspaceLike = None
) -> SavedCase:
    with opened(workspace, create=False) as store, store.writing() as db:
        number = sets.new_number(db, stored.id)
        return _save(db, stored, SetCase(number=number, case=_BLANK), cells)


def change_case(
    stored: StoredSet,
    number: int,
    cells: Mapping[str, str],
    *,
    based_on: str,
    workspace: WorkspaceLike = None,
) -> SavedCase:
    """`based_on` is the `revision` of the case as the editor saw it."""
    with opened(workspace, create=False) as store, store.writing() as db:
        before = sets.case_at(db, stored.id, number)
        if before is None or revision(before.case) != based_on:
            raise EvenhandError(
                "This case was changed or removed after you opened it, so nothing was saved. "
                "Open it again from the set, and copy your change over."
            )
        return _save(db, stored, before, cells)


def remove_case(stored: StoredSet, number: int, *, workspace: WorkspaceLike = None) -> None:
    with opened(workspace, create=False) as store, store.writing() as db:
        if sets.case_at(db, stored.id, number):
            sets.remove_case(db, stored.id, number)


def _save(
    db: Connection, stored: StoredSet, before: SetCase, cells: Mapping[str, str]
) -> SavedCase:
    was = cells_of(before.case)
    typed = {name: _lines(cells[name]) for name in EDITABLE if name in cells}
    changes = {name: _read(name, text) for name, text in typed.items() if text != was[name]}
    case = replace(before.case, **changes)
    _check(case)
    case = replace(case, id=_free_id(db, stored, case.id, before.number))
    ratings = tuple(replace(rating, case=case.id) for rating in before.ratings)
    regraded = not changes.keys().isdisjoint(_GRADED)
    if regraded:
        case, ratings = replace(case, recorded_grades=()), ()
    sets.put_case(db, stored.id, SetCase(number=before.number, case=case, ratings=ratings))
    return SavedCase(
        case=case,
        index=sets.cases_before(db, stored.id, before.number),
        lost_grades=regraded and bool(before.ratings or before.case.recorded_grades),
    )


def _lines(text: str) -> str:
    """A browser sends every line end as CRLF, whatever it was given."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read(name: str, text: str) -> Any:
    try:
        if len(text) > limits.CELL_CHARACTERS:
            raise ValueError(limits.LONG_CELL)
        return CELL_READERS[name](text) if text.strip() else getattr(_BLANK, name)
    except ValueError as fault:
        raise EvenhandError(f"{name.replace('_', ' ').capitalize()}: {fault}.") from None


def _check(case: Case) -> None:
    if bool(case.steps) != (case.type is CaseType.MULTI_TURN):
        raise EvenhandError("A multi-turn case and its steps are changed in the file.")
    if not (case.utterance or case.response or case.steps or case.recorded_grades):
        raise EvenhandError("A case needs an utterance or a response. Fill one in.")
    if fault := next(lacking(case), None):
        raise EvenhandError(f"{fault.partition(';')[0].replace('_', ' ').capitalize()}.")


def _free_id(db: Connection, stored: StoredSet, typed: str, number: int) -> str:
    def is_free(case_id: str) -> bool:
        return sets.number_of(db, stored.id, case_id) in (None, number)

    if not typed:
        return next(filter(is_free, map(str, count(number))))
    if not is_free(typed):
        raise EvenhandError(f"Another case has the id {typed[:60]!r}. Give each its own.")
    return typed
