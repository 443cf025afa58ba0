"""How far a rater has come through a run's samples. Only the first call's cost grows with the run.

Nothing here comes from the judge's grades, or from those of other raters.
"""

from collections import defaultdict
from dataclasses import dataclass

from evenhand.domain.rating import Rating
from evenhand.domain.spot_check import given_in
from evenhand.store import ratings, runs, samples, sightings
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.counts import tally_of
from evenhand.workflows.results.heading import RunHeading, describe
from evenhand.workflows.results.memo import Memory
from evenhand.workflows.trust.spot_grading import sample_queue

_RUNS_LOOKED_AT = 10


@dataclass(frozen=True, slots=True)
class Drawn:
    sample_id: int
    criterion: str
    response_key: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SampleProgress:
    drawn: dict[int, Drawn]
    """By position in the run, in the order of grading."""
    left: tuple[int, ...]
    """The positions that the rater has yet to grade as a spot check."""

    @property
    def total(self) -> int:
        return len(self.drawn)

    @property
    def graded(self) -> int:
        return self.total - len(self.left)


_samples: Memory[tuple[int, dict[int, Drawn]]] = Memory(100)


def sample_progress(store: Workspace, run: RunHeading, rater: str) -> SampleProgress:
    drawn = _drawn(store, run, rater)
    checks = _checks(store, drawn)
    left = (at for at in drawn if all(given.rater != rater for given in checks[at]))
    return SampleProgress(drawn=drawn, left=tuple(left))


def already_seen(store: Workspace, progress: SampleProgress, rater: str) -> int:
    """How many of those left the rater can no longer grade blind."""
    left = (progress.drawn[position] for position in progress.left)
    with store.reading() as db:
        return sum(sightings.has_seen(db, rater, one.criterion, one.response_key) for one in left)


def samples_waiting_for(store: Workspace, rater: str) -> list[tuple[RunHeading, SampleProgress]]:
    """Recent samples that still lack a blind grade which this rater could give."""
    with store.reading() as db:
        recent = [describe(db, runs.get(db, n)) for n in samples.recent_runs(db, _RUNS_LOOKED_AT)]
    waiting = []
    for run in recent:
        progress = sample_progress(store, run, rater)
        checks = _checks(store, progress.drawn)
        if any(not any(given.blind for given in checks[at]) for at in progress.left):
            waiting.append((run, progress))
    return waiting


def _drawn(store: Workspace, run: RunHeading, rater: str) -> dict[int, Drawn]:
    with store.reading() as db:
        latest = samples.latest_id(db)
    if (known := _samples.recall(store, run)) and known[0] == latest:
        return known[1]
    if not (latest and run.rubrics and tally_of(store, run)[0].checked):
        return {}
    queue = sample_queue(run.id, rater=rater, workspace=store)
    drawn = {
        item.position: Drawn(queue.sample_ids[item.position], item.criterion, item.response_key)
        for item in queue.items
    }
    return _samples.keep(store, run, (latest, drawn))[1]


def _checks(store: Workspace, drawn: dict[int, Drawn]) -> dict[int, list[Rating]]:
    keys = defaultdict(list)
    for one in drawn.values():
        keys[one.criterion].append(one.response_key)
    with store.reading() as db:
        histories = {name: ratings.histories(db, name, own) for name, own in keys.items()}
    ids = {one.sample_id for one in drawn.values()}
    return {
        position: given_in(ids, histories[one.criterion].get(one.response_key, ()))
        for position, one in drawn.items()
    }
