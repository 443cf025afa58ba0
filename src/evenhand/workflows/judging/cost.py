"""Money: what questions will cost, what a run has paid, and the limit that stops it."""

import asyncio
from contextlib import suppress

from sqlalchemy import Connection

from evenhand.domain.cost import Cost, Tokens, dollars, total
from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.judgement import Judgement, Question
from evenhand.domain.run import Run
from evenhand.judges.protocol import Judge
from evenhand.judges.registry import is_chat_model
from evenhand.store import judgements
from evenhand.workflows.project.settings import FILE_NAME, load_settings

_GRADE_TOKENS, _REASONS_TOKENS = 8, 120
"""The usual length of a reply. A model's hidden reasoning cannot be foreseen."""
_STOPPED = "The cost limit is reached"
_ROUNDING = 1e-9


def expected_tokens(judge: Judge, question: Question) -> Tokens:
    brief = question.rubric and not question.explain
    return Tokens(judge.estimate_tokens(question), _GRADE_TOKENS if brief else _REASONS_TOKENS)


def expected_usd(judge: Judge, calls: int, tokens: Tokens) -> float | None:
    """For that many calls, which use these tokens between them. None for an unknown price."""
    if not calls:
        return 0.0
    # By the call, since some prices rise with the length of a prompt.
    each = judge.price(round(tokens.input / calls), round(tokens.output / calls))
    return None if each is None else each * calls


def cost_of_run(db: Connection, run: Run) -> Cost:
    """Each call at the price of its day, or if it had none, at one that the user has since set."""
    priced, unpriced = judgements.spending(db, run.id)
    if unpriced is None or not is_chat_model(run.plan.judge):
        return Cost(round(priced, 8))
    later = None
    with suppress(EvenhandError):
        price = load_settings().prices.get(run.judge_name)
        later = price.of(unpriced) if price and unpriced.input else None
    usd = total(priced, later)
    return Cost(usd and round(usd, 8))


def require_price(judge: Judge) -> None:
    if judge.price(1, 1) is None:
        raise EvenhandError(
            f"The price of {judge.name} is unknown, so a cost limit cannot be kept. Give it under "
            f'[prices."{judge.name}"] in {FILE_NAME}, as `input` and `output` in dollars for a '
            "million tokens."
        )


class OverLimit(Halt):
    """The next call would pass a run's cost limit."""


def stopped_at_limit(run: Run) -> bool:
    return (run.stopped_by or "").startswith(_STOPPED)


class Spending:
    """Asks a judge within a limit on what one run pays in all.

    A call's cost is known only after it. So calls go side by side while all of them, at their
    dearest, would fit. After that they go one at a time, while one like the dearest so far would.
    """

    def __init__(self, judge: Judge) -> None:
        self.paid: float | None = 0.0
        """For the calls made here. None once one had no known price."""
        self._judge = judge
        self._limit: float | None = None
        self._spent = 0.0
        self._under_way: list[float] = []
        """The most that each could cost."""
        self._most_over: float | None = None
        """The highest ratio yet of a call's cost to what was expected."""
        self._usual_before = 0.0
        """What a call of this run cost before it was resumed."""
        self._changed = asyncio.Condition()

    def follow(self, db: Connection, run: Run) -> None:
        """Take up the run's limit, and what it paid earlier or in other processes."""
        self._limit = run.plan.max_cost
        if self._limit is not None:
            require_price(self._judge)
            paid = cost_of_run(db, run).usd or judgements.spending(db, run.id)[0]
            if paid and not self._spent:
                self._usual_before = paid / judgements.usage(db, run.id).judged
            self._spent = max(self._spent, paid)

    async def ask(self, question: Question) -> Judgement:
        if self._limit is None:
            judgement = await self._judge.judge(question)
        else:
            judgement = await self._ask_within(self._limit, question)
        self.paid = total(self.paid, judgement.usd)
        return judgement

    async def _ask_within(self, limit: float, question: Question) -> Judgement:
        tokens = expected_tokens(self._judge, question)
        expected = expected_usd(self._judge, 1, tokens) or 0.0
        # An unusable reply is asked for twice, and the count of a prompt's tokens is rough.
        dearest = 2 * (self._judge.price(2 * tokens.input, None) or 0.0)
        async with self._changed:
            await self._changed.wait_for(lambda: self._may_decide(limit, expected, dearest))
            if self._spent + self._likely(expected) > limit + _ROUNDING:
                raise OverLimit(
                    f"{_STOPPED}: {dollars(self._spent)} is spent, and the next call would pass "
                    f"{dollars(limit)}. Raise max_cost, and resume the run."
                )
            self._under_way.append(dearest := max(dearest, 2 * self._likely(expected)))
        try:
            judgement = await self._judge.judge(question)
            paid = self._likely(expected) if judgement.usd is None else judgement.usd
            self._spent += paid
            if judgement.reply is not None:
                self._most_over = max(self._most_over or 0, paid / expected if expected else 1)
            return judgement
        finally:
            self._under_way.remove(dearest)
            async with self._changed:
                self._changed.notify_all()

    def _likely(self, expected: float) -> float:
        return max(expected, expected * (self._most_over or 0), self._usual_before)

    def _may_decide(self, limit: float, expected: float, dearest: float) -> bool:
        if not self._under_way:
            return True
        at_most = self._spent + sum(self._under_way) + max(dearest, 2 * self._likely(expected))
        return self._most_over is not None and at_most <= limit
