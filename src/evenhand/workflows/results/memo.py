"""The one memo, so that paging through a large run does not work its figures out each time."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from evenhand.domain.run import Status
from evenhand.store.stamp import stamp_of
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
        stamp = stamp_of(db)
    key = topic, *(run.id for run in runs)
    with _lock:
        if store not in _kept or _kept[store][0] != stamp or len(_kept[store][1]) >= _SIZE:
            _kept[store] = stamp, {}
        values = _kept[store][1]
    if key not in values:
        values[key] = work_out()
    value: T = values[key]
    return value
