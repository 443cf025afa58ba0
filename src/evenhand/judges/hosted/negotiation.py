"""Finds the parameters that a model takes by asking it, never by guessing from its name."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from evenhand.calls.faults import Rejected, TooLong
from evenhand.calls.retry import Retrier
from evenhand.domain.errors import Halt
from evenhand.domain.events import Listener
from evenhand.judges.hosted.dialect import Dialect

T = TypeVar("T")

Fit = Callable[[Dialect, str], Dialect | None]
"""From the complaint that a request is too large to a dialect in which it may fit."""

MOST_REJECTIONS_AT_START = 10


class _Offer:
    """How far one call has moved from the shared dialect that it started with."""

    def __init__(self, start: Dialect) -> None:
        self.start = self.dialect = start
        self.unexplained: Rejected | None = None
        self._guesses: list[Dialect] = []

    def latest(self, shared: Dialect) -> Dialect:
        if shared != self.start:
            self.start = self.dialect = shared
        return self.dialect

    def give_way(self, rejection: Rejected, fit: Fit) -> bool:
        change = fit if isinstance(rejection, TooLong) else Dialect.yielding_to
        yielded = change(self.dialect, rejection.complaint)
        self.dialect = yielded or self.dialect
        return yielded is not None

    def guess(self, rejection: Rejected) -> bool:
        if self.unexplained is None:
            self.unexplained, self._guesses = rejection, self.dialect.guesses()
        if not self._guesses:
            return False
        self.dialect = self._guesses.pop(0)
        return True


class Negotiator:
    """Each call gives way on its own, and only a dialect that has worked is shared.

    So calls under way cannot undo each other's changes, and one odd case cannot cost the
    whole run its schema or its token limit.
    """

    def __init__(self, name: str, first: Dialect, retrier: Retrier, listener: Listener) -> None:
        self._name = name
        self._retrier = retrier
        self._listener = listener
        self._dialect = first
        self._has_worked = False
        self._rejections = 0

    async def send(self, attempt: Callable[[Dialect], Awaitable[T]], fit: Fit) -> T:
        offer = _Offer(self._dialect)
        while True:
            try:
                # The dialect is chosen when the call's turn comes, not when it joins the queue.
                result = await self._retrier.call(lambda: attempt(offer.latest(self._dialect)))
            except Rejected as rejection:
                if offer.start != self._dialect or offer.give_way(rejection, fit):
                    continue
                if isinstance(rejection, TooLong):
                    raise
                if self._has_worked or not offer.guess(rejection):
                    raise self._verdict_on(offer.unexplained or rejection) from None
            else:
                self._remember(offer.start, replace(offer.dialect, room=None))
                return result

    def _remember(self, start: Dialect, dialect: Dialect) -> None:
        self._has_worked = True
        if self._dialect == start and dialect != start:
            self._dialect = dialect
            longer = dialect.context != start.context
            fault = "had no room for a case" if longer else "rejected part of the request"
            self._listener.notice(
                f"{self._name} {fault}, so it is being asked with "
                f"{' and '.join(dialect.differences_from(start))}."
            )

    def _verdict_on(self, rejection: Rejected) -> Exception:
        self._rejections += 1
        if self._has_worked or self._rejections < MOST_REJECTIONS_AT_START:
            return rejection
        return Halt(f"{rejection} It has taken no request yet. Check the model and its settings.")
