"""Run the prompts of many cases in batches of one length, on every core, off the event loop."""

import asyncio
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from evenhand.judges.local.model import Tokens, YesNoModel

_BATCH_TOKENS = 400
"""Larger batches are no faster on a CPU, and Ctrl-C waits for those under way."""
_LOOK_AHEAD = 256
_MOST_WORKERS = 8
"""Each needs working memory of its own, so further cores share a worker's batch."""


@dataclass(slots=True, eq=False)
class _Waiting:
    tokens: Tokens
    answer: asyncio.Future[float]


class Batcher:
    def __init__(self, folder: Path, cores: int | None = None) -> None:
        cores = cores or _usable_cores()
        # One thread a batch: threads that share a batch spin when the machine is busy.
        self._most_workers = min(cores, _MOST_WORKERS)
        self.model = YesNoModel(folder, self._most_workers, cores // self._most_workers)
        self._threads = ThreadPoolExecutor(self._most_workers, "evenhand-local")
        self._waiting: list[_Waiting] = []
        self._workers: set[asyncio.Task[None]] = set()

    async def probabilities(self, prompts: Sequence[Tokens]) -> list[float]:
        loop = asyncio.get_running_loop()
        mine = [_Waiting(tokens, loop.create_future()) for tokens in prompts]
        self._waiting += mine
        self._workers = {worker for worker in self._workers if not worker.done()}
        while len(self._workers) < self._most_workers:
            self._workers.add(loop.create_task(self._work()))
        return await asyncio.gather(*(item.answer for item in mine))

    async def aclose(self) -> None:
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        while batch := self._next_batch():
            tokens = [item.tokens for item in batch]
            try:
                answers = await loop.run_in_executor(
                    self._threads, self.model.probabilities, tokens
                )
            except Exception as error:
                for item in batch:
                    if not item.answer.done():
                        item.answer.set_exception(error)
            else:
                for item, answer in zip(batch, answers, strict=True):
                    if not item.answer.done():
                        item.answer.set_result(answer)

    def _next_batch(self) -> list[_Waiting]:
        """The oldest prompt, so that none starves, with those that are just as long.

        In 8 bits, padding moves a probability on some processors, and with it a grade.
        """
        while self._waiting and self._waiting[0].answer.cancelled():
            del self._waiting[0]
        if not self._waiting:
            return []
        front = self._waiting[:_LOOK_AHEAD]
        length = len(front[0].tokens)
        alike = [item for item in front if len(item.tokens) == length]
        batch = alike[: max(1, _BATCH_TOKENS // length)]
        self._waiting[:_LOOK_AHEAD] = [item for item in front if item not in batch]
        return batch


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
