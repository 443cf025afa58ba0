"""Direct Line's addresses, credentials and errors."""

import asyncio
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from evenhand.agents.backend import required_secret
from evenhand.agents.protocol import AgentError
from evenhand.agents.settings import DirectLineSettings
from evenhand.agents.web import Answer, Interrupted, Web, credentials_in, origin, passing_fault
from evenhand.calls.endpoint import checked_url, read_url
from evenhand.calls.retry import CallError, Transient
from evenhand.calls.secrets import Secrets, public_url
from evenhand.domain.errors import Halt
from evenhand.formats.conversations.loose_json import dig

_ROOT = "/v3/directline"
_REGIONAL_SETTINGS = "/powervirtualagents/regionalchannelsettings?api-version=2022-03-01-preview"
_USUAL_LIFETIME = 1800


class Service:
    """What all of one agent's conversations share."""

    def __init__(self, settings: DirectLineSettings, secrets: Secrets) -> None:
        self.web = Web()
        self._settings = settings
        self._secrets = secrets
        self._lookup = asyncio.Lock()
        self._url = settings.url or (
            _regional(settings.region) if settings.region else read_url("DIRECTLINE_URL")
        )
        self.secret: str | None = None
        if settings.token_endpoint:
            secrets.add(*credentials_in(settings.token_endpoint))
        else:
            self.secret = required_secret(
                settings.secret_env,
                "the agent's Direct Line secret (in Copilot Studio: Settings, Security, "
                "Web channel security), or give the agent a token_endpoint in evenhand.toml",
            )
            secrets.add(self.secret)

    async def url(self) -> str:
        async with self._lookup:
            self._url = self._url or await self._find_region() or _regional("global")
        return self._url.rstrip("/").removesuffix(_ROOT) + _ROOT

    async def new_token(self) -> dict[str, Any]:
        endpoint = self._settings.token_endpoint or ""
        answer = await self.web.request("GET", endpoint)
        grant = answer.json()
        if answer.ok and isinstance(dig(grant, "token"), str):
            return dict(grant)
        said = f"HTTP {answer.status}" if answer.ok else answer.quote(self._secrets)
        raise _passing(answer, "The token endpoint", said) or Halt(
            f"{public_url(endpoint)} gave no token ({said}). Check token_endpoint. If the agent "
            "requires secured access, use its secret instead."
        )

    def fault(self, answer: Answer, bearer: str, *, starting: bool) -> Exception:
        said = answer.quote(Secrets(bearer))
        address = public_url(self._url or "")
        if _is_expired(answer) and not self.secret:
            return AgentError(
                "The conversation's token expired and could not be renewed. Resume the run."
            )
        if answer.status == 401 or (answer.status == 403 and starting):
            credential = self._settings.secret_env if self.secret else "token_endpoint"
            return Halt(
                f"Direct Line at {address} did not accept the credentials ({said}). "
                f"Check {credential}, and the agent's region."
            )
        if starting and (answer.status in (404, 405) or answer.status < 400):
            return Halt(
                f"There is no Direct Line at {address} ({said}). Check the agent's url or "
                f"DIRECTLINE_URL, which ends in {_ROOT}."
            )
        return _passing(answer, "Direct Line", said) or AgentError(
            f"Direct Line rejected the request ({said})."
        )

    async def _find_region(self) -> str | None:
        if not self._settings.token_endpoint:
            return None
        settings_url = origin(self._settings.token_endpoint) + _REGIONAL_SETTINGS
        answer = await self.web.request("GET", settings_url)
        if fault := _passing(answer, "The token endpoint", f"HTTP {answer.status}"):
            raise fault
        found = dig(answer.json(), "channelUrlsById", "directline")
        return checked_url(found, "The region's address") if isinstance(found, str) else None


class Channel:
    """One conversation's route and credential. A secret never expires; a token is kept fresh."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._bearer = service.secret or ""
        self._route = ""
        self._renewal: asyncio.Task[None] | None = None

    async def open(self) -> None:
        if self._route:
            return
        if not self._service.secret:
            self._bearer = (await self._service.new_token())["token"]
        started = await self._call("POST", "/conversations")
        if not isinstance(conversation := dig(started, "conversationId"), str):
            raise Halt(
                f"{public_url(await self._service.url())} answered, but not as Direct Line does. "
                "Check the agent's url or DIRECTLINE_URL."
            )
        self._route = f"/conversations/{quote(conversation, safe='')}/activities"
        if not self._service.secret:
            self._renewal = asyncio.create_task(self._keep_fresh(self._adopt(started)))

    def close(self) -> None:
        if self._renewal:
            self._renewal.cancel()

    async def post(self, activity: dict[str, Any]) -> Any:
        """Send an activity, and give the id that it got."""
        return dig(await self._call("POST", self._route, json=activity), "id")

    async def get(self, watermark: str | None) -> Any:
        query = {} if watermark is None else {"watermark": watermark}
        return await self._call("GET", self._route, params=query)

    async def _call(self, method: str, route: str, **options: Any) -> Any:
        bearer = self._bearer
        answer = await self._request(method, route, **options)
        if _is_expired(answer) and not self._service.secret:
            if bearer == self._bearer:
                await self._renew()
            if bearer != self._bearer:
                answer = await self._request(method, route, **options)
        if not answer.ok:
            raise self._service.fault(answer, self._bearer, starting=not self._route)
        return answer.json()

    async def _request(self, method: str, route: str, **options: Any) -> Answer:
        url = await self._service.url() + route
        headers = {"Authorization": f"Bearer {self._bearer}"}
        return await self._service.web.request(method, url, headers=headers, **options)

    async def _keep_fresh(self, lifetime: float) -> None:
        """A token can be renewed only while it lasts, and a rate limit may outlast it."""
        while True:
            await asyncio.sleep(lifetime / 3)
            lifetime = await self._renew() or lifetime

    async def _renew(self) -> float | None:
        with suppress(CallError):
            if (answer := await self._request("POST", "/tokens/refresh")).ok:
                return self._adopt(answer.json())
        return None

    def _adopt(self, grant: Any) -> float:
        """Take the grant's token, and give its lifetime in seconds."""
        token, lifetime = dig(grant, "token"), dig(grant, "expires_in")
        if isinstance(token, str):
            self._bearer = token
        return lifetime if isinstance(lifetime, int | float) and lifetime > 0 else _USUAL_LIFETIME


def _is_expired(answer: Answer) -> bool:
    return answer.status == 403 and dig(answer.json(), "error", "code") == "TokenExpired"


def _passing(answer: Answer, who: str, said: str) -> Transient | None:
    if answer.status == 500:
        return Interrupted(f"{who} failed ({said}).")
    return passing_fault(answer, "The agent" if answer.status == 502 else who, said)


def _regional(region: str) -> str:
    return f"https://{'' if region == 'global' else f'{region}.'}directline.botframework.com"
