"""Posts JSON to a model's API through its official SDK, and raises only our own errors."""

import asyncio
import json
import re
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from types import ModuleType
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote_to_bytes, urlsplit

from evenhand.calls.endpoint import Endpoint
from evenhand.calls.faults import fault_of, fault_within
from evenhand.calls.retry import CallError, TimedOut, Unreachable
from evenhand.domain.errors import Halt

CONNECT_TIMEOUT = 5.0
LARGEST_BODY = 8_000_000
OLDEST_OLLAMA = (0, 12, 6)
"""The first that can be told not to cut a prompt."""

TokenSource = Callable[[], Awaitable[str]]


class Reply(NamedTuple):
    document: dict[str, Any]
    headers: Mapping[str, str]


class _TooLarge(Exception):
    pass


class ModelClient(ABC):
    """The SDK takes a second or more to import, so that waits for the first call.

    Bodies go through the SDK's plain `post`. Its typed methods cost as much CPU again, and
    trust a compatible server to keep to the types.
    """

    _path: str

    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self.endpoint = endpoint
        self.secrets = endpoint.secrets()
        self._login = _basic_login(endpoint.url)
        self.secrets.add(*(value.removeprefix("Basic ") for value in self._login.values()))
        self._timeout = timeout
        self._opened: tuple[ModuleType, Any] | None = None
        self._opening = asyncio.Lock()

    async def post(self, body: Mapping[str, Any]) -> Reply:
        """One attempt. Raises Halt or a CallError, of which Transient is worth repeating."""
        sdk, client = self._opened or await self._open_once()
        from httpx2 import Response  # The SDK has loaded it by now.

        name = self.endpoint.name
        options = {"headers": await self._headers(sdk) | self._login}
        try:
            async with asyncio.timeout(self._timeout):
                reply = await client.post(self._path, body=body, cast_to=Response, options=options)
        except sdk.APIStatusError as error:
            reply = error.response
            raise fault_of(
                reply.status_code, reply.headers, reply.text, self.endpoint, self.secrets
            ) from None
        except (sdk.APIConnectionError, _TooLarge) as error:
            raise self._connection_fault(error) from None
        except TimeoutError:
            raise TimedOut(
                f"{name} gave no reply in {self._timeout:g} s. Raise the timeout to wait longer."
            ) from None
        except UnicodeEncodeError:
            raise CallError("The text holds half of a character, and cannot be sent.") from None
        return Reply(self._document(reply.content), reply.headers)

    async def aclose(self) -> None:
        if self._opened:
            (_, client), self._opened = self._opened, None
            await client.close()

    async def _open_once(self) -> tuple[ModuleType, Any]:
        async with self._opening:
            # In a thread, or the import would count against every other call's timeout.
            self._opened = self._opened or await asyncio.to_thread(self._open)
            return self._opened

    @abstractmethod
    def _open(self) -> tuple[ModuleType, Any]:
        """The SDK and its client."""

    async def _headers(self, sdk: ModuleType) -> dict[str, Any]:
        return {}

    def _client_options(self, sdk: ModuleType) -> dict[str, Any]:
        return {
            "base_url": self.endpoint.address,
            "default_query": dict(parse_qsl(urlsplit(self.endpoint.url).query)),
            "default_headers": self.endpoint.headers,
            "max_retries": 0,
            "timeout": sdk.Timeout(None, connect=CONNECT_TIMEOUT),
            "http_client": sdk.DefaultAioHttpClient(
                follow_redirects=False, event_hooks={"response": [_bound]}
            ),
        }

    def _connection_fault(self, error: BaseException) -> CallError:
        while error.__cause__:
            error = error.__cause__
        if isinstance(error, _TooLarge):
            return CallError(
                f"{self.endpoint.name} sent more than {LARGEST_BODY // 10**6} MB in one reply, "
                "which is the limit. Check that the address is a model's API."
            )
        reason = self.secrets.redact(str(error))[:200] or type(error).__name__
        endpoint = self.endpoint
        return Unreachable(
            f"Could not reach {endpoint.name} at {endpoint.address} ({reason}). "
            f"{endpoint.address_fix}"
        )

    def _document(self, content: bytes) -> dict[str, Any]:
        endpoint = self.endpoint
        try:
            document = json.loads(content)
        except (ValueError, RecursionError):
            document = None
        if not isinstance(document, dict):
            # Such as a proxy's sign-in page: the API itself has not been reached.
            raise Unreachable(
                f"{endpoint.address} answered, but not as a model's API does. "
                f"{endpoint.address_fix}"
            )
        if fault := fault_within(document, endpoint, self.secrets):
            raise fault
        return document


