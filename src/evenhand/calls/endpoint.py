"""Where a hosted model is, and what to tell a user who cannot get at it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from evenhand.calls.secrets import Secrets, public_url, read_secret
from evenhand.domain.errors import EvenhandError

OPENAI_URL = "https://api.openai.com/v1"
_ROUTE = re.compile(r"/(chat/completions|responses)/?(?=\?|$)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Endpoint:
    name: str
    """Such as "openai:gpt-4o"."""
    model: str
    url: str = field(repr=False)
    """What the API's paths are added to. It may hold a secret: show `address`."""
    key: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Credentials that do not travel as a bearer key."""
    key_fix: str
    address_fix: str
    model_fix: str

    @property
    def address(self) -> str:
        return public_url(self.url).rstrip("/")

    def secrets(self) -> Secrets:
        secrets = Secrets(self.key, *self.headers.values())
        secrets.add_url(self.url)
        return secrets


def read_url(variable: str) -> str | None:
    """An address from the environment. None if it is unset or blank."""
    url = os.environ.get(variable, "").strip().strip("\"'")
    return checked_url(url, variable) if url else None


def checked_url(url: str, source: str) -> str:
    try:
        parts = urlsplit(url)
        (parts.hostname or "").encode("idna")
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        # It is not quoted: a key pasted into the wrong variable would be printed.
        raise EvenhandError(
            f"{source} is not a web address. It should look like https://HOST/PATH "
            "or http://localhost:PORT/PATH."
        )
    return url


def openai_endpoint(model: str, key_needed: bool = True) -> Endpoint:
    """OpenAI, or the server that OPENAI_BASE_URL names, which may need no key."""
    name = f"openai:{model}"
    # People paste the address of a whole route.
    url = _ROUTE.sub("", read_url("OPENAI_BASE_URL") or OPENAI_URL)
    key = read_secret("OPENAI_API_KEY")
    if key_needed and key is None and url.rstrip("/") == OPENAI_URL:
        raise EvenhandError(
            f"{name} needs a key. Set OPENAI_API_KEY, or set OPENAI_BASE_URL to a server "
            "that needs none."
        )
    return Endpoint(
        name=name,
        model=model,
        url=url,
        key=key,
        key_fix="Check OPENAI_API_KEY." if key else "Set OPENAI_API_KEY.",
        address_fix="Check the network and OPENAI_BASE_URL, and that the server is running.",
        model_fix="Check the model's name, and OPENAI_BASE_URL, which usually ends in /v1.",
    )
