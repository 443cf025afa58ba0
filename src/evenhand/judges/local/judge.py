"""The embedded judge."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from evenhand.domain.conversation import Scope
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.judgement import Judgement, Prompt, Question
from evenhand.domain.rubric import Rubric
from evenhand.judges.local import scoring
from evenhand.judges.local.cache import identity
from evenhand.judges.local.caveats import caveats
from evenhand.judges.local.checklist import recipe_fingerprint, topics
from evenhand.judges.local.exchange import as_one_exchange, too_long
from evenhand.judges.local.limits import LONGEST_PROMPT, refusal
from evenhand.judges.local.passages import size
from evenhand.judges.local.plan import Plan, plan

if TYPE_CHECKING:
    from evenhand.judges.local.loading import Loading

DEFAULT_MODEL = "google/flan-t5-base"

_METHOD = 3
"""Raise it when a change in this package's code can change a judgement."""


class LocalJudge:
    """Loads nothing until a question needs the model."""

    concurrency = 16

    def __init__(self, model: str | None = None, listener: Listener = SILENT) -> None:
        self._model = model or DEFAULT_MODEL
        self._listener = listener
        self._loading: Loading | None = None
        self._weights = identity(self._model)
        self._recipes: dict[object, str] = {}

    @property
    def name(self) -> str:
        return "local" if self._model == DEFAULT_MODEL else f"local:{self._model}"

    def cache_key(self, question: Question) -> str:
        # The same question always gets the same answer, so repeats share a key.
        rubric = question.rubric
        standard = (rubric.fingerprint,) if rubric else question.instructions
        if standard not in self._recipes:
            self._recipes[standard] = recipe_fingerprint(question)
        recipe = self._recipes[standard]
        content = question.response.whole_fingerprint
        scope = [question.scope] if question.scope is Scope.CONVERSATION else []
        return fingerprint(_METHOD, self._weights, recipe, content, *scope)

    def estimate_tokens(self, question: Question) -> int:
        return 0 if _refusal(question) else sum(map(size, _plan(question).prompts))

    def price(self, input_tokens: int, output_tokens: int | None) -> float:
        return 0.0

    def caveats(self, rubric: Rubric) -> list[str]:
        return caveats(rubric)

    async def judge(self, question: Question) -> Judgement:
        if fault := _refusal(question):
            return Judgement(error=fault, usd=0.0)
        planned = await asyncio.to_thread(_plan, question)
        if not planned.steps:
            return Judgement(error=_nothing_to_check(planned), usd=0.0)
        if question.scope is Scope.RESPONSE and not question.response.text.strip():
            empty = self._conclude(question, planned, {})
            return replace(empty, rationale="The response is empty, so no check is met.")
        if not planned.prompts:
            return self._conclude(question, planned, {})
        return await self._ask(question, planned)

    def from_cache(self, question: Question, stored: Judgement) -> Judgement:
        """Answers of stored format 0001 have their checks, and no score."""
        if stored.score is not None or not (question.rubric and stored.checks):
            return stored
        score = scoring.fine_score(_plan(question), stored.checks, question.rubric.scale)
        return replace(stored, score=score)

    async def aclose(self) -> None:
        if self._loading:
            loading, self._loading = self._loading, None
            await loading.aclose()

    async def _ask(self, question: Question, planned: Plan) -> Judgement:
        from evenhand.judges.local.loading import Loading

        self._loading = self._loading or Loading(self._model, self._listener)
        batcher = await self._loading.batcher()
        started = time.perf_counter()
        prompts = planned.prompts
        tokens = [batcher.model.tokens(prompt) for prompt in prompts]
        if (longest := max(map(len, tokens))) > LONGEST_PROMPT:
            return Judgement(
                error=f"One check comes to {longest:,} tokens, and the embedded judge reads "
                f"{LONGEST_PROMPT:,} at once. Shorten the check or the text, or use a hosted "
                "judge.",
                usd=0.0,
            )
        answers = dict(zip(prompts, await batcher.probabilities(tokens), strict=True))
        return replace(
            self._conclude(question, planned, answers),
            prompt=Prompt("", "\n\n".join(f"[{n}] {text}" for n, text in enumerate(prompts, 1))),
            reply="\n".join(f"[{n}] yes: {p:.4f}" for n, p in enumerate(answers.values(), 1)),
            input_tokens=sum(map(len, tokens)),
            output_tokens=len(tokens),
            seconds=time.perf_counter() - started,
        )

    def _conclude(
        self, question: Question, planned: Plan, answers: Mapping[str, float]
    ) -> Judgement:
        found = scoring.findings(planned, answers)
        checks = {finding.step.name: round(finding.probability, 4) for finding in found}
        scale = question.rubric.scale if question.rubric else None
        return Judgement(
            grade=scoring.grade(found, scale) if scale else None,
            score=scoring.fine_score(planned, checks, scale) if scale else None,
            passed=None if question.rubric else all(f.probability >= scoring.HOLDS for f in found),
            rationale=scoring.rationale(planned, found),
            checks=checks,
            model=self._model,
            usd=0.0,
        )


def _refusal(question: Question) -> str | None:
    exchange, _ = as_one_exchange(question.response, question.scope)
    return too_long(exchange, question.scope) or refusal(exchange)


def _plan(question: Question) -> Plan:
    exchange, notes = as_one_exchange(question.response, question.scope)
    planned = plan(exchange, topics(question))
    return replace(planned, notes=[*notes, *planned.notes])


def _nothing_to_check(planned: Plan) -> str:
    missing = " or ".join(dict.fromkeys(planned.unchecked.values()))
    return (
        f"The embedded judge cannot check {', '.join(planned.unchecked)} in a case with no "
        f"{missing}. Fill in that column, or use another rubric or judge."
    )
