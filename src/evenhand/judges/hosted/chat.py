"""Asks a hosted model for JSON that fits a schema."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from evenhand.calls.faults import TooLong
from evenhand.calls.pacing import MakePacer, Rate
from evenhand.calls.retry import CallError, Retrier, Transient
from evenhand.domain.cost import Tokens, total
from evenhand.domain.events import Listener
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.judgement import Prompt
from evenhand.judges.hosted.apis import Completion, Json, parameters_of
from evenhand.judges.hosted.dialect import Dialect
from evenhand.judges.hosted.gateways import SubstitutionWatch, charged
from evenhand.judges.hosted.negotiation import Negotiator
from evenhand.judges.hosted.prices import list_price
from evenhand.judges.hosted.providers import Provider
from evenhand.judges.hosted.reply import find_object, storable
from evenhand.judges.settings import JudgeSettings
from evenhand.judges.templates import fill

T = TypeVar("T")

MAX_TOKENS = 4096
"""Far more than an answer takes, because a model's hidden reasoning counts too."""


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
    """Either `value` or `error` is set. The tokens, money and seconds cover every attempt."""

    value: T | None = None
    error: str | None = None
    prompt: Prompt
    reply: str | None = None
    model: str | None = None
    parameters: dict[str, Any] | None = None
    tokens: Tokens = field(default_factory=Tokens)
    usd: float | None = 0.0
    seconds: float = 0.0


class ChatModel:
    """Making one contacts nothing. It is used in one event loop."""

    def __init__(
        self, provider: Provider, settings: JudgeSettings, listener: Listener, make_pacer: MakePacer
    ) -> None:
        self._provider = provider
        self._client = provider.client
        self.max_tokens = settings.max_tokens
        self.name = provider.client.endpoint.name
        self._own_price = settings.prices.get(self.name)
        self.concurrency = settings.concurrency or provider.concurrency
        # A request keeps its seat while it negotiates, so those behind it start out wiser.
        self._seats = asyncio.Semaphore(self.concurrency)
        pacer = make_pacer(self.name, Rate(per_minute=settings.rpm))
        retrier = Retrier(pacer, self.concurrency, listener)
        self._negotiator = Negotiator(self.name, provider.dialect, retrier, listener)
        # An Azure deployment is named as its owner likes.
        expected = None if provider.maker == "azure" else provider.client.endpoint.model
        self._watch = SubstitutionWatch(self.name, expected, listener)

    def cache_key(self, ask: Ask[Any], repeat: int = 0) -> str:
        """Of the request as first intended, so that it is known before any call."""
        body = self._body(ask, ask.prompt, self._provider.dialect)
        return fingerprint(self._client.endpoint.address, body, repeat)

    def price(self, tokens: Tokens, reported_model: str | None = None) -> float | None:
        """In dollars. None if neither the user nor the table of list prices gives one."""
        if self._own_price:
            return self._own_price.of(tokens)
        if (maker := self._provider.maker) is None:
            return 0.0
        endpoint = self._client.endpoint
        # The reported name first, since a deployment or a gateway may call a model anything.
        models = filter(None, (reported_model, endpoint.model))
        prices = (list_price(tokens, model, endpoint.address, maker) for model in models)
        return next((price for price in prices if price is not None), None)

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
            tokens=first.tokens + second.tokens,
            usd=total(first.usd, second.usd),
            seconds=first.seconds + second.seconds,
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _ask_once(self, ask: Ask[T], prompt: Prompt) -> tuple[Answer[T], str | None]:
        """The answer and, if asking again might mend it, what was wrong with the reply."""
        try:
            async with self._seats:
                completion, dialect, usd, seconds = await self._negotiator.send(
                    lambda dialect: self._complete(ask, prompt, dialect),
                    lambda dialect, said: dialect.fitted(said, prompt.tokens, self._limit(ask)),
                )
        except CallError as failure:
            fix = self._provider.context_fix if isinstance(failure, TooLong) else ""
            return Answer(error=f"{failure} {fix}".strip(), prompt=prompt), None
        reply = storable(self._client.secrets.redact(completion.text))
        value, fault = None, None
        error = self._bad_ending(completion, ask, dialect)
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
            tokens=completion.tokens,
            usd=usd,
            seconds=seconds,
        ), fault

    async def _complete(
        self, ask: Ask[T], prompt: Prompt, dialect: Dialect
    ) -> tuple[Completion, Dialect, float | None, float]:
        start = time.perf_counter()
        reply = await self._client.post(self._body(ask, prompt, dialect) | self._provider.extra)
        seconds = time.perf_counter() - start
        completion = self._provider.api.read(reply.document)
        if completion is None:
            said = storable(self._client.secrets.redact(json.dumps(reply.document)))
            raise Transient(f"{self.name} answered with no message. {_quote(said)}")
        cut_off = completion.ending == "length"
        if dialect.sets_context and cut_off and completion.tokens.output < self._limit(ask):
            raise TooLong(_no_room(self.name), "")
        model = completion.model and storable(self._client.secrets.redact(completion.model))[:100]
        self._watch.see(model, reply.headers)
        return completion, dialect, self._paid(completion, charged(reply)), seconds

    def _paid(self, completion: Completion, charge: float | None) -> float | None:
        if charge is not None and not self._own_price:
            return charge
        if completion.tokens.input:
            return self.price(completion.tokens, completion.model)
        # The server gave no counts, so only a model that is free has a known cost.
        return 0.0 if self.price(Tokens(1, 1)) == 0 else None

    def _body(self, ask: Ask[Any], prompt: Prompt, dialect: Dialect) -> Json:
        request = self._provider.api.request(prompt, ask.schema, self._limit(ask), dialect)
        return {"model": self._client.endpoint.model, **request}

    def _limit(self, ask: Ask[Any]) -> int:
        return self.max_tokens or ask.max_tokens

    def _bad_ending(self, completion: Completion, ask: Ask[Any], dialect: Dialect) -> str | None:
        if completion.filtered:
            why = (completion.ending or "").removeprefix("content_filter").strip(": ")[:60]
            return f"The content filter of {self.name} withheld the reply{why and f' ({why})'}."
        match completion.ending:
            case None:
                return None
            case "length" if dialect.room:
                return _no_room(self.name)
            case "length":
                return (
                    f"The reply of {self.name} was cut off at the token limit "
                    f"({self._limit(ask):,}). Raise the setting max_tokens."
                )
            case "refusal":
                said = storable(self._client.secrets.redact(completion.text))
                return f"{self.name} refused to answer. {_quote(said)}"
            case "model_context_window_exceeded":
                return _no_room(self.name)
        return f"{self.name} stopped before it had answered ({completion.ending[:60]!r})."


def _no_room(name: str) -> str:
    return f"The text is too long for {name}, which had no room left to reply."


def _quote(reply: str) -> str:
    text = " ".join(reply[:1000].split())
    return f"It said: {text[:200]}{'…' if len(text) > 200 else ''}" if text else ""
