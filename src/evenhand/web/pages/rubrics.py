"""Reading, comparing, archiving, uploading and downloading rubrics."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, NoticeKeeper
from evenhand.domain.rubric_diff import differences
from evenhand.domain.wording import listed
from evenhand.formats.rubric_file import rubric_yaml
from evenhand.web.disclosure import disclose, may_show
from evenhand.web.rubric_form import advice_on
from evenhand.web.rubric_pages import marked, rubric_address
from evenhand.web.uploads import uploaded
from evenhand.web.visit import MakerVisit, Submitted, Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.judging.prompt_export import prompt_of
from evenhand.workflows.refinement.viewing import history_of
from evenhand.workflows.rubrics.adding import add_rubrics
from evenhand.workflows.rubrics.browsing import list_rubrics, show_named
from evenhand.workflows.rubrics.files import file_name
from evenhand.workflows.rubrics.saving import archive_rubric, restore_rubric

router = APIRouter()
Name = Annotated[str, Form()]


@router.get("/rubrics")
def all_rubrics(visit: MakerVisit) -> Response:
    return _listing(visit)


@router.post("/rubrics")
def upload_rubric(visit: MakerVisit, form: Submitted) -> Response:
    heard = NoticeKeeper(SILENT)
    try:
        with uploaded(form.get("file"), heard) as file:
            added = add_rubrics(file, workspace=visit.store, listener=heard).rubrics
    except EvenhandError as fault:
        return _listing(visit, str(fault))
    news = [f"Stored as {listed(one.label for one in added)}.", *heard.notices]
    address = rubric_address(added[0].name) if len(added) == 1 else "/rubrics"
    return visit.redirect(address, " ".join(news))


@router.get("/rubric")
def one_rubric(visit: MakerVisit, name: str) -> Response:
    """`name` may be a version's label, such as tone@2."""
    shown = show_named(visit.store, name)
    whole = may_show(visit, blindness.of_examples(visit.store, shown.rubric))
    return visit.page(
        "rubrics/rubric.html",
        shown=shown,
        rubric=shown.rubric
        if whole
        else blindness.without_stored_examples(visit.store, shown.rubric),
        kept_back=not whole,
        latest=show_named(visit.store, shown.name).version,
        advice=advice_on(shown.rubric),
    )


@router.get("/rubric/history")
def history(visit: MakerVisit, name: str) -> Response:
    past = history_of(visit.store, name)
    return visit.page("rubrics/history.html", shown=show_named(visit.store, name), history=past)


@router.get("/rubric/diff")
def diff(visit: MakerVisit, name: str, before: int, after: int) -> Response:
    shown = show_named(visit.store, name)
    old, new = (show_named(visit.store, f"{shown.name}@{number}") for number in (before, after))
    disclose(visit, blindness.of_examples(visit.store, old.rubric, new.rubric))
    changes = marked(differences(old.rubric, new.rubric), new.rubric)
    return visit.page(
        "rubrics/diff.html",
        shown=shown,
        before=before,
        after=after,
        changes=changes,
        rubric=new.rubric,
    )


@router.get("/rubric/download")
def download(visit: MakerVisit, name: str) -> Response:
    rubric = show_named(visit.store, name).rubric
    disclose(visit, blindness.of_examples(visit.store, rubric))
    return visit.download(file_name(rubric.name), rubric_yaml(rubric).encode())


@router.get("/rubric/prompt")
def download_prompt(visit: MakerVisit, name: str) -> Response:
    rubric = show_named(visit.store, name).rubric
    disclose(visit, blindness.of_examples(visit.store, rubric))
    with visit.store.reading() as db:
        prompt = prompt_of(db, rubric)
    return visit.download(file_name(rubric.name).removesuffix("yaml") + "md", prompt.encode())


@router.post("/rubric/archive")
def archive(visit: MakerVisit, name: Name) -> Response:
    archived = archive_rubric(name, workspace=visit.store)
    return visit.redirect(rubric_address(archived.name), "Archived. Its runs and grades are kept.")


@router.post("/rubric/restore")
def restore(visit: MakerVisit, name: Name) -> Response:
    saved = restore_rubric(name, workspace=visit.store)
    return visit.redirect(rubric_address(saved.name), f"Restored, as version {saved.version}.")


def _listing(visit: Visit, error: str | None = None) -> Response:
    rubrics = list_rubrics(archived=True, workspace=visit.store).rubrics
    return visit.page("rubrics/list.html", 400 if error else 200, rubrics=rubrics, error=error)
