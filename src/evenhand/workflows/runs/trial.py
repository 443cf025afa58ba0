"""One trial: get the agent's reply to a case, check it, and note the results."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace

from evenhand.agents.protocol import Agent, AgentError
from evenhand.domain import grading_rules as rules
from evenhand.domain import multi_turn
from evenhand.domain.case import Case, CaseType
from evenhand.domain.checks import check, follow_up
from evenhand.domain.response import Reply, Response
from evenhand.domain.result import Finding, Outcome, StepResult
from evenhand.domain.rubric import Rubric, RubricVersion
from evenhand.domain.run import Plan
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.store.trials import Answered, Settled, Trial
from evenhand.workflows.judging.asking import Judging
from evenhand.workflows.judging.ledger import Ledger
from evenhand.workflows.judging.questions import question_in_run
from evenhand.workflows.judging.task_pool import TaskPool

Ask = Callable[[Case], Awaitable[Reply]]
"""Gets the reply to a case or a step, within one conversation."""

_NOT_GRADED = "Refinement mode runs only generative answers."


class TrialRunner:
    def __init__(
        self,
        plan: Plan,
        versions: Mapping[int, RubricVersion],
        agent: Agent | None,
        agent_seats: asyncio.Semaphore,
        judging: Judging,
        ledger: Ledger,
        pool: TaskPool,
    ) -> None:
        self.replies_paid_for = 0
        self._plan = plan
        self._versions = versions
        self._agent = agent
        self._judging = judging
        self._ledger = ledger
        self._pool = pool
        self._agent_seats = agent_seats

    async def run(self, trial: Trial) -> str | None:
        """Gives the error that it ended in, if any."""
        await self._ledger.keep_up()
        if not rules.is_run(trial.case, self._plan.mode):
            return self._settle_all(trial, Finding(outcome=Outcome.SKIPPED, rationale=_NOT_GRADED))
        try:
            if trial.case.type is CaseType.MULTI_TURN:
                return await self._run_steps(trial)
            return await self._run_single(trial)
        except AgentError as fault:
            return self._settle_all(trial, Finding(outcome=Outcome.ERROR, error=str(fault)))

    async def _run_single(self, trial: Trial) -> str | None:
        case, error = trial.case, None
        async with self._conversation(trial) as ask:
            reply = await ask(case)
            response = rules.response_of(case, reply)
            self._keep(trial, [reply], response)
        for slot in trial.slots:
            finding = await self._check(trial, case, reply, response, slot.rubric_version_id)
            self._ledger.entries.settled.append(Settled(slot.position, finding))
            error = error or finding.error
        return error

    async def _run_steps(self, trial: Trial) -> str | None:
        case = trial.case
        past = rules.Past.of(case)
        replies: list[Reply] = []
        steps: list[StepResult] = []
        async with self._conversation(trial) as ask:
            for step in case.steps:
                try:
                    replies.append(await ask(step))
                except AgentError as fault:
                    failure = Finding(outcome=Outcome.ERROR, error=str(fault))
                    steps.append(_step_result(step, None, None, failure))
                    break
                response = rules.response_of(step, replies[-1], past)
                checked = await self._check_step(trial, step, replies[-1], response)
                steps += checked
                past = past.then(step, replies[-1])
                halted = any(map(multi_turn.halts, checked))
                if halted or step is case.steps[-1]:
                    # Half a conversation cannot be taken up again, so only a whole one is kept.
                    self._keep(trial, replies, replace(response, case=case.id, group=case.group))
                    break
        finding = multi_turn.overall(steps)
        reached = {step.case for step in steps}
        unasked = Finding(outcome=Outcome.SKIPPED, rationale="The conversation ended earlier.")
        steps += [_step_result(s, None, None, unasked) for s in case.steps if s.id not in reached]
        return self._settle_all(trial, finding, tuple(steps))

    async def _check_step(
        self, trial: Trial, step: Case, reply: Reply, response: Response
    ) -> list[StepResult]:
        plan = self._plan
        return [
            _step_result(
                step,
                response.text,
                None if version_id is None else self._versions[version_id].rubric,
                await self._check(trial, step, reply, response, version_id),
            )
            for version_id in rules.rubrics_for(step, plan.mode, plan.rubrics, plan.case_rubrics)
        ]

    async def _check(
        self, trial: Trial, case: Case, reply: Reply, response: Response, version_id: int | None
    ) -> Finding:
        checked = check(case, reply)
        if isinstance(checked, Finding):
            return checked
        rubric = None if version_id is None else self._versions[version_id].rubric
        question = question_in_run(self._plan, case, response, checked, rubric, trial.repeat)
        if fault := rules.nothing_to_grade(response, question.scope):
            return Finding(outcome=Outcome.ERROR, error=fault)
        judgement, grade, judgement_id, _ = await self._judging.ask(question)
        passing_grade = self._plan.passing_grade_of(case, rubric)
        return rules.finding_of(judgement, grade, passing_grade, judgement_id)

    @asynccontextmanager
    async def _conversation(self, trial: Trial) -> AsyncIterator[Ask]:
        if trial.replies is not None or self._agent is None:
            yield self._replay(trial)
            return
        async with self._pool.seat(self._agent_seats), self._agent.converse(trial.case) as talk:

            async def ask(case: Case) -> Reply:
                reply = await talk.say(case)
                payload = follow_up(case)
                return reply if payload is None else await talk.submit(payload)

            yield ask

    def _replay(self, trial: Trial) -> Ask:
        """Answers from what was said before: by the agent, or in the file."""
        kept = iter(trial.replies or ())

        async def ask(case: Case) -> Reply:
            if self._plan.agent is not None:
                if reply := next(kept, None):
                    return reply
                raise AgentError(
                    "The earlier run holds no answer to this. Resume that run, and then this one."
                )
            if reply := case.recorded_reply:
                return reply
            if trial.response_key is not None:
                return Reply(messages=())  # a recorded judge needs no text
            raise AgentError("The case has no response. Fill it in, or name an agent to ask.")

        return ask

    def _keep(self, trial: Trial, replies: list[Reply], response: Response) -> None:
        if self._agent is None or trial.replies is not None:
            return
        self.replies_paid_for += 1
        key = response.key if self._plan.has_ids else response.anonymous_key()
        self._ledger.entries.responses.append((key, response))
        self._ledger.entries.answered.append(
            Answered(trial=trial.number, replies=tuple(replies), response_key=key)
        )

    def _settle_all(
        self, trial: Trial, finding: Finding, steps: tuple[StepResult, ...] = ()
    ) -> str | None:
        self._ledger.entries.settled += [Settled(s.position, finding, steps) for s in trial.slots]
        return finding.error


def _step_result(
    step: Case, text: str | None, rubric: Rubric | None, finding: Finding
) -> StepResult:
    return StepResult(
        case=step.id,
        utterance=step.utterance,
        response=text,
        critical=step.critical,
        rubric=rubric.name if rubric else None,
        finding=finding,
        scale=rubric.scale if rubric else ONE_TO_FIVE,
    )
