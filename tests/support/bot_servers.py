"""Stand-ins for Direct Line 3.0 and Copilot Studio, written from Microsoft's documentation.

Their `bot` takes the user's activity and gives a list of texts, activities and (for Direct Line)
pauses in seconds, or any other reply.
`intercept` may answer any request in the service's place.
"""

import itertools
import json
import time
from datetime import UTC, datetime

from tests.support.agent_server import AgentServer, as_json
from tests.support.judge_server import Raw

SECRET = "dl-secret.0123456789abcdefghij"
USER_TOKEN = "entra-token.0123456789abcdefghij"


def error(status, code, **headers):
    return as_json({"error": {"code": code, "message": f"{code}."}}, status, **headers)


def step(stage, tool, **value):
    """An event of a plan's step."""
    value = {"taskDialogId": tool, **value}
    return {"type": "event", "name": f"DynamicPlanStep{stage}", "value": value}


def plan(*steps, **value):
    return {
        "type": "event",
        "name": "DynamicPlanReceived",
        "value": {"steps": list(steps), **value},
    }


def shop_bot(activity):
    if activity["type"] == "message":
        return [f"You said: {activity.get('text') or json.dumps(activity['value'])}"]
    return ["Hello!"] if activity["name"] == "startConversation" else []


class _BotServer(AgentServer):
    def __init__(self):
        super().__init__()
        self.bot = shop_bot
        self.intercept = lambda request: None
        self.heard = {}
        """The user's activities, by conversation."""
        self._numbers = itertools.count(1)

    @property
    def utterances(self):
        return [a["text"] for heard in self.heard.values() for a in heard if "text" in a]

    def _new_conversation(self):
        conversation = f"conversation-{next(self._numbers)}"
        self.heard[conversation] = []
        return conversation


class DirectLineServer(_BotServer):
    def __init__(self):
        super().__init__()
        self.token_lifetime = 1800
        self.page_size = 100
        self.sets_reply_to = True
        self.welcome = []
        self.tokens = {}
        """Each token's conversation and expiry."""
        self._logs = {}

    def table(self, **settings):
        reach = {} if "token_endpoint" in settings else {"url": f"{self.url}/v3/directline"}
        quick = {"quiet_seconds": 0.05, "poll_seconds": 0.01}
        return {"type": "directline", **reach, **quick, **settings}

    def answer(self, request):
        if reply := self.intercept(request):
            return reply
        if request.path == "/directline/token":
            return self._grant(self._new_conversation())
        if request.path == "/powervirtualagents/regionalchannelsettings":
            return {"channelUrlsById": {"directline": f"{self.url}/"}}
        if not request.path.startswith("/v3/directline/"):
            return error(404, "NotFound")
        if not request.bearer:
            return error(401, "BadArgument")
        own, expiry = self.tokens.get(request.bearer, (None, None))
        if request.bearer != SECRET and own is None:
            return error(403, "BadArgument")
        if expiry and expiry < time.monotonic():
            return error(403, "TokenExpired")
        return self._route(request, own)

    def _route(self, request, own):
        match request.method, request.path.split("/")[3:]:
            case "POST", ["tokens", "refresh"] if own:
                return self._grant(own)
            case "POST", ["conversations"]:
                conversation = own or self._new_conversation()
                self._logs[conversation] = []
                self._queue(conversation, self.welcome, "an-unseen-conversation-update")
                return as_json(self._grant(conversation), 201)
            case _, ["conversations", conversation, "activities"] if conversation in self._logs:
                if own not in (None, conversation):
                    return error(403, "BadArgument")
                if request.method == "POST":
                    return self._receive(conversation, request.body)
                return self._page(conversation, int(request.query.get("watermark", 0)))
        return error(404, "NotFound")

    def _grant(self, conversation):
        token = f"dl-token.{next(self._numbers)}.0123456789abcdefghij"
        self.tokens[token] = (conversation, time.monotonic() + self.token_lifetime)
        return {"conversationId": conversation, "token": token, "expires_in": self.token_lifetime}

    def _receive(self, conversation, activity):
        if not activity.get("from", {}).get("id"):
            return error(400, "MissingProperty")
        self.heard[conversation].append(activity)
        sent = self._add(conversation, activity, time.time())
        replies = self.bot(activity)
        if not isinstance(replies, list):
            return replies
        self._queue(conversation, replies, sent)
        return {"id": sent}

    def _queue(self, conversation, replies, parent):
        due = time.time()
        for reply in replies:
            if isinstance(reply, float):
                due += reply
                continue
            thread = {"replyToId": parent} if self.sets_reply_to else {}
            self._add(conversation, _from_bot(reply) | thread, due)

    def _add(self, conversation, activity, due):
        stamp = datetime.fromtimestamp(due, UTC).strftime("%Y-%m-%dT%H:%M:%S.%f0Z")
        name = f"{conversation}|{next(self._numbers):07}"
        self._logs[conversation].append((due, activity | {"id": name, "timestamp": stamp}))
        return name

    def _page(self, conversation, watermark):
        log = sorted(self._logs[conversation], key=lambda entry: entry[0])
        page = [activity for due, activity in log if due <= time.time()]
        page = page[watermark : watermark + self.page_size]
        return {"activities": page, "watermark": str(watermark + len(page)) if page else None}


class CopilotServer(_BotServer):
    def __init__(self):
        super().__init__()
        self.valid_tokens = {USER_TOKEN}

    def table(self, **settings):
        return {"type": "copilot-studio", "url": f"{self.url}/bots/shop", **settings}

    def answer(self, request):
        if reply := self.intercept(request):
            return reply
        if request.bearer not in self.valid_tokens:
            return error(401, "Unauthorized")
        match request.path.split("/")[1:]:
            case ["copilotstudio", "agents", "cr1_shop", "conversation-endpoints"]:
                base = f"https://{request.headers['host']}/bots/shop/conversations"
                turn = f"{base}/{{conversationId}}"
                return {"createConversation": base, "executeTurn": turn, "continueTurn": turn}
            case ["bots", "shop", "conversations"]:
                greet = request.body["emitStartConversationEvent"]
                start = {"type": "event", "name": "startConversation"}
                return self._stream(self._new_conversation(), start if greet else None)
            case ["bots", "shop", "conversations", conversation] if conversation in self.heard:
                return self._stream(conversation, request.body["activity"])
        return error(404, "NotFound")

    def _stream(self, conversation, activity):
        self.heard[conversation] += [activity] if activity else []
        replies = self.bot(activity) if activity else []
        if not isinstance(replies, list):
            return replies
        activities = [_from_bot(each) | {"conversation": {"id": conversation}} for each in replies]
        events = "".join(f"event: activity\ndata: {json.dumps(a)}\n\n" for a in activities)
        headers = {"Content-Type": "text/event-stream", "x-ms-conversationid": conversation}
        return Raw(f"{events}event: end\ndata: end\n\n".encode(), 200, headers)


def _from_bot(reply):
    fields = {"text": reply} if isinstance(reply, str) else reply
    return {"type": "message", "from": {"id": "shop", "role": "bot"}, **fields}
