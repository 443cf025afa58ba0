"""Human grades: the caller's own, given blind, and other people's, which a maker imports."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import HTTPException
from pydantic import Field, StrictInt

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, NoticeKeeper
from evenhand.domain.grading import (
    Entered,
    GradingItem,
    OwnGrade,
    StaleGrade,
    checked_reason,
    rater_name,
)
from evenhand.domain.rating import FileRating
from evenhand.domain.response import Response
from evenhand.domain.scale import HIGHEST, LOWEST
from evenhand.domain.wording import counted, listed
from evenhand.web.api_routes import USUAL_PAGE, Limit, Sent, api_router, run_numbered
from evenhand.web.run_frame import given
from evenhand.web.visit import MakerVisit, RaterVisit, Visit
from evenhand.workflows.grading.assignment import Assignment, assign
from evenhand.workflows.grading.ratings_file import import_ratings
from evenhand.workflows.grading.run_queue import RunQueue
from evenhand.workflows.runs import duplicating

router = api_router()
Grade = Annotated[StrictInt, Field(ge=LOWEST, le=HIGHEST)]


class MyGrade(Sent):
    grade: Grade
    reason: str | None = None
    last_seen: int | None = Field(None, description="To change a grade, its `own.id`")


class ImportedRating(Sent):
    case: str | StrictInt
    rater: str
    grade: Grade
    criterion: str | None = Field(None, description="Needed where a case has several rubrics")
    reason: str | None = None


class Raters(Sent):
    raters: list[str] = Field(max_length=1000)


class Import(Sent):
    ratings: list[ImportedRating] = Field(min_length=1)


@dataclass(frozen=True, slots=True)
class Item:
    position: int
    rubric: str
    response: Response
    own: OwnGrade | None


@dataclass(frozen=True, slots=True)
class Queue:
    items: list[Item]
    next_after: int | None


@dataclass(frozen=True, slots=True)
class Imported:
    added: int
    notices: list[str]


@router.get("/runs/{run}/queue")
def read_queue(
    visit: RaterVisit, run: int, after: int = -1, limit: Limit = USUAL_PAGE, ungraded: bool = False
) -> Queue:
    """Responses to grade, with nothing from the judge or from other raters."""
    items, more = _queue(visit, run).page(after, limit, ungraded=ungraded)
    return Queue(list(map(_item, items)), items[-1].position if more else None)


@router.put("/runs/{run}/queue/{position}")
def give_grade(visit: RaterVisit, run: int, position: int, sent: MyGrade) -> Item:
    """Save a grade under the caller's name. Sending the same one again changes nothing."""
    try:
        (saved,) = _queue(visit, run).save(Entered(position=position, **dict(sent)))
    except StaleGrade as stale:
        raise HTTPException(
            409,
            f"You have given this response a {stale.current.grade}. To change that, send "
            f'"last_seen": {stale.current.id} with the new grade.',
        ) from None
    return _item(saved)


@router.put("/runs/{run}/raters")
def choose_raters(visit: MakerVisit, run: int, sent: Raters) -> Assignment:
    """Give the run to just these users to grade."""
    return assign(sent.raters, run_numbered(visit, run).id, workspace=visit.store)


@router.post("/runs/{run}/ratings")
def import_grades(visit: MakerVisit, run: int, sent: Import) -> Imported:
    """Grades given elsewhere, under their raters' names. The record says who imported them."""
    stored = duplicating.stored_run(visit.store, run_numbered(visit, run).id)
    ratings, keeper = _checked(sent.ratings), NoticeKeeper(SILENT)
    added = import_ratings(visit.store, stored, ratings, keeper)
    raters = listed(sorted({rating.rater for rating in ratings}))
    visit.note(f"imported {counted(added, 'human grade')} of {len(ratings):,} sent, by {raters}")
    return Imported(added, list(keeper.notices))


def _queue(visit: Visit, run: int) -> RunQueue:
    return RunQueue(visit.store, given(visit, run_numbered(visit, run)).id, visit.name)


def _checked(sent: list[ImportedRating]) -> list[FileRating]:
    seen: dict[object, FileRating] = {}
    for one in sent:
        case, rater = str(one.case).strip(), rater_name(one.rater)
        rating = FileRating(case, rater, one.grade, one.criterion, checked_reason(one.reason))
        if seen.setdefault((case, rater, one.criterion), rating) != rating:
            raise EvenhandError(f"{rater} has two different ratings of case {case!r}. Send one.")
    return list(seen.values())


def _item(item: GradingItem) -> Item:
    return Item(item.position, item.rubric_label, item.response, item.own)
