"""Writing a rubric: a new one, a copy, or the next version."""

from fastapi import APIRouter, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.rubric import Priority, Rubric, RubricVersion, Theme
from evenhand.formats.catalogue import builtin_rubrics, themes
from evenhand.web.rubric_form import Draft, Form
from evenhand.web.rubric_pages import editor, rubric_address
from evenhand.web.visit import MakerVisit, Submitted, Visit
from evenhand.workflows.rubrics.resolve import content, find_named
from evenhand.workflows.rubrics.saving import Saved, checked_name, copy_of, save_rubric

router = APIRouter()
_BLANK = Rubric(name="", description="")


@router.get("/rubrics/new")
def choose_a_start(visit: MakerVisit) -> Response:
    return visit.page(
        "rubrics/new.html",
        builtin=builtin_rubrics().values(),
        themes=themes(),
    )


@router.get("/rubrics/draft")
def draft_rubric(visit: MakerVisit, source: str = "") -> Response:
    """A copy of `source`, or a rubric with the themes to which the query gives a priority."""
    found = find_named(visit.store, source) if source else _BLANK
    draft, asked = Draft(content(found)), visit.request.query_params
    if not source:
        chosen = [
            Theme(name=theme.key, priority=priority)
            for priority in Priority
            for theme in themes()
            if asked.get(theme.key) == priority
        ]
        draft.themes = dict(enumerate(chosen))
    return editor(visit, "rubrics/create.html", draft, {"share": "on"}, source=_label(found))


@router.post("/rubrics/draft")
def create_rubric(visit: MakerVisit, form: Submitted) -> Response:
    source, error = str(form.get("source", "")), None
    draft = Draft.read(form, content(find_named(visit.store, source)) if source else _BLANK)
    if not draft.rearranged(form):
        try:
            return _saved(visit, _create(visit, draft, form, source, share="share" in form))
        except EvenhandError as fault:
            error = str(fault)
    return editor(visit, "rubrics/create.html", draft, form, error, source=source)


@router.get("/rubric/edit")
def edit_rubric(visit: MakerVisit, name: str) -> Response:
    found = find_named(visit.store, name)
    if not isinstance(found, RubricVersion):
        return draft_rubric(visit, name)
    return editor(visit, "rubrics/edit.html", Draft(found.rubric), {}, version=found)


@router.post("/rubric/edit")
def save_version(visit: MakerVisit, form: Submitted) -> Response:
    version, error = find_named(visit.store, str(form.get("source", ""))), None
    if not isinstance(version, RubricVersion):
        raise EvenhandError("A built-in rubric cannot be changed. Make a copy of it.")
    draft = Draft.read(form, version.rubric)
    if not draft.rearranged(form):
        try:
            if form.get("step") == "save as":
                return _saved(visit, _create(visit, draft, form, version.label, share=True))
            if name := str(form.get("name", "")).strip():
                raise EvenhandError(
                    f"You typed the new name {name!r}, but Save would change "
                    f"{version.rubric.name}. Press “Save as a new rubric”, or clear the name."
                )
            note = str(form.get("note", "")).strip() or f"Edited by {visit.name}"
            saved = save_rubric(
                draft.finished(), note=note, based_on=version.number, workspace=visit.store
            )
            return _saved(visit, saved)
        except EvenhandError as fault:
            error = str(fault)
    return editor(visit, "rubrics/edit.html", draft, form, error, version=version)


def _create(visit: Visit, draft: Draft, form: Form, source: str, *, share: bool) -> Saved:
    rubric, name = draft.finished(), checked_name(str(form.get("name", "")))
    if source and share:
        rubric = copy_of(rubric, name)
    else:
        # A correction was fitted to the grades of the criterion that is being left.
        rubric = rubric.replace(name=name, criterion=None, correction=None, unproven=False)
    note = f"Copy of {source}" if source else f"Written by {visit.name}"
    return save_rubric(rubric, note=note, based_on=0, workspace=visit.store)


def _saved(visit: Visit, saved: Saved) -> Response:
    news = f"Saved as version {saved.version}." if saved.added else "Nothing had changed."
    return visit.redirect(rubric_address(saved.name), news)


def _label(found: Rubric | RubricVersion) -> str:
    return found.label if isinstance(found, RubricVersion) else found.name
