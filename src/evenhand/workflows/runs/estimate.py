"""What a run would cost, worked out without a call or a write."""

from collections.abc import Iterator
from dataclasses import dataclass

from evenhand.domain import grading_rules as rules
from evenhand.domain.checks import Ask, check, follow_up
from evenhand.domain.cost import Cost, Tokens
from evenhand.domain.judgement import Question
from evenhand.domain.response import Message, Reply
from evenhand.store import judgements
from evenhand.store.sql import batches
from evenhand.store.workspace import Workspace
from evenhand.workflows.judging.cost import expected_tokens, expected_usd
from evenhand.workflows.judging.questions import question_in_run
from evenhand.workflows.runs.blueprint import Blueprint
from evenhand.workflows.runs.launching import Ready

ASSUMED_ANSWER_WORDS = 120
_UNKNOWN_REPLY = Reply(messages=(Message("word " * ASSUMED_ANSWER_WORDS, ({},)),))


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate:
    judge: str
    agent: str | None
    cases: int
    agent_calls: int
    judge_calls: int
    """Those still to be made."""
    cached: int
    input_tokens: int
    """Roughly. An agent's unknown answer is taken to be of ordinary length."""
    cost: Cost
    """Roughly, and without any hidden reasoning."""


def estimate(store: Workspace | None, ready: Ready) -> Estimate:
    blueprint, judge = ready.blueprint, ready.callees.judge
    plan = blueprint.plan
    calls = cached = 0
    tokens = Tokens()
    for batch in batches(_questions(blueprint)):
        keyed = [(key, question) for question in batch if (key := judge.cache_key(question))]
        known: set[str] = set()
        if store and plan.cache and plan.agent is None:
            with store.reading() as db:
                known = set(judgements.cached(db, (key for key, _ in keyed)))
        unpaid = [question for key, question in keyed if key not in known]
        calls += len(unpaid)
        cached += len(keyed) - len(unpaid)
        tokens = sum((expected_tokens(judge, question) for question in unpaid), tokens)
    turns = sum(1 + (follow_up(case) is not None) for case in blueprint.checked_cases())
    return Estimate(
        judge=judge.name,
        agent=plan.agent,
        cases=len(blueprint.case_set.cases),
        agent_calls=turns * plan.repeat if plan.agent else 0,
        judge_calls=calls,
        cached=cached,
        input_tokens=tokens.input,
        cost=Cost(expected_usd(judge, calls, tokens)),
    )


def _questions(blueprint: Blueprint) -> Iterator[Question]:
    plan = blueprint.plan
    for case in blueprint.case_set.cases:
        past = rules.Past.of(case)
        for step in (case.steps or (case,)) if rules.is_run(case, plan.mode) else ():
            reply = step.recorded_reply
            if plan.agent:
                reply = Reply(messages=_UNKNOWN_REPLY.messages * ((step.message_position or 0) + 1))
            if reply is None:
                break
            response = rules.response_of(step, reply, past)
            past = past.then(step, reply)
            if isinstance(ask := check(step, reply), Ask):
                for rubric in blueprint.rubrics_for(step):
                    for repeat in range(plan.repeat):
                        yield question_in_run(plan, step, response, ask, rubric, repeat)
