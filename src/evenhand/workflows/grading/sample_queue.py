"""A run's spot-check samples as a queue."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from evenhand.domain.grading import GradingItem, OwnGrade, Progress
from evenhand.domain.names import canonical
from evenhand.domain.rating import Occasion, Rating
from evenhand.domain.spot_check import first_drawn, frame_fingerprint, given_in
from evenhand.store import grading, ratings, runs, samples, sightings
from evenhand.store.grading import Entry
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading.queue import Queue

_RUNS_LOOKED_AT = 10


class SampleQueue(Queue):
    """In the order of the draw. A grade from before it is no spot check, and is asked afresh."""

    kind = "spot-check"

    def __init__(
        self, store: Workspace, run: int | None, rater: str, rubric: str | None = None
    ) -> None:
        self._sample_ids: dict[int, int] = {}
        sheets: dict[tuple[int, str], dict[str, Entry]] = {}
        with store.reading() as db:
            found = runs.get(db, run)
            for version in runs.rubric_versions(db, found).values():
                criterion = version.rubric.criterion_key
                names = map(canonical, (version.rubric.name, version.label))
                if (rubric and canonical(rubric) not in names) or not samples.exist(db, criterion):
                    continue
                frame = grading.frame(db, found.id, version.id)
                drawn = first_drawn(samples.of_frame(db, criterion, frame_fingerprint(frame)))
                for place, (key, sample_id) in enumerate(drawn.items()):
                    # Samples share a sheet only at the same place, so that each keeps its order.
                    entry = Entry(frame[key], key, criterion, version.id)
                    sheets.setdefault((place, key), {}).setdefault(criterion, entry)
                    self._sample_ids[entry.position] = sample_id
        self._readings = [list(sheets[at].values()) for at in sorted(sheets, key=lambda at: at[0])]
        super().__init__(store, found.id, rater)

    def readings(self, db: Connection) -> list[list[Entry]]:
        return self._readings

    def lacks_blind_grades(self) -> bool:
        """Whether one of those left to this rater has no one's blind grade yet."""
        with self.store.reading() as db:
            checks = self._checks(db, self.left(db))
        return any(not any(one.blind for one in given) for given in checks.values())

    def graded_before(self, item: GradingItem) -> bool:
        with self.store.reading() as db:
            own = grading.own_grades(db, self.rater, [item.response_key])
        return item.own is None and (item.response_key, item.criterion) in own

    def already_seen(self) -> int:
        """How many of those left the rater can no longer grade blind."""
        with self.store.reading() as db:
            left = {(entry.response_key, entry.criterion) for entry in self.left(db)}
            return len(left & sightings.seen(db, self.rater, (key for key, _ in left)))

    def _checks(self, db: Connection, entries: Sequence[Entry]) -> dict[int, list[Rating]]:
        ids = set(self._sample_ids.values())
        histories = {
            criterion: ratings.histories(db, criterion, (entry.response_key for entry in entries))
            for criterion in {entry.criterion for entry in entries}
        }
        return {
            e.position: given_in(ids, histories[e.criterion].get(e.response_key, ()))
            for e in entries
        }

    def _own(self, db: Connection, entries: Sequence[Entry]) -> dict[int, OwnGrade]:
        checks = self._checks(db, entries)
        return {
            position: own
            for position, own in super()._own(db, entries).items()
            if any(one.rater == self.rater for one in checks[position])
        }

    def _add(self, db: Connection, item: GradingItem, rating: Rating) -> None:
        sample_id = self._sample_ids[item.position]
        ratings.add(db, [replace(rating, occasion=Occasion.SPOT_CHECK, occasion_id=sample_id)])


def samples_waiting_for(store: Workspace, rater: str) -> list[tuple[int, Progress]]:
    """The recent runs whose samples lack a blind grade that this rater could give."""
    with store.reading() as db:
        recent = samples.recent_runs(db, _RUNS_LOOKED_AT)
    queues = (SampleQueue(store, run, rater) for run in recent)
    return [(queue.number, queue.progress()) for queue in queues if queue.lacks_blind_grades()]
