"""Running async work from plain functions."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from threading import Event
from typing import Any, TypeVar

from evenhand.domain.errors import EvenhandError

T = TypeVar("T")
stop_signal: ContextVar[Event | None] = ContextVar("stop_signal", default=None)
"""What Ctrl-C is to a terminal, for work that runs in a thread of its own."""
_SECONDS_BETWEEN_CHECKS = 0.2


class Stopped(EvenhandError):
    def __init__(self) -> None:
        super().__init__("It was cancelled.")


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Finish `work`, also where a loop is already running, as in a notebook.

    Ctrl-C cancels it, and waits while it saves what it has.
    """
    if stop := stop_signal.get():
        work = _unless_stopped(work, stop)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _run_in_thread(work)
    return asyncio.run(work)


async def _unless_stopped(work: Coroutine[Any, Any, T], stop: Event) -> T:
    task = asyncio.create_task(work)
    while not (task.done() or stop.is_set()):
        await asyncio.wait([task], timeout=_SECONDS_BETWEEN_CHECKS)
    if task.cancel():
        await asyncio.gather(task, return_exceptions=True)
        raise Stopped
    return task.result()


def _run_in_thread(work: Coroutine[Any, Any, T]) -> T:
    started: Future[asyncio.Task[T]] = Future()

    async def start() -> T:
        task = asyncio.create_task(work)
        started.set_result(task)
        return await task

    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(lambda: asyncio.run(start()))
        try:
            return outcome.result()
        except KeyboardInterrupt:
            task = started.result()
            with suppress(RuntimeError):  # the loop has just ended by itself
                task.get_loop().call_soon_threadsafe(task.cancel)
            raise
