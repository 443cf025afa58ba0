"""The one memo, so that paging through a large run does not work its figures out each time."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from evenhand.domain.run import Status
from evenhand.store import progress
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.heading import RunHeading

T = TypeVar("T")
_SIZE = 64
_kept: WeakKeyDictionary[Workspace, tuple[Hashable, dict[Hashable, Any]]] = WeakKeyDictionary()
_lock = threading.Lock()


def remembered(
    store: Workspace, topic: Hashable, work_out: Callable[[], T], *runs: RunHeading
) -> T:
    """All is forgotten whenever a grade, a run, a rubric, a sample or a proposal is added.

    Nothing is kept about a run that has not finished well: replies may still be arriving.
    """
    if any(run.status is not Status.FINISHED or run.stopped_by for run in runs):
        return work_out()
    with store.reading() as db:
        stamp = progress.stamp(db)
    key = topic, *(run.id for run in runs)
    with _lock:
        if store not in _kept or _kept[store][0] != stamp or len(_kept[store][1]) >= _SIZE:
            _kept[store] = stamp, {}
        values = _kept[store][1]
    if key not in values:
        values[key] = work_out()
    value: T = values[key]
    return value


class Memory(Generic[T]):
    """Holds the values last used. One is forgotten once its run has been resumed."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: WeakKeyDictionary[Workspace, OrderedDict[Hashable, T]] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def recall(self, store: Workspace, run: RunHeading, topic: Hashable = None) -> T | None:
        key = (run.id, run.finished_at, topic)
        with self._lock:
            kept = self._kept.get(store)
            if kept is None or key not in kept:
                return None
            kept.move_to_end(key)
            return kept[key]

    def keep(self, store: Workspace, run: RunHeading, value: T, topic: Hashable = None) -> T:
        if run.status is Status.UNFINISHED:
            return value
        with self._lock:
            kept = self._kept.setdefault(store, OrderedDict())
            kept[run.id, run.finished_at, topic] = value
            if len(kept) > self._size:
                kept.popitem(last=False)
        return value
