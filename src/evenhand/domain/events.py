"""How work in progress speaks to whoever waits for it."""

from contextvars import ContextVar

changed_workspaces: ContextVar[set[str] | None] = ContextVar("changed_workspaces", default=None)
"""A front end that keeps a record sets it, and learns where its work wrote."""


class Listener:
    """Hears nothing by default. The terminal and the web app override what they show."""

    def notice(self, message: str) -> None:
        """Something that the user should know, which stops nothing."""

    def progress(self, task: str, done: int, total: int) -> None:
        """How far a task has come. It may be called from any thread."""


class NoticeKeeper(Listener):
    """Passes everything on, each notice once, and keeps the notices for the result."""

    def __init__(self, listener: Listener) -> None:
        self.notices: list[str] = []
        self._listener = listener

    def notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)
            self._listener.notice(message)

    def progress(self, task: str, done: int, total: int) -> None:
        self._listener.progress(task, done, total)


SILENT = Listener()
