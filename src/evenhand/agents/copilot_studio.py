"""Copilot Studio through Microsoft's client, as a signed-in user."""

import os
from collections.abc import AsyncIterable
from contextvars import ContextVar
from typing import Any

import aiohttp
from microsoft_agents.activity import Activity as SdkActivity
from microsoft_agents.copilotstudio.client import (
    ConnectionSettings,
    CopilotClient,
    PowerPlatformCloud,
    PowerPlatformEnvironment,
    StartRequest,
)

from evenhand.agents import web
from evenhand.agents.activities import (
    START_EVENT,
    Activity,
    Allowance,
    context_event,
    read_turn,
    user_message,
)
from evenhand.agents.backend import Backend, Line, Prompt
from evenhand.agents.protocol import AgentError
from evenhand.agents.settings import CopilotStudioSettings
from evenhand.agents.sign_in import SignIn
from evenhand.calls.endpoint import read_url
from evenhand.calls.retry import Transient
from evenhand.calls.secrets import read_secret
from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.events import Listener
from evenhand.domain.response import Reply
from evenhand.formats.conversations.loose_json import dig

_SPEAKING: ContextVar["_CopilotLine"] = ContextVar("line")
"""Whose request the shared client is making."""


class CopilotStudioBackend(Backend):
    remembers = True
    is_copilot = True

    def __init__(self, settings: CopilotStudioSettings, listener: Listener) -> None:
        super().__init__()
        self.settings = settings
        self.starts_with_event = settings.start_event
        self._url = settings.url or read_url("COPILOT_STUDIO_URL")
        self._environment, self._schema_name = (
            ("", "")
            if self._url
            else _required(settings, "environment_id", "schema_name", unless="its url")
        )
        self.address = self._url or self._host()
        self._proxy = web.proxy_for(self.address)
        self._fixed_token = (read_secret(settings.token_env) or "").removeprefix("Bearer ")
        self.secrets.add(self._fixed_token)
        self._sign_in = None if self._fixed_token else self._new_sign_in(listener)
        self._accepted_tokens: set[str] = set()
        self._clients: dict[str, Any] = {}

    def line(self) -> Line:
        return _CopilotLine(self)

    async def prepare(self) -> None:
        await self.token()

    async def token(self) -> str:
        return await self._sign_in.token() if self._sign_in else self._fixed_token

    async def client(self) -> Any:
        """One for each token, since a new client first looks up the agent's addresses."""
        if (token := await self.token()) not in self._clients:

            async def on_response(response: aiohttp.ClientResponse) -> None:
                await _SPEAKING.get().hear(response, token)

            connection = self.connection(raise_for_status=on_response)
            self._clients = {token: CopilotClient(connection, token)}
        return self._clients[token]

    def connection(self, **session: Any) -> ConnectionSettings:
        return ConnectionSettings(
            self._environment,
            self._schema_name,
            cloud=PowerPlatformCloud[self.settings.cloud.upper()],
            direct_connect_url=self._url,
            # An activity comes on one line, and aiohttp limits a line to twice its buffer.
            client_session_settings={
                "read_bufsize": web.LARGEST_ANSWER // 2,
                "timeout": web.TIMEOUT,
                "proxy": self._proxy,
                **session,
            },
        )

    async def vet(self, response: aiohttp.ClientResponse, token: str, *, starting: bool) -> None:
        """Raise our own error first: the client's has no status, body or Retry-After."""
        if response.status == 200:
            self._accepted_tokens.add(token)
            return
        answer = await web.read(response)
        said = answer.quote(self.secrets)
        if answer.status == 401 and self._sign_in and token in self._accepted_tokens:
            self._sign_in.discard(token)
            raise Transient(f"Copilot Studio no longer accepts the token ({said}).")
        if answer.status == 401 or (answer.status == 403 and starting):
            suspect = (
                "the app has the CopilotStudio.Copilots.Invoke permission"
                if self._sign_in
                else f"{self.settings.token_env} holds a user's token that has not expired"
            )
            raise Halt(
                f"Copilot Studio did not accept the credentials ({said}). Check that {suspect}, "
                "and that the agent is shared with the user."
            )
        if answer.status in (404, 405) and starting:
            raise Halt(
                f"Copilot Studio has no such agent ({said}). Check environment_id and "
                "schema_name, or url, and that the agent is published."
            )
        if answer.status == 500:
            raise web.Interrupted(f"Copilot Studio failed ({said}).")
        raise web.passing_fault(answer, "Copilot Studio", said) or AgentError(
            f"Copilot Studio rejected the request ({said})."
        )

    def _host(self) -> str:
        cloud = PowerPlatformCloud[self.settings.cloud.upper()]
        host = PowerPlatformEnvironment.get_environment_endpoint(cloud, self._environment)
        return f"https://{host}"

    def _new_sign_in(self, listener: Listener) -> SignIn:
        settings = self.settings
        tenant_id, client_id = _required(
            settings, "tenant_id", "client_id", unless=f"a token in {settings.token_env}"
        )
        return SignIn(
            tenant_id=tenant_id,
            client_id=client_id,
            cloud=settings.cloud,
            scope=CopilotClient.scope_from_settings(self.connection()),
            by_device_code=settings.sign_in == "device-code",
            listener=listener,
            secrets=self.secrets,
        )


