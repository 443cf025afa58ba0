"""The form in which a person says which column of an uploaded file is which."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from starlette.datastructures import FormData

from evenhand.domain.errors import EvenhandError
from evenhand.formats.case_fields import CASE_HEADINGS
from evenhand.web.forms import picked, texts_of
from evenhand.web.uploads import Held
from evenhand.web.visit import Visit
from evenhand.workflows.project.settings import Settings
from evenhand.workflows.sets.columns import Preview, preview_cases, preview_ratings

_USUAL_CASE_FIELDS = {
    "": "Not used",
    "id": "Id",
    "utterance": "Utterance (question)",
    "response": "Response (answer)",
    "conversation": "Whole conversation",
    "expected_response": "Expected response",
    "context": "Context (sources)",
    "human_grade": "Human grade",
    "human_reason": "Reason for that grade",
    "ai_grade": "Another judge's grade",
    "ai_score": "That judge's score",
    "ai_rationale": "That judge's reason",
}


@dataclass(frozen=True, slots=True)
class Kind:
    preview: Callable[[Path, Settings], Preview]
    fields: Mapping[str, str]
    """What each is called in a drop-down."""


CASES = Kind(
    preview_cases,
    _USUAL_CASE_FIELDS
    | {
        f: f.replace("_", " ").capitalize()
        for f in CASE_HEADINGS.names
        if f not in _USUAL_CASE_FIELDS
    },
)
RATINGS = Kind(
    preview_ratings,
    {
        "": "Not used",
        "case": "Case id",
        "rater": "Rater's name",
        "criterion": "Criterion",
        "grade": "Grade",
        "grades": "Grades of this rater or criterion",
        "reason": "Reason",
    },
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ColumnForm:
    held: Held
    fields: Mapping[str, str]
    preview: Preview
    chosen: list[str] | None
    """None until the person has sent the form."""

    @property
    def column_map(self) -> dict[str, list[str]]:
        return {} if self.chosen is None else self.preview.column_map(self.chosen)

    def selected(self, *, guess: bool) -> list[str]:
        return self.chosen or [c.guess if guess else c.field for c in self.preview.columns]


def sent_columns(visit: Visit, form: FormData, kind: Kind) -> ColumnForm:
    """Of a file that has just come, or of one that is held, with the choices made for it."""
    typed, uploads = texts_of(form), visit.site.uploads
    if "upload" not in typed:
        return shown_columns(visit, uploads.hold(form.get("file"), visit.name), kind)
    if (held := uploads.find(typed["upload"], visit.name)) is None:
        raise EvenhandError("That upload is no longer kept. Choose the file again.")
    chosen = [
        picked(typed.get(f"column-{number}"), kind.fields, "what each column is")
        for number in range(len(shown_columns(visit, held, kind).preview.columns))
    ]
    return shown_columns(visit, held, kind, chosen)


def shown_columns(
    visit: Visit, held: Held, kind: Kind, chosen: list[str] | None = None
) -> ColumnForm:
    with held.file() as file:
        preview = kind.preview(file, visit.site.settings)
    return ColumnForm(held=held, fields=kind.fields, preview=preview, chosen=chosen)
