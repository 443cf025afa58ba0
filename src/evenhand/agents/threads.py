"""Running a user's code where it can hold up neither the run nor the end of the process."""

import asyncio
import contextvars
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any


class LoopBlocked(TimeoutError):
    """Async code did not give its event loop back in time."""


class _DaemonThreads(ThreadPoolExecutor):
    """Python waits at exit for a pool's own threads, even a hung one."""

    def submit(self, call: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        outcome: Future[Any] = Future()
        outcome.set_running_or_notify_cancel()

        def work() -> None:
            try:
                outcome.set_result(call(*args, **kwargs))
            except BaseException as fault:
                outcome.set_exception(fault)

        threading.Thread(target=work, daemon=True).start()
        return outcome


async def in_daemon_thread(call: Callable[[], Any]) -> Any:
    """As `asyncio.to_thread`."""
    in_context = contextvars.copy_context().run
    return await asyncio.wrap_future(_DaemonThreads().submit(in_context, call))


class SideLoop:
    """An event loop on a thread of its own.

    All calls share it, as the clients and locks that they share belong to one loop. It is
    replaced only when it stays blocked for a whole time-out.
    """

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._door = asyncio.Lock()

    async def run(
        self, work: Callable[[], Coroutine[Any, Any, Any]], seconds: float
    ) -> tuple[Any, float]:
        """The result, and how long it took. Waiting for a call that blocks does not count."""
        clock = asyncio.get_running_loop().time
        outcome: Future[Any] | None = None
        try:
            async with self._door:
                await self._is_free_within(seconds)
                started = clock()
                outcome = asyncio.run_coroutine_threadsafe(work(), self._current())
                if not await self._is_free_within(seconds):
                    raise LoopBlocked
            async with asyncio.timeout_at(started + seconds):
                return await asyncio.wrap_future(outcome), clock() - started
        finally:
            if outcome:
                with suppress(RuntimeError):  # Its loop has closed.
                    outcome.cancel()

    def close(self) -> None:
        if self._loop:
            self._loop.call_soon_threadsafe(self._loop.stop)
        self._loop = None

    def _current(self) -> asyncio.AbstractEventLoop:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            self._loop.set_default_executor(_DaemonThreads())
            threading.Thread(target=_serve, args=(self._loop,), daemon=True).start()
        return self._loop

    async def _is_free_within(self, seconds: float) -> bool:
        echo = asyncio.run_coroutine_threadsafe(asyncio.sleep(0), self._current())
        try:
            await asyncio.wait_for(asyncio.wrap_future(echo), seconds)
        except TimeoutError:
            self.close()
            return False
        return True


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    # The runner cancels what is left. At exit, it can start no thread to do so.
    with suppress(RuntimeError), asyncio.Runner(loop_factory=lambda: loop):
        asyncio.set_event_loop(loop)
        loop.run_forever()
