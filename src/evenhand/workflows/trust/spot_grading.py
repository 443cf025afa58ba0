"""Blind grading of a run's samples, one item at a time or in a workbook."""

from dataclasses import dataclass, replace

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.grading import GradingItem, rater_name
from evenhand.domain.rating import Occasion
from evenhand.domain.spot_check import given_in
from evenhand.formats.grading_sheet import write_grading_sheet
from evenhand.formats.returned_sheet import read_returned_sheet
from evenhand.formats.text import PathName
from evenhand.store import ratings, runs
from evenhand.workflows.accounts.rater_names import known_spelling
from evenhand.workflows.grading.queue import items_at, rating_of, save_grade
from evenhand.workflows.grading.workbook import ReadSheet, WrittenSheet, refuse_to_overwrite
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.results.by_rubric import graded_parts
from evenhand.workflows.trust.spot_checks import Sampled

_SCOPE = "spot-check"


@dataclass(frozen=True, slots=True, kw_only=True)
class SampleQueue:
    """A rater's view of a run's samples. It holds nothing from the judge or from other raters."""

    run: int
    rater: str
    items: tuple[GradingItem, ...]
    """In the order in which to grade them."""
    left: tuple[GradingItem, ...]
    """Those that the rater has yet to grade as a spot check."""
    sample_ids: dict[int, int]
    """By an item's position."""


def sample_queue(
    run: int | None = None,
    *,
    rater: str,
    rubric: str | None = None,
    workspace: WorkspaceLike = None,
) -> SampleQueue:
    """Of the samples that `spot_check` has drawn."""
    rater = rater_name(rater)
    sample_ids: dict[int, int] = {}
    done: set[int] = set()
    with opened(workspace, create=False) as store:
        with store.reading() as db:
            found = runs.get(db, run)
            # Rubrics on one criterion share their human grades, and so their sample.
            for part in {p.criterion: p for p in graded_parts(db, found, rubric)}.values():
                sampled = Sampled.load(db, part)
                drawn, ids = sampled.sample_ids, {sample.id for sample in sampled.samples}
                sample_ids |= {sampled.frame[key].position: one for key, one in drawn.items()}
                done |= {
                    sampled.frame[key].position
                    for key, history in ratings.histories(db, part.criterion, drawn).items()
                    if any(rating.rater == rater for rating in given_in(ids, history))
                }
        items = items_at(found.id, sample_ids, rater=rater, workspace=store)
    left = tuple(item for item in items if item.position not in done)
    return SampleQueue(run=found.id, rater=rater, items=items, left=left, sample_ids=sample_ids)


def save_spot_check(
    queue: SampleQueue,
    item: GradingItem,
    grade: int,
    reason: str | None = None,
    *,
    workspace: WorkspaceLike = None,
) -> GradingItem:
    """Save a grade of one of the queue's items, as part of its sample."""
    return save_grade(
        queue.run,
        item.position,
        grade,
        rater=queue.rater,
        reason=reason,
        last_seen=item.own.id if item.own else None,
        occasion=Occasion.SPOT_CHECK,
        occasion_id=queue.sample_ids[item.position],
        workspace=workspace,
    )


def write_sample_sheet(queue: SampleQueue, file: PathName) -> WrittenSheet:
    """Write a workbook with what the rater has yet to grade."""
    refuse_to_overwrite(file)
    if not queue.left:
        raise EvenhandError(
            f"{queue.rater} has graded the whole sample of run {queue.run}.",
            Fix("Enlarge it", size=True),
        )
    blank = [replace(item, own=None) for item in queue.left]
    write_grading_sheet(file, blank, queue.rater, f"{_SCOPE}-{queue.run}")
    return WrittenSheet(file=str(file), rater=queue.rater, items=len(blank))


def read_sample_sheet(file: PathName, *, workspace: WorkspaceLike = None) -> tuple[int, ReadSheet]:
    """Save a workbook's grades, all or none. It knows its rater, and its run, which is returned."""
    sheet = read_returned_sheet(file)
    run = sheet.number_of(_SCOPE, Fix("Write the right one", "spot-check", to="FILE"))
    with opened(workspace, create=False) as store:
        rater = known_spelling(sheet.rater, workspace=store)
        queue = sample_queue(run, rater=rater, workspace=store)
        graded = sheet.matched(queue.items)
        with store.writing() as db:
            given = [
                replace(
                    rating_of(db, item, rater, row.grade, row.reason, Occasion.SPOT_CHECK),
                    occasion_id=queue.sample_ids[item.position],
                )
                for item, row in graded
            ]
            saved = ratings.add_unless_known(db, given)
    unchanged = len(graded) - saved
    return run, ReadSheet(
        file=str(file), rater=rater, saved=saved, unchanged=unchanged, ungraded=sheet.ungraded
    )
