"""Collecting whole turns from Direct Line, which has no signal for a turn's end."""

import asyncio
import time
import uuid
from dataclasses import replace
from datetime import datetime
from typing import Any

from evenhand.agents.activities import (
    START_EVENT,
    Activity,
    Allowance,
    context_event,
    read_turn,
    user_message,
)
from evenhand.agents.backend import Backend, Line, Prompt
from evenhand.agents.directline.service import Channel, Service
from evenhand.agents.settings import DirectLineSettings
from evenhand.agents.web import sent_once
from evenhand.calls.retry import Transient
from evenhand.domain.response import Reply
from evenhand.formats.conversations.activities import message_of
from evenhand.formats.conversations.loose_json import dig, objects

QUIET_FOR_A_GREETING = 3.0
QUIET_FOR_A_GENERATED_ANSWER = 10.0
QUIET_OTHERWISE = 5.0
"""The last two are the seconds that the Copilot Studio Kit waits for an answer."""

_QUIET_PERIODS_FOR_A_GREETING = 4
"""An agent need not greet, so the wait for its first word has an end."""


class DirectLineBackend(Backend):
    remembers = True
    is_copilot = True

    def __init__(self, settings: DirectLineSettings) -> None:
        super().__init__()
        self._settings = settings
        self._service = Service(settings, self.secrets)
        self.starts_with_event = settings.start_event
        longest_quiet = settings.quiet_seconds or QUIET_FOR_A_GENERATED_ANSWER
        self.settling_seconds = longest_quiet + 2 * settings.poll_seconds

    def line(self) -> Line:
        return _DirectLine(Channel(self._service), self._settings)

    async def aclose(self) -> None:
        await self._service.web.aclose()


class _DirectLine(Line):
    def __init__(self, channel: Channel, settings: DirectLineSettings) -> None:
        self._channel = channel
        self._settings = settings
        self._user = f"evenhand-{uuid.uuid4().hex}"
        self._variables: dict[str, Any] = {}
        self._watermark: str | None = None
        self._seen: set[str] = set()
        self._sent: list[Any] = []
        self._has_spoken = False

    def hang_up(self) -> None:
        self._channel.close()

    async def greet(self, prompt: Prompt) -> Reply:
        await self._ready(prompt)
        with sent_once():
            await self._post(START_EVENT)
        quiet = self._settings.quiet_seconds or QUIET_FOR_A_GREETING
        turn = _Turn(None)
        await self._listen(turn, quiet, patience=_QUIET_PERIODS_FOR_A_GREETING * quiet)
        return turn.reply()

    async def send(self, prompt: Prompt) -> Reply:
        await self._ready(prompt)
        if self._has_spoken:
            await self._fetch()  # Stragglers from the last turn.
        started = time.monotonic()
        with sent_once():
            turn = _Turn(await self._post(user_message(prompt)), started)
        await asyncio.sleep(prompt.wait_seconds)
        usual = QUIET_FOR_A_GENERATED_ANSWER if prompt.is_generative else QUIET_OTHERWISE
        await self._listen(turn, self._settings.quiet_seconds or usual, patience=prompt.timeout)
        if not (turn.has_answer or turn.has_ended):
            raise TimeoutError
        return turn.reply()

    async def _ready(self, prompt: Prompt) -> None:
        await self._channel.open()
        if prompt.variables != self._variables:
            await self._post(context_event(prompt.variables))
            self._variables = prompt.variables

    async def _post(self, activity: Activity) -> Any:
        self._has_spoken = True
        locale = {"locale": self._settings.locale} if self._settings.locale else {}
        sender = {"id": self._user, "role": "user"}
        self._sent.append(await self._channel.post({**activity, **locale, "from": sender}))
        return self._sent[-1]

    async def _listen(self, turn: "_Turn", quiet: float, patience: float) -> None:
        """Poll until the agent has spoken and then been quiet, or `patience` ends in silence."""
        while True:
            pause = self._settings.poll_seconds
            try:
                for activity in await self._fetch():
                    turn.hear(activity, is_echo=self._is_ours(activity))
            except Transient as fault:
                # Raising it would send the utterance a second time.
                pause = max(pause, fault.retry_after or 0)
            else:
                if turn.has_ended or turn.quiet_for() >= (quiet if turn.has_answer else patience):
                    return
            await asyncio.sleep(pause)

    async def _fetch(self) -> list[Activity]:
        """The next page. Where there is another, this one restarts the quiet period."""
        page = await self._channel.get(self._watermark)
        if (watermark := dig(page, "watermark")) is not None:
            self._watermark = str(watermark)
        # After a null watermark, the same activities come again.
        activities = objects(dig(page, "activities"))
        fresh = [each for each in activities if str(each.get("id")) not in self._seen]
        self._seen.update(str(each["id"]) for each in fresh if each.get("id"))
        return fresh

    def _is_ours(self, activity: Activity) -> bool:
        # A token may be bound to a user, whose id then replaces ours.
        return (
            dig(activity, "from", "id") == self._user
            or dig(activity, "from", "role") == "user"
            or (activity.get("id") is not None and activity["id"] in self._sent)
        )


class _Turn:
    """The activities that answer one of ours. With no id to go by, all are taken."""

    def __init__(self, asked: Any, started: float | None = None) -> None:
        self._thread = [asked] if asked else []
        self._activities: list[Activity] = []
        self._last_heard = time.monotonic()
        self._started = self._answered = started or self._last_heard
        self._asked_at: Any = None
        self._answered_at: Any = None
        self._allowance = Allowance()
        self.has_ended = False

    def hear(self, activity: Activity, *, is_echo: bool) -> None:
        self._last_heard = time.monotonic()
        if is_echo:
            if self._thread and activity.get("id") == self._thread[0]:
                # A welcome that stands before our own words is no answer to them.
                self._activities = [each for each in self._activities if each.get("replyToId")]
                self._asked_at = activity.get("timestamp")
            return
        if self._thread:
            if (parent := activity.get("replyToId")) and parent not in self._thread:
                return
            self._thread.append(activity.get("id"))
        self._activities.append(self._allowance.spend(activity))
        self.has_ended |= activity.get("type") == "endOfConversation"
        if _is_said(activity):
            self._answered, self._answered_at = self._last_heard, activity.get("timestamp")

    @property
    def has_answer(self) -> bool:
        return any(map(_is_said, self._activities))

    def quiet_for(self) -> float:
        return time.monotonic() - self._last_heard

    def reply(self) -> Reply:
        return replace(read_turn(self._activities), seconds=self._latency())

    def _latency(self) -> float:
        """Until the last message: by the service's clock where possible, as polling is coarse."""
        try:
            asked, answered = map(datetime.fromisoformat, (self._asked_at, self._answered_at))
            return max(0.0, (answered - asked).total_seconds())
        except (TypeError, ValueError):
            return self._answered - self._started


def _is_said(activity: Activity) -> bool:
    return activity.get("type") == "message" and bool(message_of(activity).readable)
