"""The calls of a refinement: having texts written, and having cases graded with them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.domain.cost import total
from evenhand.domain.events import Listener
from evenhand.domain.proposal import Edit
from evenhand.domain.rubric import Example, Rubric
from evenhand.judges.hosted.chat import ChatModel
from evenhand.judges.protocol import Judge
from evenhand.store.workspace import Workspace
from evenhand.workflows.judging.asking import judge_all
from evenhand.workflows.judging.cost import Spending
from evenhand.workflows.judging.questions import question_about
from evenhand.workflows.refinement.budget import CALLS_TO_PROPOSE
from evenhand.workflows.refinement.evidence import Evidence, GradedCase
from evenhand.workflows.refinement.proposer import ask_for_wording
from evenhand.workflows.refinement.recipes import Draft
from evenhand.workflows.refinement.rewording import longest_allowed

Graded = GradedCase | str
"""A case as a text graded it, or why the judge failed to."""


@dataclass(frozen=True, slots=True)
class Order:
    """A text to write, and all that it may learn from."""

    attempt: int
    start: Draft
    cases: list[GradedCase]
    """As `start` graded them."""
    marked: list[Example]


@dataclass
class Models:
    store: Workspace
    evidence: Evidence
    judge: Judge
    proposer: ChatModel | None
    listener: Listener
    calls: int = 0
    usd: float | None = 0.0

    async def grade(
        self, batches: Sequence[tuple[Rubric, Sequence[GradedCase]]], task: str
    ) -> list[list[Graded]]:
        """All at once. The judge is asked as the run asked it, so only the rubric differs."""
        questions = [
            question_about(case.response, rubric, self.evidence.form, repeat=case.repeat)
            for rubric, cases in batches
            for case in cases
        ]
        self.calls += len(questions)
        spending = Spending(self.judge)
        answers = await judge_all(
            self.store, self.judge, questions, listener=self.listener, task=task, spending=spending
        )
        self.usd = total(self.usd, spending.paid)
        judgements = (answer.judgement for answer in answers)
        return [
            [
                case.rejudged(given) or given.error or given.skipped or ""
                for case, given in zip(cases, judgements, strict=False)
            ]
            for _, cases in batches
        ]

    async def write(self, orders: Sequence[Order]) -> list[Draft | str]:
        """All at once. For each, the new text or why there is none."""
        done, task = 0, "Writing the rubric"

        async def one(order: Order) -> Draft | str:
            nonlocal done
            written = await self._write(order)
            done += 1
            self.listener.progress(task, done, len(orders))
            return written

        self.listener.progress(task, 0, len(orders))
        writing = [asyncio.ensure_future(one(order)) for order in orders]
        try:
            return await asyncio.gather(*writing)
        finally:
            for unfinished in writing:
                unfinished.cancel()
            await asyncio.gather(*writing, return_exceptions=True)

    async def _write(self, order: Order) -> Draft | str:
        assert self.proposer
        most = longest_allowed(self.evidence.version.rubric)
        start = order.start
        ask = ask_for_wording(
            start.rubric, order.cases, order.marked, attempt=order.attempt, most=most
        )
        answer = await self.proposer.ask(ask)
        self.calls += 1 if answer.prompt == ask.prompt else CALLS_TO_PROPOSE
        self.usd = total(self.usd, answer.usd)
        if answer.value is None:
            return answer.error or ""
        edits: dict[Edit, None] = dict.fromkeys((*start.edits, *answer.value.edits))
        return Draft(answer.value.rubric, tuple(edits))
