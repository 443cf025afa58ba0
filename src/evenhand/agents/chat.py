"""An OpenAI-compatible chat model, with a system prompt, as an agent."""

import importlib
from typing import Any

from evenhand.agents.answers import read_answer
from evenhand.agents.backend import Backend, Line, Prompt, required_secret
from evenhand.agents.protocol import AgentError
from evenhand.agents.settings import ChatSettings
from evenhand.calls.endpoint import OPENAI_URL, Endpoint, openai_endpoint, read_url
from evenhand.calls.model_client import OpenAIClient
from evenhand.domain.response import Reply
from evenhand.formats.conversations.loose_json import dig, objects

_NEVER = 365 * 86_400.0
"""The turn's own time-out ends the wait."""


class ChatBackend(Backend, Line):
    def __init__(self, settings: ChatSettings) -> None:
        self._settings = settings
        self._client = OpenAIClient(_endpoint(settings), _NEVER)
        self.secrets = self._client.secrets

    def line(self) -> Line:
        return self

    async def prepare(self) -> None:
        # The SDK's import takes a second or more, which is not the agent's latency.
        importlib.import_module("openai")

    async def aclose(self) -> None:
        await self._client.aclose()

    async def send(self, prompt: Prompt) -> Reply:
        if prompt.payload is not None:
            raise AgentError("A chat model has no cards to answer. Leave this case out.")
        settings = self._settings
        system = [{"role": "system", "content": settings.system_prompt}]
        messages = (system if settings.system_prompt else []) + prompt.values()["messages"]
        body = {**settings.parameters, "model": settings.model, "messages": messages}
        return self._read((await self._client.post(body)).document)

    def _read(self, completion: dict[str, Any]) -> Reply:
        choice = next(iter(objects(completion.get("choices"))), {})
        if choice.get("finish_reason") == "length":
            raise AgentError(
                "The agent's reply was cut off at its token limit. Raise max_completion_tokens "
                "in its `parameters` in evenhand.toml."
            )
        if choice.get("finish_reason") == "content_filter":
            raise AgentError("The service's content filter blocked the agent's reply.")
        calls = objects(dig(choice, "message", "tool_calls"))
        text = dig(choice, "message", "content") or dig(choice, "message", "refusal")
        named = [f"[Calls the tool {dig(call, 'function', 'name')}]" for call in calls]
        shown = {"tool_calls": calls} if calls or "tools" in self._settings.parameters else {}
        return read_answer({"text": text or named, **shown})


def _endpoint(settings: ChatSettings) -> Endpoint:
    variable = settings.api_key_env
    if not settings.base_url and not variable:
        return openai_endpoint(settings.model)
    # OPENAI_API_KEY is not sent to a server that only this table names.
    return Endpoint(
        name=f"openai:{settings.model}",
        model=settings.model,
        url=settings.base_url or read_url("OPENAI_BASE_URL") or OPENAI_URL,
        key=required_secret(variable, "the agent's API key") if variable else None,
        key_fix=f"Check {variable}." if variable else "Set the agent's api_key_env.",
        address_fix="Check the network and the agent's base_url, and that the server is running.",
        model_fix="Check the agent's model, and its base_url, which usually ends in /v1.",
    )
