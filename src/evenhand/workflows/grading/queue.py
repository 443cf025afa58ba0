"""What a rater is asked to grade, and saving what they say.

A run, its sample and a round are each a `Queue`. A queue holds nothing from the judge or from other
raters.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import (
    Entered,
    GradingItem,
    OwnGrade,
    Progress,
    StaleGrade,
    checked_reason,
    rater_name,
)
from evenhand.domain.rating import Rating
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.written_grade import given_grade
from evenhand.store import grading, ratings, responses, rubrics, sightings
from evenhand.store.grading import Entry
from evenhand.store.sql import batches
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading import blindness


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet:
    """One response, read once and graded on each of its criteria."""

    items: tuple[GradingItem, ...]
    before: int | None
    after: int | None
    """The position of the next sheet."""
    place: tuple[int, int] | None
    """Which sheet it is, from 1, and of how many. A whole run does not count them."""
    kept_back: blindness.Shown
    """Examples left out of the rubrics: responses that the rater may yet be asked to grade."""


class Queue(ABC):
    """Make one for each page or command: it keeps the rubrics that it has worked out."""

    kind: ClassVar[str]

    def __init__(self, store: Workspace, number: int, rater: str) -> None:
        self.store, self.number, self.rater = store, number, rater_name(rater)
        self._kept_back: blindness.Shown = set()
        self._versions: dict[int, RubricVersion] = {}

    @property
    def scope(self) -> str:
        return f"{self.kind}-{self.number}"

    @abstractmethod
    def readings(self, db: Connection) -> list[list[Entry]]:
        """The entries of each sheet, in the order of grading."""

    def entries(self, db: Connection) -> list[Entry]:
        return [entry for reading in self.readings(db) for entry in reading]

    def items(self, *, ungraded: bool = False) -> Iterator[GradingItem]:
        """Sheet by sheet, read as they are asked for."""
        with self.store.reading() as db:
            entries = self.left(db) if ungraded else self.entries(db)
        for batch in batches(entries, 50):
            with self.store.reading() as db:
                loaded = self.load(db, batch)
            yield from loaded

    def first(self, *, ungraded: bool = False) -> int | None:
        """The position at which to start, or to go on."""
        with self.store.reading() as db:
            entries = self.left(db) if ungraded else self.entries(db)
        return entries[0].position if entries else None

    def left(self, db: Connection) -> list[Entry]:
        own = self._own(db, entries := self.entries(db))
        return [entry for entry in entries if entry.position not in own]

    def progress(self) -> Progress:
        with self.store.reading() as db:
            entries = self.entries(db)
            return Progress(graded=len(self._own(db, entries)), total=len(entries))

    def sheet(self, position: int) -> Sheet | None:
        with self.store.reading() as db:
            readings = self.readings(db)
            starts = [None, *(reading[0].position for reading in readings), None]
            for place, reading in enumerate(readings, 1):
                if any(entry.position == position for entry in reading):
                    around = starts[place - 1], starts[place + 1]
                    return self._sheet(db, reading, *around, (place, len(readings)))
        return None

    def show_examples(self, kept_back: blindness.Shown) -> None:
        blindness.record(self.store, self.rater, kept_back)
        self._versions, self._kept_back = {}, set()

    def save(self, *entered: Entered) -> tuple[GradingItem, ...]:
        """All or none. Raises StaleGrade if the rater has saved another since `last_seen`."""
        with self.store.writing() as db:
            entries = self._at(db, [one.position for one in entered])
            for item, one in zip(self.load(db, entries), entered, strict=True):
                stale = item.own and item.own.id != one.last_seen
                if item.own and stale and differs(item, one.grade, checked_reason(one.reason)):
                    raise StaleGrade(item, item.own)
                self.put(db, item, one.grade, one.reason)
            return self.load(db, entries)

    def grade(self, item: GradingItem, grade: int, reason: str | None = None) -> GradingItem:
        """Save a grade of one of this queue's items, and return the item with it."""
        last_seen = item.own.id if item.own else None
        return self.save(
            Entered(position=item.position, grade=grade, reason=reason, last_seen=last_seen)
        )[0]

    def put(self, db: Connection, item: GradingItem, grade: int, reason: str | None) -> None:
        """Store a grade, unless the rater has already said just that."""
        grade, reason = given_grade(grade, item.rubric.scale), checked_reason(reason)
        if differs(item, grade, reason):
            rating = Rating(
                response_key=item.response_key,
                criterion=item.criterion,
                rater=self.rater,
                grade=grade,
                reason=reason,
                blind=blindness.is_blind(db, self.rater, item, grade),
                rubric_version_id=item.rubric_version_id,
            )
            self._add(db, item, rating)

    def load(self, db: Connection, entries: Sequence[Entry]) -> tuple[GradingItem, ...]:
        texts = responses.load(db, {entry.response_key for entry in entries})
        own = self._own(db, entries)
        new = {entry.rubric_version_id for entry in entries} - self._versions.keys()
        self._versions |= {key: self._fair(db, one) for key, one in rubrics.by_id(db, new).items()}
        return tuple(
            GradingItem(
                position=position,
                response_key=key,
                response=texts[key],
                rubric=self._versions[version_id].rubric.fair_to(texts[key]),
                rubric_version_id=version_id,
                rubric_label=self._versions[version_id].label,
                own=own.get(position),
            )
            for position, key, _, version_id in entries
        )

    def _sheet(
        self,
        db: Connection,
        reading: Sequence[Entry],
        before: int | None,
        after: int | None,
        place: tuple[int, int] | None = None,
    ) -> Sheet:
        items = self.load(db, reading)
        others = {one for one in self._kept_back if one[0] != items[0].response_key}
        return Sheet(items=items, before=before, after=after, place=place, kept_back=others)

    def _fair(self, db: Connection, version: RubricVersion) -> RubricVersion:
        """Without the judge's record, or an example that would give a response's grade away."""
        rubric, criterion = version.rubric, version.rubric.criterion_key
        sources = blindness.example_sources(db, rubric)
        seen = sightings.seen(db, self.rater, sources)
        afresh = self._graded_afresh(db) if sources else set()
        for key, response in sources.items():
            if key in afresh or (key, criterion) not in seen:
                rubric = rubric.fair_to(response)
                if key not in afresh:
                    self._kept_back.add((key, criterion))
        return replace(version, rubric=rubric.replace(correction=None, validations=()))

    def _graded_afresh(self, db: Connection) -> set[str]:
        """The responses that serve as no example here, even to a rater who knows their grade."""
        return {entry.response_key for entry in self.entries(db)}

    def _at(self, db: Connection, positions: Sequence[int]) -> list[Entry]:
        found = {entry.position: entry for entry in self.entries(db)}
        if any(position not in found for position in positions):
            raise EvenhandError(f"That response is not part of {self.kind} {self.number}.")
        return [found[position] for position in positions]

    def _own(self, db: Connection, entries: Sequence[Entry]) -> dict[int, OwnGrade]:
        """The rater's grades, by position."""
        own = grading.own_grades(db, self.rater, (entry.response_key for entry in entries))
        return {e.position: one for e in entries if (one := own.get((e.response_key, e.criterion)))}

    def _add(self, db: Connection, item: GradingItem, rating: Rating) -> None:
        ratings.add(db, [rating])


def differs(item: GradingItem, grade: int, reason: str | None) -> bool:
    return item.own is None or (item.own.grade, item.own.reason) != (grade, reason)


def by_response(entries: Iterable[Entry]) -> list[list[Entry]]:
    readings: dict[str, list[Entry]] = {}
    for entry in entries:
        readings.setdefault(entry.response_key, []).append(entry)
    return list(readings.values())
