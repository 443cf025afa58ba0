"""A loopback stand-in for OpenAI's, Azure's, Anthropic's and Ollama's APIs.

It follows their docs and, for Ollama, what version 0.24 was seen to do.

    def test_something(judge_server):
        judge_server.script = lambda request: 5 if "boots" in request.response else 2
        ...  # use the judge openai:any, azure:any, anthropic:any or ollama:any
        assert len(judge_server.requests) == 2

A script returns a grade, a bool (passed), a dict (sent as JSON), the model's raw text, a
Completion, a Fault, a Raw reply or HANG_UP. It runs in the request's own thread, so it may sleep.
"""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from evenhand.calls import retry

KEY = "sk-stand-in-0123456789abcdef"
HANG_UP = object()
_ROUTES = re.compile(
    r"(/v1|/openai/v1|/openai/deployments/[^/]+)/chat/completions|/v1/messages|/api/chat"
)
_STOP_REASONS = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}


@dataclass
class Request:
    path: str
    headers: dict
    """With names in lower case."""
    raw: bytes
    body: dict
    at: float = field(default_factory=time.monotonic)
    attempt: int = 1
    """Which request this is, from 1, among those about the same response."""

    @property
    def is_anthropic(self):
        return urlsplit(self.path).path.endswith("/messages")

    @property
    def is_ollama(self):
        return self.path == "/api/chat"

    @property
    def instructions(self):
        system = [m["content"] for m in self.body["messages"] if m["role"] == "system"]
        return _text(self.body.get("system") or "".join(system))

    @property
    def case(self):
        """The last message."""
        return _text(self.body["messages"][-1]["content"])

    @property
    def prompt(self):
        return f"{self.instructions}\n\n{self.case}"

    def part(self, name):
        """A fenced part of the case, such as "utterance" or "context"; None if it is absent."""
        match = re.search(rf"<({name}-[A-Z]+)>\n(.*?)\n</\1>", self.case, re.DOTALL)
        return match and match[2]

    @property
    def response(self):
        """The text under test."""
        return self.part("response")

    @property
    def schema(self):
        if self.is_ollama:
            return self.body["format"] if isinstance(self.body.get("format"), dict) else None
        if self.is_anthropic:
            return self.body.get("output_config", {}).get("format", {}).get("schema")
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")


@dataclass
class Completion:
    text: str | None
    finish: str = "stop"
    """OpenAI's word, translated for Anthropic where it has one."""
    refusal: str | None = None
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int = 0
    """Of the input."""
    usage: dict = field(default_factory=dict)
    """More keys for it, such as a gateway adds."""
    headers: dict = field(default_factory=dict)


@dataclass
class Fault:
    status: int
    message: str = "Something went wrong."
    code: str | None = None
    type: str = "error"
    param: str | None = None
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    body: bytes
    status: int = 200
    headers: dict = field(default_factory=dict)
    endless: bool = False
    """Send the body again and again, until the client hangs up."""


QUOTA_SPENT = Fault(
    429, "You exceeded your current quota.", code="insufficient_quota", type="insufficient_quota"
)


def rate_limited(seconds):
    return Fault(429, "Slow down.", "rate_limit_exceeded", headers={"Retry-After": str(seconds)})


def unsupported(parameter):
    message = f"Unsupported parameter: '{parameter}' is not supported with this model."
    return Fault(400, message, "unsupported_parameter", "invalid_request_error", parameter)


class JudgeServer:
    """Use it as a context manager, or through the `judge_server` fixture."""

    def __init__(self, script=lambda request: 4):
        self.script = script
        self.requests = []
        self.most_at_once = 0
        self.ollama_version = "0.24.0"
        self.ollama_context, self.model_context = 4096, 131_072
        self._at_once = 0
        self._attempts = {}
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    @property
    def env(self):
        """The variables that point every hosted judge here."""
        return {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": KEY,
            "AZURE_OPENAI_ENDPOINT": self.url,
            "AZURE_OPENAI_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": KEY,
            "OLLAMA_HOST": self.url,
        }

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def answer(self, request):
        about = request.response or request.case
        with self._lock:
            request.attempt = self._attempts[about] = self._attempts.get(about, 0) + 1
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            return _render(
                _broken_rule(request) or self._overflow(request) or self.script(request), request
            )
        finally:
            with self._lock:
                self._at_once -= 1

    def _overflow(self, request):
        """Ollama cuts a prompt and answers as if all were well, unless it is told not to."""
        if not request.is_ollama:
            return None
        asked = request.body["options"].get("num_ctx", self.ollama_context)
        room = min(asked, self.model_context) - len(request.prompt) // 4
        if room >= 0:
            return Completion('{"gr', "length", output_tokens=room) if room < 20 else None
        if request.body.get("truncate", True):
            return 5
        return Fault(400, "the input length exceeds the context length")


