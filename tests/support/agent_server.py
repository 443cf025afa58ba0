"""A loopback HTTP server for agents' stand-ins, and a way to talk to any agent."""

import asyncio
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from pydantic import TypeAdapter

from evenhand.agents.protocol import AgentError
from evenhand.agents.registry import open_agent
from evenhand.agents.settings import AgentLimits, AgentSettings
from evenhand.domain.case import Case
from tests.support.judge_server import HANG_UP, Raw

PARCEL_CARD = {
    "contentType": "application/vnd.microsoft.card.adaptive",
    "content": {
        "type": "AdaptiveCard",
        "body": [{"type": "TextBlock", "text": "Parcel 12 shipped"}],
        "actions": [{"type": "Action.Submit", "title": "Track", "data": {"parcel": 12}}],
    },
}
OAUTH_CARD = {
    "contentType": "application/vnd.microsoft.card.oauth",
    "content": {"text": "To continue, please log in", "connectionName": "entra"},
}


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    """With names in lower case."""
    body: object

    @property
    def bearer(self):
        return self.headers.get("authorization", "").removeprefix("Bearer ")


def as_json(document, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Raw(json.dumps(document).encode(), status, headers)


@dataclass
class Endless:
    """A body that repeats until the client hangs up."""

    piece: bytes


@dataclass
class AgentServer:
    """Its script takes a Request, and gives a JSON document, a Raw reply, Endless or HANG_UP."""

    script: object = lambda request: {"text": "We open at nine."}
    requests: list = field(default_factory=list)

    def __enter__(self):
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def answer(self, request):
        return self.script(request)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # The client timed out.
            return

    def _serve(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = json.loads(raw) if raw else None
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), headers, body)
        self.server.stand_in.requests.append(request)
        reply = self.server.stand_in.answer(request)
        if reply is HANG_UP:
            self.close_connection = True
            return
        if isinstance(reply, Endless):
            self.send_response(200)
            self.send_header("Connection", "close")
            self.end_headers()
            while True:
                self.wfile.write(reply.piece)
        reply = reply if isinstance(reply, Raw) else as_json(reply)
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "application/json"} | reply.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(reply.body)))
        self.end_headers()
        self.wfile.write(reply.body)

    do_GET = do_POST = do_PUT = _serve

    def log_message(self, *_):
        pass


def agent_from(spec, *, options=None, **limits):
    """The spec is as for `--agent`, a function, or a table of evenhand.toml."""
    configured = {}
    if isinstance(spec, dict):
        spec, configured = "shop", {"shop": TypeAdapter(AgentSettings).validate_python(spec)}
    return open_agent(spec, configured, limits=AgentLimits(**limits), **(options or {}))


def talk(agent, *conversations):
    """Hold the conversations at once, and give each one's replies, or its AgentError.

    A conversation is a list of utterances, cases, card payloads (dicts) and pauses (seconds).
    """

    async def hold(steps):
        steps = [Case(id="1", utterance=s) if isinstance(s, str) else s for s in steps]
        replies = []
        try:
            async with agent.converse(steps[0]) as conversation:
                for step in steps:
                    if isinstance(step, float):
                        await asyncio.sleep(step)
                    elif isinstance(step, dict):
                        replies.append(await conversation.submit(step))
                    else:
                        replies.append(await conversation.say(step))
        except AgentError as error:
            return error
        return replies

    async def hold_all():
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(hold(steps)) for steps in conversations]
        except ExceptionGroup as faults:
            raise faults.exceptions[0] from None
        finally:
            await agent.aclose()
        return [task.result() for task in tasks]

    return asyncio.run(hold_all())


def ask(spec, utterance="When do you open?", *, limits=None, **fields):
    """One case's reply. Raises its AgentError."""
    case = Case(id="1", utterance=utterance, **fields)
    (outcome,) = talk(agent_from(spec, **(limits or {})), [case])
    if isinstance(outcome, AgentError):
        raise outcome
    return outcome[0]
