"""Tries a call again after a passing fault, and tells one case's fault from the whole run's."""

import asyncio
import itertools
import math
import random
import time
from collections.abc import Awaitable, Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

from evenhand.calls.pacing import Pacer
from evenhand.calls.window import Window
from evenhand.domain.errors import Halt
from evenhand.domain.events import SILENT, Listener

T = TypeVar("T")

FIRST_DELAY = 0.5
"""Seconds before the second attempt. Each later delay is twice the last."""
LONGEST_WAIT = 300.0
"""A service that asks for more has a quota that is spent for now."""
ATTEMPTS_AT_FIRST_CONTACT = 3
MOST_FAILURES_IN_A_ROW = 25
MOST_LIMITED_AT_START = 3
"""Calls that a rate limit may use up before any succeeds. Each takes half a minute or more."""


class CallError(Exception):
    """A call failed for good. It costs one case. The message is whole sentences, with no secret."""


class Transient(CallError):
    """A fault that may pass, such as a 503."""

    attempts = 5

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimited(Transient):
    """A 429. It slows every call."""

    attempts = 7


class TimedOut(Transient):
    attempts = 3


class Unreachable(Transient):
    """No connection. If the service has never answered, the address is wrong and the run stops."""


class Retrier:
    """Paces, limits and repeats the calls to one service."""

    def __init__(self, pacer: Pacer, concurrency: int, listener: Listener = SILENT) -> None:
        self._pacer = pacer
        self._window = Window(concurrency)
        self._listener = listener
        self._tickets = itertools.count()
        self._has_answered = self._has_worked = False
        self._failures_in_a_row = 0
        self._halt: str | None = None

    async def call(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """The result of `attempt`, which is repeated while it raises Transient.

        Raises CallError when it has failed for good. After one Halt, no call is made again.
        """
        try:
            return await self._repeat(attempt)
        except Halt as halt:
            self._halt = self._halt or str(halt)
            raise

    async def _repeat(self, attempt: Callable[[], Awaitable[T]]) -> T:
        ticket = next(self._tickets)
        made = 0
        while True:
            try:
                return await self._attempt(attempt, ticket)
            except Transient as fault:
                made += 1
                self._give_up_if_due(fault, made)
                delay = fault.retry_after or _back_off(made)
                if isinstance(fault, RateLimited):
                    self._pacer.pause(delay)
                else:
                    await asyncio.sleep(delay)

    async def _attempt(self, attempt: Callable[[], Awaitable[T]], ticket: int) -> T:
        await self._window.enter(ticket)
        try:
            self._stop_if_halted()
            await self._pacer.wait()
            self._stop_if_halted()
            return await self._observe(attempt)
        finally:
            self._window.leave()

    async def _observe(self, attempt: Callable[[], Awaitable[T]]) -> T:
        wave = self._window.wave
        try:
            result = await attempt()
        except CallError as fault:
            self._has_answered |= not isinstance(fault, Unreachable)
            if isinstance(fault, RateLimited):
                self._slow_down(wave)
            raise
        self._has_answered = self._has_worked = True
        self._failures_in_a_row = 0
        self._window.widen()
        return result

    def _slow_down(self, wave: int) -> None:
        if self._window.wave == 0:
            self._listener.notice("A rate limit was reached, so calls are being slowed down.")
        self._window.narrow(wave)

    def _stop_if_halted(self) -> None:
        if self._halt:
            raise Halt(self._halt)

    def _give_up_if_due(self, fault: Transient, made: int) -> None:
        if not self._has_answered and made >= ATTEMPTS_AT_FIRST_CONTACT:
            raise Halt(str(fault)) from None
        if fault.retry_after and fault.retry_after > LONGEST_WAIT:
            minutes = math.ceil(fault.retry_after / 60)
            raise Halt(f"{fault} It asks for a wait of {minutes:,} minutes; run again then.")
        if made < fault.attempts:
            return
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            raise Halt(f"{MOST_FAILURES_IN_A_ROW} calls in a row have failed. {fault}") from None
        never_let_in = isinstance(fault, RateLimited) and not self._has_worked
        if never_let_in and self._failures_in_a_row >= MOST_LIMITED_AT_START:
            raise Halt(f"{fault} It has taken no call yet. Check the account's limits.") from None
        tried = f" Gave up after {made} attempts." if made > 1 else ""
        raise CallError(f"{fault}{tried}") from None


def _back_off(made: int) -> float:
    # The jitter keeps calls that failed together from returning together.
    return FIRST_DELAY * 2.0 ** (made - 1) * random.uniform(0.75, 1)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply's headers ask us to wait. Their lookup must ignore case."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        try:
            seconds = float(headers.get(name, "")) / per_second
        except ValueError:
            continue
        if 0 <= seconds < math.inf:
            return seconds
    date = parsedate_tz(headers.get("retry-after", ""))
    try:
        return max(0.0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None
