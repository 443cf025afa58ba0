"""Asks a hosted model for JSON that fits a schema."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from evenhand.calls.pacing import MakePacer, Rate
from evenhand.calls.retry import CallError, Retrier, Transient
from evenhand.domain.events import Listener
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.judgement import Prompt
from evenhand.judges.hosted.apis import Completion, Json, parameters_of
from evenhand.judges.hosted.dialect import Dialect
from evenhand.judges.hosted.negotiation import Negotiator
from evenhand.judges.hosted.providers import Provider
from evenhand.judges.hosted.reply import find_object, storable
from evenhand.judges.settings import JudgeSettings
from evenhand.judges.templates import fill

T = TypeVar("T")

MAX_TOKENS = 4096
"""Far more than an answer takes, because a model's hidden reasoning counts too."""
SMALLEST_CONTEXT = 2048


@dataclass(frozen=True, slots=True, kw_only=True)
class Ask(Generic[T]):
    prompt: Prompt
    """It should describe the JSON too, for servers that take no schema."""
    schema: Json
    """Every property required, no others allowed, and no `minimum` or `maximum`."""
    read: Callable[[Json], T]
    """Raises ValueError, with a clause that says why, if the object will not do."""
    max_tokens: int = MAX_TOKENS
    """The user's setting, if there is one, overrides it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer(Generic[T]):
    """Either `value` or `error` is set. The tokens and seconds cover every attempt."""

    value: T | None = None
    error: str | None = None
    prompt: Prompt
    reply: str | None = None
    model: str | None = None
    parameters: dict[str, Any] | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0


class ChatModel:
    """Making one contacts nothing. It is used in one event loop."""

    def __init__(
        self, provider: Provider, settings: JudgeSettings, listener: Listener, make_pacer: MakePacer
    ) -> None:
        self._provider = provider
        self._client = provider.client
        self._max_tokens = settings.max_tokens
        self.name = provider.client.endpoint.name
        self.concurrency = settings.concurrency or provider.concurrency
        # A request keeps its seat while it negotiates, so those behind it start out wiser.
        self._seats = asyncio.Semaphore(self.concurrency)
        pacer = make_pacer(self.name, Rate(per_minute=settings.rpm))
        retrier = Retrier(pacer, self.concurrency, listener)
        self._negotiator = Negotiator(self.name, provider.dialect, retrier, listener)

    def cache_key(self, ask: Ask[Any], repeat: int = 0) -> str:
        """Of the request as first intended, so that it is known before any call."""
        body = self._body(ask, ask.prompt, self._provider.dialect)
        return fingerprint(self._client.endpoint.address, body, repeat)

    async def ask(self, ask: Ask[T]) -> Answer[T]:
        """One request's fault comes back as `Answer.error`. One that all would meet raises Halt."""
        first, fault = await self._ask_once(ask, ask.prompt)
        if fault is None:
            return first
        # The same words would draw the same reply. The case stays last.
        reminder = replace(ask.prompt, case=fill("ask_again", fault=fault, case=ask.prompt.case))
        second, _ = await self._ask_once(ask, reminder)
        return replace(
            second,
            reply=first.reply if second.reply is None else second.reply,
            input_tokens=first.input_tokens + second.input_tokens,
            output_tokens=first.output_tokens + second.output_tokens,
            seconds=first.seconds + second.seconds,
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _ask_once(self, ask: Ask[T], prompt: Prompt) -> tuple[Answer[T], str | None]:
        """The answer and, if asking again might mend it, what was wrong with the reply."""
        try:
            async with self._seats:
                completion, dialect, seconds = await self._negotiator.send(
                    lambda dialect: self._complete(ask, prompt, dialect)
                )
        except CallError as failure:
            return Answer(error=str(failure), prompt=prompt), None
        reply = storable(self._client.secrets.redact(completion.text))
        value, fault = None, None
        error = self._cut_prompt(completion, prompt) or self._bad_ending(completion, ask)
        if error is None:
            try:
                value = ask.read(find_object(reply, ask.schema["properties"]))
            except ValueError as unusable:
                fault = str(unusable).rstrip(".")
                error = f"The reply of {self.name} could not be used: {fault}. {_quote(reply)}"
        return Answer(
            value=value,
            error=error and error.strip(),
            prompt=prompt,
            reply=reply,
            model=completion.model and storable(completion.model),
            parameters=parameters_of(self._limit(ask), dialect),
            input_tokens=completion.input_tokens,
            output_tokens=completion.output_tokens,
            seconds=seconds,
        ), fault

    async def _complete(
        self, ask: Ask[T], prompt: Prompt, dialect: Dialect
    ) -> tuple[Completion, Dialect, float]:
        start = time.perf_counter()
        document = await self._client.post(self._body(ask, prompt, dialect))
        completion = self._provider.api.read(document)
        if completion is None:
            raise Transient(f"{self.name} answered with no message.")
        return completion, dialect, time.perf_counter() - start

    def _body(self, ask: Ask[Any], prompt: Prompt, dialect: Dialect) -> Json:
        request = self._provider.api.request(prompt, ask.schema, self._limit(ask), dialect)
        return {"model": self._client.endpoint.model, **request}

    def _limit(self, ask: Ask[Any]) -> int:
        return self._max_tokens or ask.max_tokens

    def _bad_ending(self, completion: Completion, ask: Ask[Any]) -> str | None:
        match completion.ending:
            case None:
                return None
            case "length":
                return (
                    f"The reply of {self.name} was cut off at the token limit "
                    f"({self._limit(ask):,}). Raise the setting max_tokens."
                )
            case "refusal":
                said = storable(self._client.secrets.redact(completion.text))
                return f"{self.name} refused to answer. {_quote(said)}"
            case "content_filter":
                return f"The content filter of {self.name} withheld the reply."
            case "model_context_window_exceeded":
                return f"The text is too long for {self.name}, which had no room left to reply."
        return f"{self.name} stopped before it had answered ({completion.ending[:60]!r})."

    def _cut_prompt(self, completion: Completion, prompt: Prompt) -> str | None:
        """A server that cuts a prompt reports a full context, or fewer tokens than words."""
        read = completion.input_tokens
        if not self._provider.cuts_prompts or read < SMALLEST_CONTEXT - 1:
            return None
        words = len(prompt.instructions.split()) + len(prompt.case.split())
        if read >= words and 1 not in (read.bit_count(), (read + 1).bit_count()):
            return None
        return (
            f"The text is too long for {self.name}, which read only {read:,} tokens of it. "
            "Restart Ollama with a larger OLLAMA_CONTEXT_LENGTH."
        )


def _quote(reply: str) -> str:
    text = " ".join(reply[:1000].split())
    return f"It said: {text[:200]}{'…' if len(text) > 200 else ''}" if text else ""
