"""The sheet in grading.html: what it posts for any queue, and what its script expects back."""

from collections.abc import Mapping

from fastapi import HTTPException, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import FormData

from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import NOT_BLIND, Entered, GradingItem, StaleGrade
from evenhand.store.marks import Label
from evenhand.web.disclosure import was_asked_for
from evenhand.web.forms import texts_of, whole_number
from evenhand.web.visit import Visit
from evenhand.workflows.grading.queue import Queue, Sheet
from evenhand.workflows.grading.run_queue import RunQueue

_MARKS: dict[str, Label] = {"good": "good", "bad": "bad"}


def sheet_of(visit: Visit, queue: Queue, position: int) -> Sheet | None:
    """With the rubrics' examples that had been kept back, if the rater has just asked for them."""
    sheet = queue.sheet(position)
    if sheet and was_asked_for(visit):
        queue.show_examples(sheet.kept_back)
        return queue.sheet(position)
    return sheet


def save_sheet(visit: Visit, queue: Queue, position: int, form: FormData) -> Response:
    """The fields of the item at `position` have plain names; the others' end in their position.

    `go` says where to go next. The script leaves it out, and is answered in JSON.
    """
    if (sheet := queue.sheet(position)) is None:
        raise HTTPException(404, f"That response is not part of {queue.kind} {queue.number}.")
    typed = texts_of(form)
    endings = {i.position: f"-{i.position}" * (i.position != position) for i in sheet.items}
    entered = [one for i in sheet.items if (one := _entered(i, typed, endings[i.position]))]
    go = typed.get("go")
    if not entered and go is None:
        raise _no_grade(sheet.items[0])
    try:
        saved = queue.save(*entered)
    except StaleGrade as stale:
        message = (
            f"You gave this response a {stale.given} on {stale.item.rubric.criterion_name} in "
            "another tab or place after opening it here, so nothing was changed."
        )
        if go is not None:
            return visit.page("error.html", 409, title="Not saved", message=message)
        newer = {f"last_seen{endings[stale.item.position]}": stale.current.id}
        return JSONResponse({"error": message, "last_seen": stale.current.id, "fields": newer}, 409)
    fields: dict[str, object] = {}
    for item in saved:
        ending = endings[item.position]
        fields[f"last_seen{ending}"] = item.own and item.own.id
        # A mark that the rater did not touch may be a colleague's, and is left alone.
        mark = typed.get(f"mark{ending}", "")
        if isinstance(queue, RunQueue) and mark != typed.get(f"mark_was{ending}", ""):
            queue.mark(item.position, _MARKS.get(mark))
            fields[f"mark_was{ending}"] = mark
    if go is not None:
        return visit.redirect(go)
    blind = all(item.own.blind for item in saved if item.own)
    state = "Saved" if blind else NOT_BLIND
    return JSONResponse(
        {"last_seen": fields.get("last_seen"), "blind": blind, "state": state, "fields": fields}
    )


def _entered(item: GradingItem, typed: Mapping[str, str], ending: str) -> Entered | None:
    grade, reason, last_seen, mark, mark_was = (
        typed.get(name + ending, "").strip()
        for name in ("grade", "reason", "last_seen", "mark", "mark_was")
    )
    if not grade:
        if reason or mark != mark_was:
            raise _no_grade(item)
        return None
    try:
        parsed = item.rubric.scale.parse(grade)
    except ValueError as fault:
        raise EvenhandError(f"{fault}.") from None
    seen = whole_number(last_seen, 0, 2**31, "The last grade's id") if last_seen else None
    return Entered(position=item.position, grade=parsed, reason=reason, last_seen=seen)


def _no_grade(item: GradingItem) -> EvenhandError:
    name = item.rubric.criterion_name
    return EvenhandError(f"Pick a grade on {name}, and the rest is saved with it.")