class _CopilotLine(Line):
    def __init__(self, backend: CopilotStudioBackend) -> None:
        self._backend = backend
        self._is_looking_up = False
        self._conversation: str | None = None
        self._variables: dict[str, Any] = {}

    async def greet(self, prompt: Prompt) -> Reply:
        if not prompt.variables:
            return read_turn(await self._start(greet=True))
        await self._ready(prompt)
        with web.sent_once():
            return read_turn(await self._post(START_EVENT))

    async def send(self, prompt: Prompt) -> Reply:
        await self._ready(prompt)
        with web.sent_once():
            return read_turn(await self._post(user_message(prompt)))

    async def hear(self, response: aiohttp.ClientResponse, token: str) -> None:
        self._is_looking_up = response.method == "GET"
        await self._backend.vet(response, token, starting=self._conversation is None)
        self._conversation = response.headers.get("x-ms-conversationid") or self._conversation

    async def _ready(self, prompt: Prompt) -> None:
        if self._conversation is None:
            await self._start(greet=False)
        if prompt.variables != self._variables:
            await self._post(context_event(prompt.variables))
            self._variables = prompt.variables

    async def _start(self, *, greet: bool) -> list[Activity]:
        request = StartRequest(emit_start_conversation_event=greet, **self._locale())
        client = await self._backend.client()
        activities = await self._collect(client.start_conversation_with_request(request))
        named = (dig(activity, "conversation", "id") for activity in activities)
        self._conversation = self._conversation or next(filter(None, named), None)
        if self._conversation is None:
            raise AgentError("Copilot Studio started no conversation. Check the agent's url.")
        return activities

    async def _post(self, activity: Activity) -> list[Activity]:
        client = await self._backend.client()
        sent = SdkActivity.model_validate({**activity, **self._locale()})
        return await self._collect(client.execute(self._conversation, sent))

    async def _collect(self, stream: AsyncIterable[Any]) -> list[Activity]:
        _SPEAKING.set(self)
        allowance = Allowance()
        try:
            with web.network_faults(self._backend.address):
                heard = [
                    allowance.spend(each.model_dump(mode="json", by_alias=True, exclude_unset=True))
                    async for each in stream
                ]
        except ValueError as fault:
            if not self._is_looking_up:
                raise
            raise Halt(
                f"Copilot Studio gave no usable address for the agent ({fault}). Check "
                "environment_id and schema_name, or give the agent's connection string as url."
            ) from None
        return [activity for activity in heard if dig(activity, "from", "role") != "user"]

    def _locale(self) -> dict[str, Any]:
        locale = self._backend.settings.locale
        return {"locale": locale} if locale else {}


def _required(settings: CopilotStudioSettings, *keys: str, unless: str) -> list[str]:
    variables = {key: f"COPILOT_STUDIO_{key.upper()}" for key in keys}
    values = {
        key: getattr(settings, key) or os.environ.get(variable, "").strip()
        for key, variable in variables.items()
    }
    if missing := [key for key in keys if not values[key]]:
        raise EvenhandError(
            f"The Copilot Studio agent needs {' and '.join(missing)}, or {unless}. Give "
            f"{'them' if missing[1:] else 'it'} in evenhand.toml, or set "
            f"{' and '.join(variables[key] for key in missing)}."
        )
    return list(values.values())
