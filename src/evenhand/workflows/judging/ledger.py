"""Writes results as they arrive, in small batches, so that a killed run loses almost nothing."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from evenhand.domain.response import Response
from evenhand.store import judgements, responses, trials
from evenhand.store.judgements import Stored
from evenhand.store.workspace import Workspace, WorkspaceError

SECONDS_BETWEEN_WRITES = 0.025
SECONDS_BETWEEN_TRIES = 1.0
MOST_UNWRITTEN = 2000
"""Work waits here for a slow database, rather than pile up in memory."""


@dataclass(slots=True)
class Entries:
    judgements: list[Stored] = field(default_factory=list)
    responses: list[tuple[str, Response]] = field(default_factory=list)
    answered: list[trials.Answered] = field(default_factory=list)
    """One for each of the responses, in the same order."""
    settled: list[trials.Settled] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.judgements) + len(self.answered) + len(self.settled)


class Ledger:
    """Append to `entries` inside `async with`. Leaving it, for any reason, writes the rest."""

    def __init__(
        self, store: Workspace, run_id: int | None, patient: Callable[[], bool] = lambda: False
    ) -> None:
        """While it is `patient`, it holds what is paid for until the database is back."""
        self.entries = Entries()
        self._store = store
        self._run_id = run_id
        self._patient = patient
        self._closing = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._writer = asyncio.create_task(self._keep_writing())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._closing.set()
        await asyncio.shield(self._writer)

    async def keep_up(self) -> None:
        """Call before paying for more. Raises if the workspace can no longer be written."""
        while len(self.entries) > MOST_UNWRITTEN and not self._writer.done():  # noqa: ASYNC110
            await asyncio.sleep(SECONDS_BETWEEN_WRITES)
        if self._writer.done():
            self._writer.result()

    async def _keep_writing(self) -> None:
        while self.entries or not self._closing.is_set():
            await asyncio.sleep(0 if self._closing.is_set() else SECONDS_BETWEEN_WRITES)
            if self.entries:
                entries, self.entries = self.entries, Entries()
                await self._outlast_outage(entries)

    async def _outlast_outage(self, entries: Entries) -> None:
        while True:
            try:
                return await asyncio.to_thread(self._write, entries)
            except WorkspaceError:
                if not self._patient():
                    raise
            await asyncio.sleep(SECONDS_BETWEEN_TRIES)

    def _write(self, entries: Entries) -> None:
        with self._store.writing() as db:
            if entries.judgements:
                judgements.add(db, entries.judgements, self._run_id)
            if self._run_id is not None:
                keys = responses.add(db, entries.responses)
                answered = [
                    replace(one, response_key=key)
                    for one, key in zip(entries.answered, keys, strict=True)
                ]
                trials.record_replies(db, self._run_id, answered)
                trials.settle(db, self._run_id, entries.settled)
