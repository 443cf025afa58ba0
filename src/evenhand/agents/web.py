"""HTTP for the agents that speak it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp.http import HttpProcessingError

from evenhand.agents.settings import SECRET_NAME
from evenhand.calls.retry import CallError, RateLimited, Transient, Unreachable, retry_after
from evenhand.calls.secrets import Secrets, public_url

LARGEST_ANSWER = 16 * 2**20
TOO_LARGE = f"The agent's answer is larger than {LARGEST_ANSWER // 2**20} MB."
TIMEOUT = aiohttp.ClientTimeout(total=None, sock_connect=10)
"""The whole turn has a time-out of its own."""

_LONGEST_QUOTE = 300
_LONGEST_PLAIN_VALUE = 19


class Interrupted(Transient):
    """A passing fault that may have come after the agent heard the request."""


class Unconfirmed(Transient):
    """The same, for a request that must not be heard twice. Many in a row still stop the run."""

    attempts = 1


@contextmanager
def sent_once() -> Iterator[None]:
    try:
        yield
    except Interrupted as fault:
        raise Unconfirmed(
            f"{fault} The agent may have acted on the message, so it was not sent again. "
            "Resume the run to ask afresh."
        ) from None


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    content_type: str
    text: str

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    def json(self) -> Any:
        """None where the body is not JSON."""
        try:
            return json.loads(self.text, parse_constant=lambda _: None)
        except ValueError:
            return None

    def quote(self, secrets: Secrets) -> str:
        """The status and the start of the body."""
        body = "" if self.content_type == "text/html" else secrets.redact(self.text)
        body = " ".join(body[: 4 * _LONGEST_QUOTE].split())[:_LONGEST_QUOTE]
        return f"HTTP {self.status}: {body}" if body else f"HTTP {self.status}"


class Web:
    """Keeps no cookies, so that cases cannot affect each other, and follows no redirects."""

    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None
        self._proxy_for = cache(proxy_for)

    async def request(self, method: str, url: str, **options: Any) -> Answer:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=TIMEOUT,
        )
        proxy = self._proxy_for(origin(url))
        with network_faults(url):
            async with self._session.request(
                method, url, allow_redirects=False, proxy=proxy, **options
            ) as response:
                return await read(response)

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()


async def read(response: aiohttp.ClientResponse) -> Answer:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > LARGEST_ANSWER:
            raise CallError(TOO_LARGE)
    try:
        text = body.decode(response.charset or "utf-8", errors="replace")
    except LookupError:
        raise CallError("The agent's answer names an unknown charset. Send UTF-8.") from None
    text = text.removeprefix("\ufeff")
    return Answer(response.status, response.headers, response.content_type, text)


@contextmanager
def network_faults(url: str) -> Iterator[None]:
    """aiohttp's own messages may hold the whole address, so they are not passed on."""
    try:
        yield
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as fault:
        reason = getattr(fault, "os_error", None) or "no answer"
        raise Unreachable(
            f"Could not reach {public_url(url)} ({reason}). "
            "Check the address and the network, and that the agent is running."
        ) from None
    except (aiohttp.ClientError, HttpProcessingError) as fault:
        raise Interrupted(
            f"The connection to {public_url(url)} broke ({type(fault).__name__})."
        ) from None


def passing_fault(answer: Answer, who: str, quote: str) -> Transient | None:
    if answer.status == 429:
        return RateLimited(
            f"{who} is limiting the rate of calls ({quote}). Lower the setting agent_rpm.",
            retry_after(answer.headers),
        )
    if answer.status in (408, 502, 503, 504):
        # A gateway's 502 or 504 says that it passed the request on.
        kind = Interrupted if answer.status in (502, 504) else Transient
        return kind(f"{who} failed or is unavailable ({quote}).", retry_after(answer.headers))
    return None


def origin(url: str) -> str:
    return public_url(urlsplit(url)._replace(path="").geturl())


def proxy_for(url: str) -> str | None:
    """aiohttp's `trust_env` would do this on a thread for each request, and send ~/.netrc too."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    proxy = getproxies().get(parts.scheme)
    direct = not proxy or host in ("localhost", "127.0.0.1", "::1") or proxy_bypass(host)
    return None if direct else proxy


def credentials(values: Mapping[str, str]) -> list[str]:
    """Those that look secret. Hiding the `english` of `?lang=english` would change replies."""
    return [
        part
        for name, value in values.items()
        if SECRET_NAME.search(name) or len(value) > _LONGEST_PLAIN_VALUE
        for part in (value, value.rpartition(" ")[2])
    ]


def credentials_in(url: str) -> list[str]:
    parts = urlsplit(url)
    login = unquote(parts.password or parts.username or "")
    return [login, *credentials(dict(parse_qsl(parts.query)))]
