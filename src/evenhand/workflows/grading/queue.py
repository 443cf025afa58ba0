"""Blind grading of a run: a rater's queue, and saving what they say.

A run of None is the latest. The web app calls `queue`, `item_at`, `neighbours` and `save_grade` for
each page, so their cost must not grow with the run.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import (
    GradingItem,
    Progress,
    checked_grade,
    checked_reason,
    grading_item,
    rater_name,
    refuse_stale,
)
from evenhand.domain.rating import Occasion, Rating
from evenhand.store import grading, marks, ratings, responses, rubrics, runs, sightings
from evenhand.workflows.accounts.rater_names import spelled_as_in
from evenhand.workflows.project.opening import WorkspaceLike, opened

PAGE = 50
_LAST_POSITION = 2**31 - 1


@dataclass(frozen=True, slots=True, kw_only=True)
class QueuePage:
    run: int
    items: tuple[GradingItem, ...]
    more: bool
    """Whether items follow. Pass the last one's position as `after` to get them."""


def queue(
    run: int | None = None,
    *,
    rater: str,
    after: int = -1,
    limit: int | None = PAGE,
    ungraded: bool = False,
    workspace: WorkspaceLike = None,
) -> QueuePage:
    """The items after a position, in the file's order; with `ungraded`, only those left to do."""
    rater = rater_name(rater)
    with opened(workspace, create=False) as store, store.reading() as db:
        run_id = runs.get(db, run).id
        entries = grading.entries_after(
            db, run_id, _bounded(after), limit and limit + 1, rater if ungraded else None
        )
        page = entries[:limit]
        return QueuePage(run=run_id, items=_items(db, page, rater), more=len(entries) > len(page))


def whole_queue(
    run: int, *, rater: str, ungraded: bool = False, workspace: WorkspaceLike = None
) -> Iterator[GradingItem]:
    """Every item, read a page at a time."""
    page = queue(run, rater=rater, ungraded=ungraded, workspace=workspace)
    yield from page.items
    while page.more:
        after = page.items[-1].position
        page = queue(run, rater=rater, after=after, ungraded=ungraded, workspace=workspace)
        yield from page.items


def item_at(
    run: int | None, position: int, *, rater: str, workspace: WorkspaceLike = None
) -> GradingItem:
    with opened(workspace, create=False) as store, store.reading() as db:
        return _items(db, [_entry(db, runs.get(db, run).id, position)], rater_name(rater))[0]


def items_at(
    run: int | None, positions: Iterable[int], *, rater: str, workspace: WorkspaceLike = None
) -> tuple[GradingItem, ...]:
    """In the order asked for. Positions with nothing to grade are left out."""
    with opened(workspace, create=False) as store, store.reading() as db:
        entries = grading.entries_at(db, runs.get(db, run).id, map(_bounded, positions))
        return _items(db, entries, rater_name(rater))


def neighbours(
    run: int | None, position: int, *, workspace: WorkspaceLike = None
) -> tuple[int | None, int | None]:
    """The positions of the items before and after."""
    with opened(workspace, create=False) as store, store.reading() as db:
        run_id, position = runs.get(db, run).id, _bounded(position)
        following = grading.entries_after(db, run_id, position, 1, None)
        before = grading.position_before(db, run_id, position)
    return before, following[0].position if following else None


def progress(run: int | None = None, *, rater: str, workspace: WorkspaceLike = None) -> Progress:
    with opened(workspace, create=False) as store, store.reading() as db:
        return grading.progress(db, runs.get(db, run).id, rater_name(rater))


def save_grade(
    run: int | None,
    position: int,
    grade: int,
    *,
    rater: str,
    reason: str | None = None,
    last_seen: int | None = None,
    occasion: Occasion = Occasion.REVIEW,
    occasion_id: int | None = None,
    workspace: WorkspaceLike = None,
) -> GradingItem:
    """Save a grade, and return the item with it.

    `last_seen` is the id of the rater's own grade as they last saw it, or None if they saw none.
    Raises StaleGrade if they have saved another since.
    """
    rater = rater_name(rater)
    with opened(workspace, create=False) as store, store.writing() as db:
        entry = _entry(db, runs.get(db, run).id, position)
        return _save(db, entry, rater, grade, reason, last_seen, occasion, occasion_id)


def grade_item(
    item: GradingItem,
    grade: int,
    reason: str | None = None,
    *,
    rater: str,
    workspace: WorkspaceLike = None,
) -> GradingItem:
    """Save a rater's grade of an item from their queue, and return the item with it."""
    entry = grading.Entry(item.position, item.response_key, item.criterion, item.rubric_version_id)
    with opened(workspace, create=False) as store, store.writing() as db:
        name = spelled_as_in(grading.raters(db), rater)
        return _save(db, entry, name, grade, reason, item.own.id if item.own else None)


def mark_example(
    run: int | None, position: int, label: marks.Label | None, *, workspace: WorkspaceLike = None
) -> None:
    """Mark a response as a good or a bad example, or unmark it with None."""
    if label not in ("good", "bad", None):
        raise EvenhandError(f"An example is marked good or bad, not {label!r}.")
    with opened(workspace, create=False) as store, store.writing() as db:
        entry = _entry(db, runs.get(db, run).id, position)
        marks.set_mark(db, entry.response_key, entry.criterion, label)


def rating_of(
    db: Connection,
    item: GradingItem,
    rater: str,
    grade: int,
    reason: str | None,
    occasion: Occasion = Occasion.REVIEW,
    occasion_id: int | None = None,
) -> Rating:
    """What to store for a grade given now: it is blind unless the rater has seen another's."""
    return Rating(
        response_key=item.response_key,
        criterion=item.criterion,
        rater=rater,
        grade=checked_grade(grade),
        reason=checked_reason(reason),
        blind=not sightings.has_seen(db, rater, item.criterion, item.response_key),
        occasion=occasion,
        occasion_id=occasion_id,
        rubric_version_id=item.rubric_version_id,
    )


def _save(
    db: Connection,
    entry: grading.Entry,
    rater: str,
    grade: int,
    reason: str | None,
    last_seen: int | None,
    occasion: Occasion = Occasion.REVIEW,
    occasion_id: int | None = None,
) -> GradingItem:
    (item,) = _items(db, [entry], rater)
    rating = rating_of(db, item, rater, grade, reason, occasion, occasion_id)
    if not item.own or (item.own.grade, item.own.reason) != (rating.grade, rating.reason):
        refuse_stale(item.own, last_seen)
        ratings.add(db, [rating])
    elif occasion is not Occasion.REVIEW:
        ratings.add_unless_known(db, [rating])
    return _items(db, [entry], rater)[0]


def _bounded(position: int) -> int:
    return max(-1, min(position, _LAST_POSITION))


def _entry(db: Connection, run_id: int, position: int) -> grading.Entry:
    if entries := grading.entries_at(db, run_id, [_bounded(position)]):
        return entries[0]
    raise EvenhandError(f"Run {run_id} has no response to grade at position {position}.")


def _items(db: Connection, entries: list[grading.Entry], rater: str) -> tuple[GradingItem, ...]:
    keys = {entry.response_key for entry in entries}
    texts = responses.load(db, keys)
    versions = rubrics.by_id(db, (entry.rubric_version_id for entry in entries))
    own, marked = grading.own_grades(db, rater, keys), grading.marks_of(db, keys)
    items = []
    for position, key, criterion, version_id in entries:
        item = grading_item(
            position, key, texts[key], versions[version_id], own.get((key, criterion))
        )
        items.append(replace(item, mark=marked.get((key, criterion))) if item.own else item)
    return tuple(items)