async def _bound(response: Any) -> None:
    """The SDK reads a whole body, an error's too, so its bytes are counted as they are unpacked."""
    unbounded = response.aiter_bytes

    async def bounded(chunk_size: int | None = None) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in unbounded(chunk_size):
            if (size := size + len(chunk)) > LARGEST_BODY:
                raise _TooLarge
            yield chunk

    response.aiter_bytes = bounded


def _basic_login(url: str) -> dict[str, str]:
    """A user and password in the address, as a header. aiohttp refuses them beside a key."""
    parts = urlsplit(url)
    if not (parts.username or parts.password):
        return {}
    login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return {"Authorization": f"Basic {b64encode(login).decode()}"}


class OpenAIClient(ModelClient):
    """Chat Completions, at OpenAI, Azure or a compatible server."""

    _path = "/chat/completions"

    def __init__(self, endpoint: Endpoint, timeout: float, token: TokenSource | None = None):
        super().__init__(endpoint, timeout)
        self._token = token

    def _open(self) -> tuple[ModuleType, Any]:
        import openai

        # Given no key, the SDK would send OPENAI_API_KEY to whichever server this is.
        key = self.endpoint.key or "none"
        return openai, openai.AsyncOpenAI(api_key=key, **self._client_options(openai))

    async def _headers(self, sdk: ModuleType) -> dict[str, Any]:
        key = self.endpoint.key
        if self._token:
            key = await self._token()
            self.secrets.add(key)
        return {"Authorization": f"Bearer {key}" if key else sdk.omit}


class OllamaClient(OpenAIClient):
    """Ollama's own API, which is plain JSON, so OpenAI's SDK can carry it."""

    _path = "/api/chat"
    _version: str | None = None

    async def post(self, body: Mapping[str, Any]) -> Reply:
        reply = await super().post(body)
        if self._version is None:
            self._version = await self._ask_version()
        # A build from source calls itself 0.0.0.
        if (0, 0, 0) < tuple(map(int, re.findall(r"\d+", self._version)[:3])) < OLDEST_OLLAMA:
            raise Halt(
                f"Ollama {self._version} drops part of a long prompt without a word, so its grades "
                f"cannot be trusted. Update it to {'.'.join(map(str, OLDEST_OLLAMA))} or later."
            )
        return reply

    async def _ask_version(self) -> str:
        """Empty where a proxy hides it."""
        sdk, client = await self._open_once()
        options = {"headers": await self._headers(sdk) | self._login, "timeout": CONNECT_TIMEOUT}
        try:
            content = await client.get("/api/version", cast_to=bytes, options=options)
        except (sdk.APIError, _TooLarge):
            return ""
        found = re.search(rb'"version": ?"([0-9.]{5,20})', content)
        return found[1].decode() if found else ""


class AnthropicClient(ModelClient):
    _path = "/v1/messages"

    def _open(self) -> tuple[ModuleType, Any]:
        import anthropic

        # Given no key, the SDK would search for other credentials.
        key = self.endpoint.key or "none"
        options = self._client_options(anthropic)
        return anthropic, anthropic.AsyncAnthropic(api_key=key, open_telemetry=False, **options)
