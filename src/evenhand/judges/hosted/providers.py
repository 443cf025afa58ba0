"""Each kind of hosted judge, set up from its usual environment variables."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qs, quote, urlencode, urlsplit

from evenhand.calls.endpoint import OPENAI_URL, Endpoint, checked_url, openai_endpoint, read_url
from evenhand.calls.model_client import AnthropicClient, ModelClient, OllamaClient, OpenAIClient
from evenhand.calls.secrets import read_secret
from evenhand.domain.errors import EvenhandError
from evenhand.judges.hosted.apis import Api, ChatCompletions, Json, Messages, OllamaChat
from evenhand.judges.hosted.dialect import (
    MESSAGES_DIALECT,
    OLLAMA_DIALECT,
    Dialect,
    chat_completions_dialect,
)
from evenhand.judges.hosted.entra import EntraTokens
from evenhand.judges.settings import JudgeSettings

ANTHROPIC_URL = "https://api.anthropic.com"
OLLAMA_PORT = 11434
TIMEOUT = 120.0
OLLAMA_TIMEOUT = 600.0
_OPENROUTER = ("openrouter.ai", "eu.openrouter.ai")
_UNCOMPRESSED = {"plugins": [{"id": "context-compression", "enabled": False}]}
"""Or OpenRouter may drop the middle of a long prompt, and say nothing."""
_AZURE_ROUTE = re.compile(
    r"/openai(/v1(/.*)?|/deployments(/.*)?|/responses|/chat/completions)?$|/models/chat/completions$"
)


@dataclass(frozen=True, slots=True)
class Provider:
    client: ModelClient
    api: Api
    dialect: Dialect
    """What to try first."""
    maker: str | None
    """Whose list prices apply. None where a call is free."""
    concurrency: int = 8
    extra: Json = field(default_factory=dict)
    """Sent with each request, and no part of its cache key."""
    context_fix: str = ""


def _openai(model: str, settings: JudgeSettings, keys_needed: bool) -> Provider:
    endpoint = openai_endpoint(model, keys_needed)
    parts = urlsplit(endpoint.url)
    if parts.port == OLLAMA_PORT:
        root = parts._replace(path=parts.path.rstrip("/").removesuffix("/v1")).geturl()
        return _ollama_at(replace(endpoint, url=root), settings)
    # Some compatible servers ignore the newer name, and would then write without limit.
    limit = "max_completion_tokens" if endpoint.address == OPENAI_URL else "max_tokens"
    return Provider(
        OpenAIClient(endpoint, settings.timeout or TIMEOUT),
        ChatCompletions(),
        chat_completions_dialect(limit),
        "openai",
        extra=_UNCOMPRESSED if parts.hostname in _OPENROUTER else {},
    )


def _ollama(model: str, settings: JudgeSettings, keys_needed: bool) -> Provider:
    endpoint = Endpoint(
        name=f"ollama:{model}",
        model=model,
        url=_ollama_url(),
        key_fix="For a server that needs a key, use openai:MODEL with OPENAI_BASE_URL.",
        address_fix="Start Ollama with `ollama serve`, or set OLLAMA_HOST to its address.",
        model_fix=f"Fetch the model with `ollama pull {model}`.",
    )
    return _ollama_at(endpoint, settings)


def _ollama_at(endpoint: Endpoint, settings: JudgeSettings) -> Provider:
    return Provider(
        OllamaClient(endpoint, settings.timeout or OLLAMA_TIMEOUT),
        OllamaChat(),
        OLLAMA_DIALECT,
        None,
        # It answers one call at a time by default, and the rest spend their timeout in its queue.
        concurrency=2,
        context_fix="If the model takes more, restart Ollama with a larger OLLAMA_CONTEXT_LENGTH.",
    )


def _ollama_url() -> str:
    """OLLAMA_HOST, read as Ollama reads it: the scheme, the host and the port may be left out."""
    host = os.environ.get("OLLAMA_HOST", "").strip().strip("\"'").rstrip("/")
    if "://" not in host:
        name = "127.0.0.1" + host if host[:1] in ("", ":") else host
        host = f"http://{name}" if re.search(r":\d+(/|$)", name) else f"http://{name}:{OLLAMA_PORT}"
    # The same variable tells the server where to listen, and Windows cannot connect to this.
    host = host.replace("://0.0.0.0", "://127.0.0.1")
    return checked_url(host.removesuffix("/v1"), "OLLAMA_HOST")


def _azure(deployment: str, settings: JudgeSettings, keys_needed: bool) -> Provider:
    name, kind = f"azure:{deployment}", settings.azure_credential
    url = _azure_url(deployment) if keys_needed or read_url("AZURE_OPENAI_ENDPOINT") else ""
    token = None if kind else read_secret("AZURE_OPENAI_AD_TOKEN")
    key = None if kind or token else read_secret("AZURE_OPENAI_API_KEY")
    if keys_needed and not (kind or token or key):
        raise EvenhandError(
            f"{name} needs a key or a sign-in. Set AZURE_OPENAI_API_KEY, or name a kind of Entra "
            "credential, as in EVENHAND_AZURE_CREDENTIAL=cli."
        )
    variable = "AZURE_OPENAI_AD_TOKEN" if token else "AZURE_OPENAI_API_KEY"
    endpoint = Endpoint(
        name=name,
        model=deployment,
        url=url,
        key=token,
        headers={"api-key": key} if key else {},
        key_fix="Give the signed-in identity the Cognitive Services OpenAI User role there."
        if kind
        else f"Check that {variable} is current, and belongs to AZURE_OPENAI_ENDPOINT.",
        address_fix="Check the network and AZURE_OPENAI_ENDPOINT.",
        model_fix="Use the deployment's name, which may differ from its model's, and check "
        "AZURE_OPENAI_ENDPOINT and any OPENAI_API_VERSION.",
    )
    tokens = EntraTokens(kind).current if kind and keys_needed else None
    return Provider(
        OpenAIClient(endpoint, settings.timeout or TIMEOUT, tokens),
        ChatCompletions(),
        chat_completions_dialect("max_completion_tokens"),
        "azure",
    )


def _azure_url(deployment: str) -> str:
    """The v1 API, unless a dated version is named. The portal's long "target URI" works too."""
    given = read_url("AZURE_OPENAI_ENDPOINT")
    if given is None:
        raise EvenhandError(
            f"azure:{deployment} needs an address. Set AZURE_OPENAI_ENDPOINT, "
            "such as https://RESOURCE.openai.azure.com."
        )
    parts = urlsplit(given)
    path = _AZURE_ROUTE.sub("", parts.path.rstrip("/"))
    root = f"{parts.scheme}://{parts.netloc}{path}/openai"
    pasted = parse_qs(parts.query).get("api-version", [""])[0]
    if parts.path.rstrip("/").endswith(("/responses", "/models/chat/completions")):
        pasted = ""  # It is the version of another API.
    version = os.environ.get("OPENAI_API_VERSION", "").strip() or pasted
    if version in ("", "v1", "preview"):
        return f"{root}/v1"
    return f"{root}/deployments/{quote(deployment, safe='')}?{urlencode({'api-version': version})}"


