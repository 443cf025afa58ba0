"""Label Studio's exports of grades: a row for each annotation, or a task with its annotations."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from evenhand.formats.headings import Assigned, Row
from evenhand.formats.json_text import cell_text, nested_value
from evenhand.formats.table import Table

_MARKS = frozenset({"annotation_id", "annotator"})
_BOOKKEEPING = ("annotation_id", "created_at", "updated_at", "lead_time", "agreement")
_GRADE_KEYS = ("rating", "number", "choices")


def is_export(table: Table) -> bool:
    return _MARKS.issubset(table.headings)


def annotation_rows(record: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """A task of the full JSON export, as the rows that the CSV export has for it."""
    data, annotations = record.get("data"), record.get("annotations")
    if not (isinstance(data, Mapping) and isinstance(annotations, list)):
        yield record
        return
    for annotation in _objects(annotations):
        if annotation.get("was_cancelled") is True:
            continue
        rater = annotation.get("completed_by")
        if isinstance(rater, Mapping):
            rater = rater.get("email") or rater.get("id")
        answers: dict[str, list[object]] = {}
        for result in _objects(annotation.get("result")):
            answers.setdefault(cell_text(result.get("from_name")), []).append(result.get("value"))
        about = {"annotator": rater, "annotation_id": annotation.get("id")}
        yield {"id": record.get("id"), **data, **answers, **about}


def as_grades(table: Table) -> Table:
    """Each answer is taken out of its JSON, and the columns of Label Studio's own are left out."""
    said = table.assigned or Assigned()
    spoken_for = {*said.fields.values(), *said.graded}
    own = {c for c, h in enumerate(table.headings) if h in _BOOKKEEPING and c not in spoken_for}
    table = table.with_rows(table.headings, _unwrapped(table.rows))
    return replace(table, assigned=replace(said, unused=said.unused | own))


def _unwrapped(rows: Iterable[Row]) -> Iterator[Row]:
    for number, cells in rows:
        yield number, list(map(answer_in, cells))


def answer_in(text: str) -> str:
    """4 for `[{"rating": 4}]`. Several answers in one cell stay as they are, and are no grade."""
    value = nested_value(text)
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if not isinstance(value, dict):
        return text
    answer = next((value[key] for key in (*_GRADE_KEYS, "text") if key in value), text)
    if isinstance(answer, list):
        answer = answer[0] if len(answer) == 1 else text
    return answer if isinstance(answer, str) else text


def _objects(value: object) -> list[Mapping[str, Any]]:
    return [one for one in value if isinstance(one, Mapping)] if isinstance(value, list) else []
