"""A rate limit that holds across all workers together."""

import asyncio
import time

from evenhand.calls.pacing import MINUTE, LocalPacer, Pacer, Rate
from evenhand.store import workers
from evenhand.store.workspace import Workspace


class SharedPacer:
    """Books each call's start in the database. DBOS's own limiter counts batches, not calls."""

    def __init__(self, store: Workspace, callee: str, rate: Rate) -> None:
        self._store = store
        self._callee = callee
        self._rate = rate
        self._paused_until = 0.0
        self._queue = asyncio.Lock()  # one booking at a time, so that workers take turns

    async def wait(self) -> None:
        async with self._queue:
            await asyncio.sleep(await asyncio.to_thread(self._book))

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _book(self) -> float:
        per_minute = self._rate.per_minute
        with self._store.writing() as db:
            return workers.book_call(
                db,
                self._callee,
                gap=MINUTE / per_minute if per_minute else 0.0,
                per_hour=self._rate.per_hour,
                not_for=max(0.0, self._paused_until - time.monotonic()),
            )


def shared_pacer(store: Workspace, callee: str, rate: Rate) -> Pacer:
    return LocalPacer(rate) if rate == Rate() else SharedPacer(store, callee, rate)
