"""What Direct Line and Copilot Studio are sent, and the reply that their activities make."""

import json
from collections.abc import Sequence
from typing import Any

from evenhand.agents.backend import Prompt
from evenhand.agents.protocol import AgentError
from evenhand.agents.web import LARGEST_ANSWER, TOO_LARGE
from evenhand.domain.response import Reply
from evenhand.formats.conversations.activities import Activity as Activity
from evenhand.formats.conversations.activities import (
    citations,
    message_of,
    read_activities,
    topics,
    values,
)
from evenhand.formats.conversations.transcript import Transcript

START_EVENT: Activity = {"type": "event", "name": "startConversation"}


def context_event(variables: dict[str, Any]) -> Activity:
    return {"type": "event", "name": "pvaSetContext", "value": variables}


def user_message(prompt: Prompt) -> Activity:
    if prompt.payload is not None:
        return {"type": "message", "value": prompt.payload}
    return {"type": "message", "text": prompt.utterance}


class Allowance:
    """How much more one turn may bring, since an agent may never stop sending."""

    def __init__(self) -> None:
        self._left = LARGEST_ANSWER

    def spend(self, activity: Activity) -> Activity:
        self._left -= len(json.dumps(activity, ensure_ascii=False))
        if self._left < 0:
            raise AgentError(TOO_LARGE)
        return activity


def read_turn(activities: Sequence[Activity]) -> Reply:
    """The agent's activities as one reply. Typing and streamed drafts are left out."""
    said = (message_of(each) for each in activities if each.get("type") == "message")
    transcript = Transcript()
    read_activities(activities, transcript)
    tools = tuple(dict.fromkeys(turn.tool for turn in transcript.turns if turn.tool))
    return Reply(
        messages=tuple(message for message in said if message.readable),
        sources=citations(activities),
        topic=next(iter(topics(activities)), None),
        tools=tools if tools or values(activities, "DynamicPlanReceived") else None,
        turns=tuple(transcript.turns) if tools else (),
    )