def _anthropic(model: str, settings: JudgeSettings, keys_needed: bool) -> Provider:
    name = f"anthropic:{model}"
    url = (read_url("ANTHROPIC_BASE_URL") or ANTHROPIC_URL).rstrip("/").removesuffix("/v1")
    key = read_secret("ANTHROPIC_API_KEY") or read_secret("ANTHROPIC_AUTH_TOKEN")
    if keys_needed and key is None and url == ANTHROPIC_URL:
        raise EvenhandError(f"{name} needs a key. Set ANTHROPIC_API_KEY.")
    endpoint = Endpoint(
        name=name,
        model=model,
        url=url,
        key=key,
        key_fix="Check ANTHROPIC_API_KEY." if key else "Set ANTHROPIC_API_KEY.",
        address_fix="Check the network and any ANTHROPIC_BASE_URL.",
        model_fix="Check the model's name, and any ANTHROPIC_BASE_URL.",
    )
    return Provider(
        AnthropicClient(endpoint, settings.timeout or TIMEOUT),
        Messages(),
        MESSAGES_DIALECT,
        "anthropic",
    )


PROVIDERS: dict[str, Callable[[str, JudgeSettings, bool], Provider]] = {
    "openai": _openai,
    "azure": _azure,
    "anthropic": _anthropic,
    "ollama": _ollama,
}
