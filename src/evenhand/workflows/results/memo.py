"""What is costly to work out about a run, kept while a workspace is open."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from evenhand.domain.run import Status
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.heading import RunHeading

T = TypeVar("T")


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
