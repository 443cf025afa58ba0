"""Any HTTP endpoint as an agent."""

import json
import re
from contextlib import nullcontext
from typing import Any
from urllib.parse import urlsplit

from evenhand.agents.answers import read_answer
from evenhand.agents.backend import Backend, Line, Prompt, required_secret
from evenhand.agents.protocol import AgentError
from evenhand.agents.settings import HttpSettings
from evenhand.agents.template import fill, keeps_history, placeholders
from evenhand.agents.web import Answer, Web, credentials, credentials_in, passing_fault, sent_once
from evenhand.calls.endpoint import checked_url
from evenhand.calls.secrets import public_url
from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.response import Reply

_EXTRAS = ("sources", "topic", "tools", "messages", "attachments")
_PATH_STEP = re.compile(r"[^.\[\]]+")
_INDEX = re.compile(r"-?[0-9]{1,9}")


class HttpBackend(Backend, Line):
    def __init__(self, settings: HttpSettings) -> None:
        super().__init__()
        self._settings = settings
        self._url = _url(settings)
        self._headers = _headers(settings)
        if urlsplit(self._url).username and "authorization" in map(str.lower, self._headers):
            raise EvenhandError(
                "The agent has both a password in its address and an Authorization header. "
                "Remove one."
            )
        self.secrets.add(*credentials(self._headers), *credentials_in(self._url))
        self._uses = placeholders(settings.body)
        self.remembers = keeps_history(self._uses)
        is_stateless = "conversation_id" not in self._uses
        self._may_resend = is_stateless if settings.resend is None else settings.resend
        self._web = Web()
        self._has_answered = False

    def line(self) -> Line:
        return self

    async def aclose(self) -> None:
        await self._web.aclose()

    async def send(self, prompt: Prompt) -> Reply:
        method, body = self._settings.method, self._body(prompt)
        content = {"params": _query(body)} if method == "GET" else {"json": body}
        with nullcontext() if self._may_resend else sent_once():
            answer = await self._web.request(method, self._url, headers=self._headers, **content)
            if not answer.ok:
                raise self._fault(answer)
        self._has_answered = True
        return read_answer(self._select(_document(answer)))

    def _body(self, prompt: Prompt) -> Any:
        values = prompt.values()
        if self._settings.body is None:
            further = {key: values[key] for key in ("history", "variables") if values[key]}
            if prompt.payload is not None:
                further["payload"] = prompt.payload
            return {"utterance": prompt.utterance, **further}
        if prompt.payload is not None and "payload" not in self._uses:
            raise AgentError('The agent cannot take a card\'s answer. Add "{payload}" to its body.')
        return fill(self._settings.body, values)

    def _select(self, document: Any) -> Any:
        """Gather what the paths point at under the keys that `read_answer` knows."""
        paths = {key: path for key in _EXTRAS if (path := getattr(self._settings, key))}
        extras = {key: follow(document, path) for key, path in paths.items()}
        if not self._settings.reply:
            return (document if isinstance(document, dict) else {"text": document}) | extras
        text = follow(document, self._settings.reply)
        if text is None and not (extras.get("attachments") or extras.get("messages")):
            start = self.secrets.redact(json.dumps(document, ensure_ascii=False))[:200]
            raise AgentError(
                f"The agent's answer has nothing at {self._settings.reply!r}. Correct `reply` "
                f"in evenhand.toml. The answer starts: {start}"
            )
        return {"text": json.dumps(text) if isinstance(text, int | float) else text, **extras}

    def _fault(self, answer: Answer) -> Exception:
        address, quote = public_url(self._url), answer.quote(self.secrets)
        # Once the agent has answered, a 403 or a 404 is about the case: a firewall's, say.
        at_first = not self._has_answered
        if answer.status in (401, 407) or (answer.status == 403 and at_first):
            variables = filter(
                None, (self._settings.token_env, *self._settings.headers_env.values())
            )
            fix = ", ".join(variables) or "its address, or set token_env in evenhand.toml"
            return Halt(f"{address} did not accept the credentials ({quote}). Check {fix}.")
        if at_first and (answer.status in (404, 405) or answer.status < 400):
            return Halt(
                f"No agent takes a {self._settings.method} at {address} ({quote}). "
                "Check the address; redirects are not followed."
            )
        return passing_fault(answer, "The agent", quote) or AgentError(
            f"The agent failed ({quote})."
            if answer.status >= 500
            else f"The agent rejected the request ({quote}). Check its `body` in evenhand.toml."
        )


def follow(document: Any, path: str) -> Any:
    """The value at `choices.0.text` or `choices[0].text`, or None. `*` takes each of a list."""
    return _follow(document, _PATH_STEP.findall(path.removeprefix("$")))


def _follow(value: Any, steps: list[str]) -> Any:
    if not steps:
        return value
    step, *rest = steps
    if isinstance(value, dict):
        return _follow(value.get(step), rest)
    if isinstance(value, list) and step == "*":
        found = [each for item in value if (each := _follow(item, rest)) is not None]
        return [leaf for each in found for leaf in (each if isinstance(each, list) else [each])]
    if isinstance(value, list) and _INDEX.fullmatch(step) and -len(value) <= int(step) < len(value):
        return _follow(value[int(step)], rest)
    return None


def _document(answer: Answer) -> Any:
    document = answer.json()
    if answer.content_type.endswith("json"):
        if document is None and answer.text.strip() not in ("", "null"):
            raise AgentError("The agent's answer is marked as JSON, but is not valid JSON.")
        return document
    if isinstance(document, dict | list):
        return document
    if answer.content_type == "text/event-stream":
        raise AgentError("The agent streamed its answer. Switch streaming off in the request.")
    if answer.text.lstrip()[:14].lower().startswith(("<!doctype", "<html")):
        raise AgentError("The agent answered with a web page, perhaps to sign in. Check its url.")
    return answer.text


def _query(body: dict[str, Any]) -> dict[str, str]:
    given = {name: value for name, value in body.items() if value is not None}
    return {name: v if isinstance(v, str) else json.dumps(v) for name, v in given.items()}


def _url(settings: HttpSettings) -> str:
    variable = settings.url_env or ""
    return settings.url or checked_url(required_secret(variable, "the agent's address"), variable)


def _headers(settings: HttpSettings) -> dict[str, str]:
    headers = settings.headers | {
        name: required_secret(variable, f"the value of the agent's {name} header")
        for name, variable in settings.headers_env.items()
    }
    if settings.token_env:
        token = required_secret(settings.token_env, "the agent's bearer token")
        headers["Authorization"] = f"Bearer {token.removeprefix('Bearer ')}"
    for name, value in headers.items():
        if not re.fullmatch(r"[\w.-]+", name, re.ASCII) or not value.isprintable():
            raise EvenhandError(f"The agent's header {name!r} holds a character that none may.")
    return headers
