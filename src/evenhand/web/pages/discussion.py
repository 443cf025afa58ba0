"""Discussing one item of a revealed round: the agreed grade, and rewording the rubric."""

from collections.abc import Mapping

from fastapi import APIRouter, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.written_grade import given_grade
from evenhand.web.disclosure import disclose
from evenhand.web.forms import texts_of
from evenhand.web.visit import MakerVisit, Submitted, Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.raters.discussion import discussion_of
from evenhand.workflows.raters.reference import (
    AgreedSince,
    clarify_grade,
    record_agreed,
    standing_mark,
)
from evenhand.workflows.rubrics.resolve import content, find_named

router = APIRouter(prefix="/raters/rounds/{number}/items/{position}")


@router.get("")
def discuss(visit: MakerVisit, number: int, position: int) -> Response:
    return _page(visit, number, position, {})


@router.post("")
def agree(visit: MakerVisit, number: int, position: int, form: Submitted) -> Response:
    discussion, typed = discussion_of(visit.store, number, position), texts_of(form)
    item, following = discussion.item, discussion.following
    try:
        for grade in item.scale.grades:
            if _text(typed, f"definition-{grade}") != _text(typed, f"was-{grade}"):
                raise EvenhandError(
                    f"You reworded grade {item.scale.show(grade)}, and have not saved that. Save "
                    "it or undo it, then record the grade."
                )
        agreed = record_agreed(
            number,
            item.case,
            typed.get("grade", ""),
            note=typed.get("note", ""),
            criterion=item.criterion,
            replace="replace" in typed,
            last_seen=typed.get("last_seen"),
            workspace=visit.store,
        )
    except AgreedSince as fault:
        del typed["last_seen"]
        return _page(visit, number, position, typed, 409, error=str(fault))
    except EvenhandError as fault:
        return _page(visit, number, position, typed, 400, error=str(fault))
    onward = f"/items/{following.position}" if following else ""
    return visit.redirect(f"/raters/rounds/{number}{onward}", str(agreed))


@router.post("/clarify")
def clarify(visit: MakerVisit, number: int, position: int, form: Submitted) -> Response:
    """The page sends its whole form, with the grade in `reword`, and gets its typing back."""
    rubric, typed = discussion_of(visit.store, number, position).version.rubric, texts_of(form)
    if "reword" not in typed:
        typed["reword"] = typed.pop("grade", "")
        typed[f"definition-{typed['reword']}"] = typed.get("definition", "")
    grade = given_grade(typed["reword"], rubric.scale)
    shown, current = rubric.scale.show(grade), rubric.definition(grade).strip()
    try:
        if content(find_named(visit.store, rubric.name)).scale != rubric.scale:
            raise EvenhandError(
                f"{rubric.name} is on another scale by now. Reword it in its editor."
            )
        if _text(typed, f"was-{grade}") not in ("", current):
            del typed[f"was-{grade}"]
            raise EvenhandError(
                f"Someone has reworded grade {shown} since this page was opened: “{current}” "
                "Save yours again to replace that."
            )
        text = _text(typed, f"definition-{grade}")
        saved = clarify_grade(grade, text, rubric=rubric.name, workspace=visit.store)
    except EvenhandError as fault:
        return _page(visit, number, position, typed, 400, error=str(fault))
    typed.pop(f"was-{grade}", None)
    news = f"Grade {shown} is reworded in {saved.label}." if saved.added else "Nothing had changed."
    return _page(visit, number, position, typed, news=news)


def _text(typed: Mapping[str, str], field: str) -> str:
    return typed.get(field, "").replace("\r\n", "\n").strip()


def _page(
    visit: Visit,
    number: int,
    position: int,
    typed: Mapping[str, str],
    status: int = 200,
    error: str | None = None,
    news: str | None = None,
) -> Response:
    discussion = discussion_of(visit.store, number, position)
    disclose(visit, blindness.of_round(visit.store, number))
    return visit.page(
        "raters/discussion.html",
        status,
        discussion=discussion,
        typed_in=typed,
        last_seen=typed.get("last_seen")
        or standing_mark(discussion.item.agreed, discussion.item.note),
        error=error,
        news=news,
    )
