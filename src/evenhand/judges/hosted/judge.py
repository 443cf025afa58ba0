"""A judge that puts each question to a hosted model."""

from dataclasses import replace
from functools import partial

from evenhand.domain.cost import Tokens
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.judgement import Judgement, Prompt, Question
from evenhand.domain.rubric import Rubric
from evenhand.judges.hosted import verdict
from evenhand.judges.hosted.chat import MAX_TOKENS, Ask, ChatModel
from evenhand.judges.hosted.verdict import Verdict
from evenhand.judges.prompt import describe_case, instructions_for, is_in_turns, opening_length

MOST_TASKS_KEPT = 256


class HostedJudge:
    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self._tasks: dict[object, tuple[Ask[Verdict], str]] = {}

    @property
    def name(self) -> str:
        return self._model.name

    @property
    def concurrency(self) -> int:
        return self._model.concurrency

    def cache_key(self, question: Question) -> str:
        _, task_key = self._task(question)
        return fingerprint(task_key, describe_case(question), question.repeat)

    def estimate_tokens(self, question: Question) -> int:
        return self._ask(question).prompt.tokens

    def price(self, input_tokens: int, output_tokens: int | None) -> float | None:
        if output_tokens is None:
            output_tokens = self._model.max_tokens or MAX_TOKENS
        return self._model.price(Tokens(input_tokens, output_tokens))

    def caveats(self, rubric: Rubric) -> list[str]:
        return []

    async def judge(self, question: Question) -> Judgement:
        answer = await self._model.ask(self._ask(question))
        grade, passed, rationale, score = answer.value or Verdict()
        return Judgement(
            grade=grade,
            passed=passed,
            error=answer.error,
            score=score,
            rationale=rationale,
            prompt=answer.prompt,
            reply=answer.reply,
            model=answer.model,
            parameters=answer.parameters,
            input_tokens=answer.tokens.input,
            cached_input_tokens=answer.tokens.cache_read,
            output_tokens=answer.tokens.output,
            usd=answer.usd,
            seconds=answer.seconds,
        )

    def from_cache(self, question: Question, stored: Judgement) -> Judgement:
        return stored

    async def aclose(self) -> None:
        await self._model.aclose()

    def _ask(self, question: Question) -> Ask[Verdict]:
        task, _ = self._task(question)
        prompt = Prompt(task.prompt.instructions, describe_case(question), opening_length(question))
        return replace(task, prompt=prompt)

    def _task(self, question: Question) -> tuple[Ask[Verdict], str]:
        """The request without its case, and the key of that. Most questions share one."""
        rubric_text = question.rubric.text_fingerprint if question.rubric else None
        form = (question.explain, question.scored, is_in_turns(question))
        kind = (rubric_text, question.instructions, form)
        if kind not in self._tasks:
            if len(self._tasks) >= MOST_TASKS_KEPT:
                self._tasks.clear()
            task = _task_for(question)
            self._tasks[kind] = task, self._model.cache_key(task)
        return self._tasks[kind]


def _task_for(question: Question) -> Ask[Verdict]:
    prompt = Prompt(instructions_for(question), "")
    if question.rubric is None:
        return Ask(prompt=prompt, schema=verdict.PASSED_SCHEMA, read=verdict.read_passed)
    scale, scored = question.rubric.scale, question.scored
    return Ask(
        prompt=prompt,
        schema=verdict.grade_schema(scale, explain=question.explain, scored=scored),
        read=partial(verdict.read_grade, scale=scale, scored=scored),
    )
