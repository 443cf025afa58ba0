"""Asking a judge through the workspace's cache."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from typing import NamedTuple

from evenhand.domain.events import SILENT, Listener
from evenhand.domain.grading_rules import corrected_grade
from evenhand.domain.judgement import Judgement, Question
from evenhand.judges.protocol import Judge
from evenhand.store import judgements
from evenhand.store.judgements import Stored
from evenhand.store.workspace import Workspace
from evenhand.workflows.judging.cost import Spending
from evenhand.workflows.judging.ledger import Ledger
from evenhand.workflows.judging.task_pool import Tally, TaskPool

_SECONDS_TO_GATHER_LOOKUPS = 0.01


class Answer(NamedTuple):
    judgement: Judgement
    grade: int | None
    """After the rubric's correction, if it has one for this judge."""
    id: str | None = None
    """What the judgement is stored under."""
    cached: bool = False


async def ask_afresh(judge: Judge, question: Question) -> Answer:
    """With no cache, and nothing stored."""
    return _answer(judge, question, await judge.judge(question))


def _answer(
    judge: Judge, question: Question, judgement: Judgement, id: str | None = None
) -> Answer:
    rubric = question.whole_rubric or question.rubric
    return Answer(judgement, corrected_grade(judgement, rubric, judge.name) if rubric else None, id)


class Judging:
    def __init__(
        self,
        store: Workspace,
        judge: Judge,
        seats: asyncio.Semaphore,
        spending: Spending,
        ledger: Ledger,
        pool: TaskPool,
        *,
        cache: bool,
    ) -> None:
        self.judge = judge
        self.answers_paid_for = 0
        self._store = store
        self._ledger = ledger
        self._pool = pool
        self._cache = cache
        self._seats = seats
        self._spending = spending
        self._wanted: list[tuple[str, asyncio.Future[Stored | None]]] = []

    async def ask(self, question: Question) -> Answer:
        key = self.judge.cache_key(question)
        if key is None:
            return await ask_afresh(self.judge, question)
        if self._cache and (stored := await self._look_up(key)):
            judgement = self.judge.from_cache(question, stored.judgement)
            return _answer(self.judge, question, judgement, stored.id)._replace(cached=True)
        async with self._pool.seat(self._seats):
            await self._ledger.keep_up()
            judgement = await self._spending.ask(question)
        answered = judgement.error is None
        self.answers_paid_for += answered
        # Ids that rise with time keep the index's writes together.
        new_id = f"{time.time_ns():016x}{secrets.token_hex(6)}"
        self._ledger.entries.judgements.append(Stored(new_id, key if answered else None, judgement))
        return _answer(self.judge, question, judgement, new_id)

    def _look_up(self, key: str) -> asyncio.Future[Stored | None]:
        loop = asyncio.get_running_loop()
        if not self._wanted:
            loop.call_later(_SECONDS_TO_GATHER_LOOKUPS, self._look_up_all)
        self._wanted.append((key, loop.create_future()))
        return self._wanted[-1][1]

    def _look_up_all(self) -> None:
        wanted = [(key, answer) for key, answer in self._wanted if not answer.cancelled()]
        self._wanted = []
        try:
            with self._store.reading() as db:
                found = judgements.cached(db, (key for key, _ in wanted))
        except Exception as fault:  # raised again in each waiter
            for _, answer in wanted:
                answer.set_exception(fault)
        else:
            for key, answer in wanted:
                answer.set_result(found.get(key))


async def judge_all(
    store: Workspace,
    judge: Judge,
    questions: Sequence[Question],
    *,
    cache: bool = True,
    listener: Listener = SILENT,
    task: str = "Judging",
    spending: Spending | None = None,
) -> list[Answer]:
    """Judge outside any run, in order. Raises Halt; what was paid for by then stays cached."""
    answers: dict[int, Answer] = {}
    pool = TaskPool()
    async with Ledger(store, None) as ledger:
        seats = asyncio.Semaphore(judge.concurrency)
        judging = Judging(
            store, judge, seats, spending or Spending(judge), ledger, pool, cache=cache
        )

        async def answer(index: int) -> None:
            answers[index] = await judging.ask(questions[index])
            tally.add(answers[index].judgement.error)

        tally = Tally(listener, task, len(questions))
        await pool.work_through(range(len(questions)), answer, judge.concurrency)
    return [answers[index] for index in range(len(questions))]