@pytest.fixture
def judge_server(monkeypatch):
    """A running stand-in that gives 4 to everything, with back-off cut to milliseconds."""
    monkeypatch.setattr(retry, "FIRST_DELAY", 0.002)
    for name in ("OPENAI_API_VERSION", "AZURE_OPENAI_AD_TOKEN", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    with JudgeServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


def _broken_rule(request):
    """What the real services refuse, whatever the script says."""
    if not _ROUTES.fullmatch(urlsplit(request.path).path):
        return Fault(404, "Resource not found")
    if "/deployments/" in request.path and "api-version=" not in request.path:
        return Fault(404, "Resource not found")
    if request.is_anthropic and "max_tokens" not in request.body:
        return Fault(400, "max_tokens: Field required")
    if request.is_anthropic and "temperature" in request.body:
        return Fault(400, "temperature: Extra inputs are not permitted")
    schema = request.schema
    if schema and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", ())) != set(schema["properties"])
    ):
        return Fault(400, "Invalid schema: require every property, and allow no others.")
    return None


def _render(reply, request):
    if reply is HANG_UP or isinstance(reply, Raw):
        return reply
    if isinstance(reply, Fault):
        error = {name: getattr(reply, name) for name in ("message", "type", "code", "param")}
        error = reply.message if request.is_ollama else error
        return Raw(json.dumps({"error": error}).encode(), reply.status, reply.headers)
    if isinstance(reply, int):
        verdict = {"passed" if isinstance(reply, bool) else "grade": reply}
        explain = '"rationale"' in json.dumps(request.schema)
        reply = ({"rationale": f"The stand-in says {reply}."} if explain else {}) | verdict
        if "score" in (request.schema or {}).get("properties", ()):
            reply["score"] = float(reply["grade"])
    if isinstance(reply, dict):
        reply = json.dumps(reply, ensure_ascii=False)
    if isinstance(reply, str):
        reply = Completion(reply)
    shape = _as_message if request.is_anthropic else _as_chat_completion
    shape = _as_ollama_chat if request.is_ollama else shape
    read = reply.input_tokens or len(request.prompt) // 4
    document = shape(reply, read, reply.output_tokens or len(reply.text or "") // 4 + 1)
    document["model"] = reply.model or f"{request.body['model']}-2026-01-01"
    return Raw(json.dumps(document).encode(), headers=reply.headers)


def _as_chat_completion(reply, read, written):
    message = {"role": "assistant", "content": reply.text, "refusal": reply.refusal}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
            "prompt_tokens_details": {"cached_tokens": reply.cached_tokens},
            **reply.usage,
        },
    }


def _as_message(reply, read, written):
    text = reply.text or reply.refusal
    finish = _STOP_REASONS.get(reply.finish, reply.finish)
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": text}] if text else [],
        "stop_reason": "refusal" if reply.refusal else finish,
        "usage": {
            "input_tokens": read - reply.cached_tokens,
            "cache_read_input_tokens": reply.cached_tokens,
            "output_tokens": written,
        },
    }


def _as_ollama_chat(reply, read, written):
    return {
        "message": {"role": "assistant", "content": reply.text or ""},
        "done": True,
        "done_reason": reply.finish,
        "prompt_eval_count": read,
        "eval_count": written,
    }


def _text(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


class _Server(ThreadingHTTPServer):
    request_queue_size = 512
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # The client timed out, or its run was stopped.
            return

    def do_GET(self):
        version = json.dumps({"version": self.server.stand_in.ollama_version}).encode()
        self._send(Raw(version) if self.path == "/api/version" else Raw(b"", 404))

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        raw = self.rfile.read(length)
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = HANG_UP
        if len(raw) == length:
            reply = self.server.stand_in.answer(Request(self.path, headers, raw, json.loads(raw)))
        if reply is HANG_UP:
            self.close_connection = True
            return
        self._send(reply)

    def _send(self, reply):
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "application/json"} | reply.headers).items():
            self.send_header(name, value)
        if not reply.endless:
            self.send_header("Content-Length", str(len(reply.body)))
        self.end_headers()
        while reply.endless:
            self.wfile.write(reply.body)
        self.wfile.write(reply.body)

    def log_message(self, *_):
        pass
