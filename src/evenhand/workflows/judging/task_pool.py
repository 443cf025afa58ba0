"""Works through many items at once, and winds down when a fault would hit them all."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from typing import TypeVar

from evenhand.domain.errors import Halt
from evenhand.domain.events import Listener

T = TypeVar("T")
GRACE_SECONDS = 3.0
"""After a halt, calls that are already paid for get this long to come back."""
_ERRORS_WORTH_SAYING = 2
_SPARE_TASKS = 64
"""Beyond the seats, so that the next calls are always ready and cache look-ups come in batches."""


class Tally:
    """Progress, in which an error does not count as done."""

    def __init__(self, listener: Listener, task: str, total: int) -> None:
        self._listener, self._task, self._total = listener, task, total
        self._done = self._errors = 0
        listener.progress(task, 0, total)

    def add(self, error: str | None) -> None:
        if error is None:
            self._done += 1
            self._listener.progress(self._task, self._done, self._total)
            return
        self._errors += 1
        if self._errors == _ERRORS_WORTH_SAYING and not self._done:
            self._listener.notice(f"Every case so far has ended in an error. The last: {error}")


class TaskPool:
    """Tasks that share one list of items, and all stop when one of them halts."""

    def __init__(self) -> None:
        self.halt: Halt | None = None

    @asynccontextmanager
    async def seat(self, seats: asyncio.Semaphore) -> AsyncIterator[None]:
        """Wait for a turn to call out. Once one call has halted, no other starts."""
        async with seats:
            if self.halt:
                raise Halt(str(self.halt))
            try:
                yield
            except Halt as halt:
                self.halt = self.halt or halt
                raise

    async def work_through(
        self, items: Iterable[T], work: Callable[[T], Awaitable[None]], seats: int
    ) -> None:
        remaining = iter(items)

        async def take_items() -> None:
            for item in remaining:
                await work(item)
                await asyncio.sleep(0)  # work that never waits must not starve the writer

        tasks = [asyncio.create_task(take_items()) for _ in range(seats + _SPARE_TASKS)]
        try:
            done, busy = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
            if self.halt and busy:
                await asyncio.wait(busy, timeout=GRACE_SECONDS)
            for finished in done:
                finished.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
