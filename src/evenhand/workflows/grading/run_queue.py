"""A run's responses as a queue. A run of None is the latest."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import GradingItem, Progress
from evenhand.store import grading, marks, runs
from evenhand.store.grading import Entry
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.rater_names import known_spelling
from evenhand.workflows.grading.queue import Queue, Sheet, by_response
from evenhand.workflows.project.opening import WorkspaceLike, opened

_LAST_POSITION = 2**31 - 1


class RunQueue(Queue):
    """In the file's order. A sheet, a page and a save read only their own part of the run."""

    kind = "run"

    def __init__(self, store: Workspace, run: int | None, rater: str) -> None:
        with store.reading() as db:
            super().__init__(store, runs.get(db, run).id, rater)

    def readings(self, db: Connection) -> list[list[Entry]]:
        return by_response(grading.entries_after(db, self.number, -1, None, None))

    def page(
        self, after: int, limit: int, *, ungraded: bool = False
    ) -> tuple[tuple[GradingItem, ...], bool]:
        """The items after a position, and whether more follow."""
        rater = self.rater if ungraded else None
        with self.store.reading() as db:
            entries = grading.entries_after(db, self.number, _bounded(after), limit + 1, rater)
            return self.load(db, entries[:limit]), len(entries) > limit

    def progress(self) -> Progress:
        with self.store.reading() as db:
            return grading.progress(db, self.number, self.rater)

    def sheet(self, position: int) -> Sheet | None:
        with self.store.reading() as db:
            for asked in grading.entries_at(db, self.number, [_bounded(position)]):
                reading = grading.entries_with(db, self.number, asked.response_key)
                before, after = grading.neighbours(db, self.number, reading[0].position)
                reading = [asked if e.criterion == asked.criterion else e for e in reading]
                return self._sheet(db, reading, before, after)
        return None

    def load(self, db: Connection, entries: Sequence[Entry]) -> tuple[GradingItem, ...]:
        marked = grading.marks_of(db, (entry.response_key for entry in entries))
        return tuple(
            replace(item, mark=marked.get((item.response_key, item.criterion)))
            if item.own
            else item
            for item in super().load(db, entries)
        )

    def mark(self, position: int, label: marks.Label | None) -> None:
        """Mark a response as a good or a bad example, or unmark it with None."""
        with self.store.writing() as db:
            (entry,) = self._at(db, [position])
            marks.set_mark(db, entry.response_key, entry.criterion, label)

    def _graded_afresh(self, db: Connection) -> set[str]:
        return set()

    def _at(self, db: Connection, positions: Sequence[int]) -> list[Entry]:
        entries = grading.entries_at(db, self.number, map(_bounded, positions))
        if missing := set(positions) - {entry.position for entry in entries}:
            raise EvenhandError(
                f"Run {self.number} has no response to grade at position {min(missing)}."
            )
        return entries


class PickedQueue(RunQueue):
    """Some of a run's responses, in the order given."""

    def __init__(self, store: Workspace, run: int, rater: str, positions: Sequence[int]) -> None:
        super().__init__(store, run, rater)
        self._positions = list(dict.fromkeys(map(_bounded, positions)))

    def readings(self, db: Connection) -> list[list[Entry]]:
        return by_response(grading.entries_at(db, self.number, self._positions))

    progress = Queue.progress
    sheet = Queue.sheet


def ungraded_items(
    run: int | None = None, *, rater: str, again: bool = False, workspace: WorkspaceLike = None
) -> tuple[GradingItem, ...]:
    """What the rater has yet to grade in a run, or with `again` all of it, in the file's order."""
    with opened(workspace, create=False) as store:
        name = known_spelling(rater, workspace=store)
        return tuple(RunQueue(store, run, name).items(ungraded=not again))


def grade_item(
    item: GradingItem,
    grade: int,
    reason: str | None = None,
    *,
    rater: str,
    workspace: WorkspaceLike = None,
) -> GradingItem:
    """Save a rater's grade of an item from their queue, and return the item with it."""
    with opened(workspace, create=False) as store:
        name = known_spelling(rater, workspace=store)
        return _OneItem(store, name, item).grade(item, grade, reason)


class _OneItem(RunQueue):
    """An item does not say which run it came from, and its grade belongs to every such run."""

    def __init__(self, store: Workspace, rater: str, item: GradingItem) -> None:
        super().__init__(store, None, rater)
        self._entry = Entry(
            item.position, item.response_key, item.criterion, item.rubric_version_id
        )

    def _at(self, db: Connection, positions: Sequence[int]) -> list[Entry]:
        return [self._entry]


def _bounded(position: int) -> int:
    return max(-1, min(position, _LAST_POSITION))
