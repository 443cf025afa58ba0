"""What every agent shares: limits, retries, time-outs, screening and secrecy."""

import asyncio
import os
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from evenhand.agents.backend import Backend, Prompt
from evenhand.agents.protocol import AgentError, Conversation
from evenhand.agents.screening import refuse_sign_in, screen, scrub
from evenhand.agents.settings import SECRET_NAME, AgentSettings
from evenhand.calls.pacing import MakePacer, Rate
from evenhand.calls.retry import CallError, Retrier
from evenhand.domain.case import Case, CaseType
from evenhand.domain.errors import Halt
from evenhand.domain.events import Listener
from evenhand.domain.response import Message, Reply, Turn
from evenhand.formats.conversations.transcript import LeftOut, left_out_notes

DEFAULT_CONCURRENCY = 8
DEFAULT_TIMEOUT = 120.0
_SHORTEST_KEY = 12
_LONGEST_ERROR = 1000

_Send = Callable[[Prompt], Awaitable[Reply]]


class GuardedAgent:
    def __init__(
        self,
        name: str,
        backend: Backend,
        settings: AgentSettings,
        listener: Listener,
        make_pacer: MakePacer,
    ) -> None:
        self.name = name
        self.concurrency = settings.concurrency or DEFAULT_CONCURRENCY
        self.backend = backend
        self.variables = settings.variables
        self._timeout = settings.timeout or DEFAULT_TIMEOUT
        self._seats = asyncio.Semaphore(self.concurrency)
        pacer = make_pacer(f"agent {name}", Rate(settings.rpm, settings.rph))
        self._retrier = Retrier(pacer, self.concurrency, listener)
        self._listener = listener
        self._left_out = LeftOut()
        # An agent's own keys are unknown to us, and may turn up in what it raises or says.
        keys = (value for variable, value in os.environ.items() if SECRET_NAME.search(variable))
        backend.secrets.add(*(key for key in keys if len(key) >= _SHORTEST_KEY))

    @asynccontextmanager
    async def converse(self, case: Case) -> AsyncIterator[Conversation]:
        async with self._seats:
            conversation = _Conversation(self, case)
            try:
                yield conversation
            finally:
                conversation.line.hang_up()

    async def aclose(self) -> None:
        for note in left_out_notes(self._left_out):
            self._listener.notice(self.backend.secrets.redact(f"In the agent's replies: {note}"))
        await self.backend.aclose()

    async def exchange(self, send: _Send, prompt: Prompt) -> Reply:
        """One turn, paced and retried, with no secret in its reply or its error."""
        redact = self.backend.secrets.redact
        try:
            await self.backend.prepare()
            reply = await self._retrier.call(lambda: self._attempt(send, prompt))
            self._left_out.update(reply.left_out)
            return scrub(reply, redact)
        except CallError as fault:
            message = redact(str(fault))[:_LONGEST_ERROR]
            raise AgentError(message.encode(errors="replace").decode()) from None
        except Halt as halt:
            raise Halt(redact(str(halt))) from None

    async def _attempt(self, send: _Send, prompt: Prompt) -> Reply:
        allowed = self._timeout + prompt.wait_seconds + self.backend.settling_seconds
        started = time.perf_counter()
        try:
            async with asyncio.timeout(allowed):
                reply = await send(replace(prompt, timeout=self._timeout + prompt.wait_seconds))
        except TimeoutError:
            # Not retried: the agent may have acted, and slowness is a finding.
            raise CallError(
                f"The agent did not finish its answer in {self._timeout:g} s. "
                "Check the agent, or raise the setting agent_timeout."
            ) from None
        except RecursionError:
            raise CallError("The agent's reply is nested too deeply to read.") from None
        except AgentError as fault:
            raise CallError(str(fault)) from None
        except (TypeError, ValueError) as fault:
            raise CallError(f"The agent's answer could not be used: {fault}") from None
        if reply.seconds is None:
            return replace(reply, seconds=time.perf_counter() - started)
        return reply


class _Conversation:
    def __init__(self, agent: GuardedAgent, case: Case) -> None:
        self.line = agent.backend.line()
        self._agent = agent
        self._case = self._step = case
        self._is_open = False
        self._planned: tuple[str, ...] = ()
        self._state = Prompt(
            conversation_id=str(uuid.uuid4()), variables=agent.variables | (case.variables or {})
        )

    async def say(self, case: Case) -> Reply:
        self._step = case
        self._state = replace(
            self._state,
            variables=self._state.variables | (case.variables or {}),
            is_generative=case.type is CaseType.GENERATIVE_ANSWER,
        )
        greeting = () if self._is_open else await self._open(case)
        prompt = replace(
            self._state,
            utterance=case.utterance,
            context=case.context,
            wait_seconds=case.wait_seconds or 0.0,
        )
        return replace(await self._turn(prompt), greeting=greeting)

    async def submit(self, payload: Any) -> Reply:
        return await self._turn(replace(self._state, payload=payload))

    async def _open(self, first: Case) -> tuple[Message, ...]:
        self._is_open = True
        backend = self._agent.backend
        choices = (first.start_event, self._case.start_event, backend.starts_with_event)
        greeting: tuple[Message, ...] = ()
        if next(choice for choice in choices if choice is not None):
            greeted = await self._agent.exchange(self.line.greet, self._state)
            refuse_sign_in(greeted)
            greeting = greeted.messages
        history = self._case.history or first.history
        if not backend.remembers:
            self._state = replace(self._state, history=history)
            return greeting
        for turn in history:
            if turn.role == "user":
                await self._turn(replace(self._state, utterance=turn.text))
        return greeting

    async def _turn(self, prompt: Prompt) -> Reply:
        reply = await self._agent.exchange(self.line.send, prompt)
        screen(reply, self._step, is_copilot=self._agent.backend.is_copilot)
        said = (Turn("user", prompt.utterance), Turn("agent", reply.text))
        self._state = replace(self._state, history=self._state.history + said)
        if self._agent.backend.is_copilot:
            self._planned = tuple(dict.fromkeys(self._planned + (reply.tools or ())))
            # A step that only answers the agent's question is still under the earlier plan.
            if reply.tools is None and self._step.type is CaseType.PLAN_VALIDATION:
                return replace(reply, tools=self._planned or None)
        return reply
