"""Work that goes on after its page has been closed."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, NoticeKeeper
from evenhand.domain.fix import Remark
from evenhand.store import jobs, locks
from evenhand.store.workspace import Workspace, WorkspaceError
from evenhand.web.fixes import as_text
from evenhand.workflows.project.event_loop import stop_signal

log = logging.getLogger(__name__)
_MOST_FINISHED_KEPT = 100
_SECONDS_TO_STOP = 5
_INTERRUPTED = "The server stopped while this was under way. Start it again."
_UNEXPECTED = "Something went wrong inside evenhand. The server's log says what."


class Job(NoticeKeeper):
    """What a page can know of a thread's work."""

    def __init__(self, key: str = "") -> None:
        super().__init__(SILENT)
        self.key = key
        self.task = "Starting"
        self.done = 0
        self.total = 0
        self.error: str | None = None
        self.result: object = None
        self.stop = threading.Event()
        self.ended = threading.Event()

    @property
    def running(self) -> bool:
        return not self.ended.is_set()

    def progress(self, task: str, done: int, total: int) -> None:
        self.task, self.done, self.total = task, done, total


Work = Callable[[Job], object]


class Jobs:
    def __init__(self, store: Workspace) -> None:
        self._store = store
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def get(self, key: str) -> Job | None:
        """This server's latest job under the key, or else what the workspace knows of one."""
        if job := self._jobs.get(key):
            return job
        with self._store.reading() as db:
            error = jobs.error_of(db, key)
        if error is None:
            return None
        job = Job(key)
        if locks.is_held(self._store, key):
            job.task = "Under way on another server"
        else:
            job.error = error
            job.ended.set()
        return job

    def start(self, key: str, work: Work) -> Job:
        """Start `work`, unless it is under way. If it does not end well, the workspace says why."""
        return self.start_unrecorded(key, partial(self._recorded, work), Job())

    def start_unrecorded(self, key: str, work: Work, job: Job) -> Job:
        """For work that keeps its own record, as a run does. `job` keeps what it has heard."""
        with self._lock:
            if (earlier := self._jobs.get(key)) and earlier.running:
                return earlier
            finished = [name for name, old in self._jobs.items() if not old.running]
            for name in finished[:-_MOST_FINISHED_KEPT]:
                del self._jobs[name]
            job.key, self._jobs[key] = key, job
        # Results are stored as they arrive, so stopping the server need not wait for the work.
        threading.Thread(target=_run, args=(job, work), name=key, daemon=True).start()
        return job

    def cancel(self, key: str) -> None:
        """It waits a moment, so that the next page can show the job stopped."""
        if job := self._jobs.get(key):
            job.stop.set()
            job.ended.wait(_SECONDS_TO_STOP)

    def _recorded(self, work: Work, job: Job) -> object:
        with locks.holding(self._store, job.key) as held:
            if not held:
                raise EvenhandError("This is under way on another server. Wait for it to end.")
            with self._store.writing() as db:
                jobs.note(db, job.key, _INTERRUPTED)
            try:
                result = work(job)
            except Exception as fault:
                with suppress(WorkspaceError), self._store.writing() as db:
                    jobs.note(db, job.key, Remark(_explained(fault)).worded(as_text))
                raise
            with self._store.writing() as db:
                jobs.forget(db, job.key)
            return result


def _run(job: Job, work: Work) -> None:
    stop_signal.set(job.stop)
    try:
        job.result = work(job)
    except Exception as fault:
        job.error = _explained(fault)
        if not isinstance(fault, EvenhandError):
            log.exception("A background job failed")
    finally:
        job.ended.set()


def _explained(fault: Exception) -> str:
    return str(fault) if isinstance(fault, EvenhandError) else _UNEXPECTED
