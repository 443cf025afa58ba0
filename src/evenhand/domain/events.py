"""How work in progress speaks to whoever waits for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from evenhand.domain.reading import Reading

changed_workspaces: ContextVar[set[str] | None] = ContextVar("changed_workspaces", default=None)
"""A front end that keeps a record sets it, and learns where its work wrote."""


class Listener:
    """Hears nothing by default. The terminal and the web app override what they show."""

    def notice(self, message: str) -> None:
        """Something that the user should know, which stops nothing."""

    def reading(self, reading: Reading) -> None:
        """How a file has just been read."""

    def progress(self, task: str, done: int, total: int) -> None:
        """How far a task has come. It may be called from any thread."""


class NoticeKeeper(Listener):
    """Passes everything on, each notice once, and keeps the notices for the result."""

    def __init__(self, listener: Listener) -> None:
        self.notices: list[str] = []
        self.readings: list[Reading] = []
        self._listener = listener

    def notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)
            self._listener.notice(message)

    def reading(self, reading: Reading) -> None:
        self.readings.append(reading)
        self._listener.reading(reading)

    def progress(self, task: str, done: int, total: int) -> None:
        self._listener.progress(task, done, total)


SILENT = Listener()
_HEARER: ContextVar[Callable[[str], None] | None] = ContextVar("hearer", default=None)


@contextmanager
def noting(hear: Callable[[str], None]) -> Iterator[None]:
    """`hear` gets the notes about every file that is read meanwhile, of whichever kind."""
    token = _HEARER.set(hear)
    try:
        yield
    finally:
        _HEARER.reset(token)


def note(message: str) -> None:
    """Something about a file that its reader has no other way to say."""
    if hear := _HEARER.get():
        hear(message)
