"""The Bot Framework's activities, which Direct Line and Copilot Studio both speak."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from evenhand.agents.answers import message
from evenhand.agents.backend import Prompt
from evenhand.domain.response import Message, Reply, Source
from evenhand.formats.conversations.cards import buttons
from evenhand.formats.conversations.loose_json import dig, objects

Activity = dict[str, Any]

START_EVENT: Activity = {"type": "event", "name": "startConversation"}


def context_event(variables: dict[str, Any]) -> Activity:
    return {"type": "event", "name": "pvaSetContext", "value": variables}


def user_message(prompt: Prompt) -> Activity:
    if prompt.payload is not None:
        return {"type": "message", "value": prompt.payload}
    return {"type": "message", "text": prompt.utterance}


def read_turn(activities: Sequence[Activity]) -> Reply:
    """The agent's activities as one reply. Typing and streamed drafts are left out."""
    said = [activity for activity in activities if activity.get("type") == "message"]
    plan = _plan(activities)
    topics = [
        *_texts(dig(value, "intentTitle") for value in _values(activities, "IntentRecognition")),
        *(step for step in plan or () if ".topic." in step),
    ]
    return Reply(
        messages=tuple(each for each in map(_message, said) if each.readable),
        sources=tuple(dict.fromkeys(source for each in said for source in _citations(each))),
        topic=topics[0] if topics else None,
        tools=plan,
    )


def _message(activity: Activity) -> Message:
    text = activity.get("text")
    plain = message(text if isinstance(text, str) else "", objects(activity.get("attachments")))
    offered = buttons(dig(activity, "suggestedActions", "actions"))
    return replace(plain, card_text="\n\n".join(filter(None, (plain.card_text, offered))))


def _values(activities: Sequence[Activity], name: str) -> list[Any]:
    return [a.get("value") for a in activities if name in (a.get("name"), a.get("valueType"))]


def _plan(activities: Sequence[Activity]) -> tuple[str, ...] | None:
    plans = _values(activities, "DynamicPlanReceived")
    started = _values(activities, "DynamicPlanStepTriggered")
    if not plans and not started:
        return None
    listed = [steps for plan in plans if isinstance(steps := dig(plan, "steps"), list)]
    steps = [step for each in listed for step in each] + [dig(s, "taskDialogId") for s in started]
    return tuple(dict.fromkeys(_texts(steps)))


def _citations(activity: Activity) -> Iterator[Source]:
    """The same citations may stand in both places, so the fuller one is tried first."""
    summary = dig(activity, "channelData", "pva:gpt-feedback", "summarizationOpenAIResponse")
    cited = objects(dig(summary, "result", "textCitations")) or [
        dig(citation, "appearance")
        for entity in objects(activity.get("entities"))
        for citation in objects(entity.get("citation"))
    ]
    for citation in cited:
        text, title, url = (
            next(iter(_texts(dig(citation, key) for key in keys)), "")
            for keys in (("text", "abstract"), ("title", "name"), ("url",))
        )
        if text or title or url:
            yield Source(text, title, url)


def _texts(values: Any) -> list[str]:
    return [value for value in values if isinstance(value, str) and value]
