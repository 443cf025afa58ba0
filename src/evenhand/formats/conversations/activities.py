"""The Bot Framework's activities, which Copilot Studio sends live and keeps in its transcripts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from evenhand.domain.response import Message, Source
from evenhand.formats.conversations.cards import buttons, flatten
from evenhand.formats.conversations.loose_json import Object, dig, first, objects, text_of
from evenhand.formats.conversations.transcript import Transcript

Activity = Object

_NEVER_STARTED = "It was planned. The record does not show that it ran."
_CITED = "The answer cites this knowledge source."


def is_from_user(activity: Activity) -> bool:
    """A transcript numbers the roles."""
    return text_of(dig(activity, "from", "role")) in ("user", "1")


def kind_of(activity: Activity) -> str:
    """A trace is named by its value's type, and an event by its name."""
    return text_of(activity.get("valueType") or activity.get("name"))


def values(activities: Sequence[Activity], kind: str) -> list[Any]:
    return [a.get("value") for a in activities if kind in (a.get("name"), a.get("valueType"))]


def message_of(activity: Activity) -> Message:
    text, attachments = activity.get("text"), objects(activity.get("attachments"))
    offered = buttons(dig(activity, "suggestedActions", "actions"))
    cards = "\n\n".join(filter(None, (flatten(attachments), offered)))
    words = text if isinstance(text, str) else ""
    return Message(words, tuple(attachments), cards, text_of(activity.get("name")))


def topics(activities: Sequence[Activity]) -> list[str]:
    """Those that were recognised, then those in a plan."""
    recognised = (dig(value, "intentTitle") for value in values(activities, "IntentRecognition"))
    planned = (step for step in _steps(activities) if ".topic." in step)
    return list(dict.fromkeys([*_texts(recognised), *planned]))


def citations(activities: Sequence[Activity]) -> tuple[Source, ...]:
    said = (activity for activity in activities if activity.get("type") == "message")
    return tuple(dict.fromkeys(source for each in said for source in _citations(each)))


def read_activities(activities: Sequence[Activity], transcript: Transcript) -> None:
    """Messages become words, and the steps of a plan become tool calls and results."""
    plan = _Plan(activities, transcript)
    for activity in activities:
        if activity.get("type") != "message":
            plan.read(kind_of(activity), activity.get("value"))
            continue
        message = message_of(activity)
        for attachment in message.attachments:
            if attachment.get("contentUrl"):
                is_image = text_of(attachment.get("contentType")).startswith("image")
                transcript.omit("image" if is_image else "file")
        if is_from_user(activity):
            # A pressed button sends a value and no text.
            said = message.text or text_of(activity.get("value")) or message.card_text
            transcript.say("user", text_of(said))
        else:
            transcript.say("agent", text_of(message.readable))


class _Plan:
    def __init__(self, activities: Sequence[Activity], transcript: Transcript) -> None:
        self._transcript = transcript
        started = values(activities, "DynamicPlanStepTriggered")
        self._yet_to_start = Counter(_texts(dig(step, "taskDialogId") for step in started))
        self._open: dict[tuple[str, str], int] = {}
        """Where the call of each unfinished step stands among the turns."""
        self._titles: dict[str, str] = {}

    def read(self, kind: str, value: Any) -> None:
        step = (text_of(dig(value, "taskDialogId")), text_of(dig(value, "stepId")))
        if kind == "DynamicPlanReceived":
            for tool in objects(dig(value, "toolDefinitions")):
                name = text_of(first(tool, "schemaName", "identifier"))
                self._titles[name] = text_of(tool.get("displayName"))
            for name in _texts(dig(value, "steps")):
                if not self._yet_to_start[name] and not self._has_called(name):
                    self._note(name, _NEVER_STARTED)
        elif kind == "KnowledgeTraceData":
            for name in _texts(dig(value, "citedKnowledgeSources")):
                self._note(name, _CITED)
        elif step[0] and kind.startswith("DynamicPlanStep"):
            self._follow(kind.removeprefix("DynamicPlanStep"), step, value)

    def _follow(self, stage: str, step: tuple[str, str], value: Object) -> None:
        transcript, tool = self._transcript, self._named(step[0])
        if stage == "Triggered":
            self._yet_to_start[step[0]] -= 1
            self._open[step] = len(transcript.turns)
            transcript.call(tool, None, step[1])
            if value.get("thought"):
                transcript.omit("reasoning")
        elif stage == "BindUpdate" and step in self._open:
            call = transcript.turns[self._open[step]]
            transcript.turns[self._open[step]] = replace(call, text=text_of(value.get("arguments")))
        elif stage in ("Finished", "Blocked"):
            self._open.pop(step, None)
            error = first(value, "error", "messageBlockedError")
            failed = bool(error) or stage == "Blocked" or value.get("state") == "failed"
            transcript.result(error or value.get("observation"), step[1], tool, failed=failed)

    def _has_called(self, name: str) -> bool:
        """In this exchange: a plan is sent again as it grows."""
        for turn in reversed(self._transcript.turns):
            if turn.role == "user":
                break
            if turn.tool == self._named(name):
                return True
        return False

    def _note(self, name: str, outcome: str) -> None:
        self._transcript.call(self._named(name), None)
        self._transcript.result(outcome, tool=self._named(name))

    def _named(self, name: str) -> str:
        title = self._titles.get(name)
        return f"{title} ({name})" if title and title != name else name


def _steps(activities: Sequence[Activity]) -> list[str]:
    plans = values(activities, "DynamicPlanReceived")
    started = values(activities, "DynamicPlanStepTriggered")
    listed = [step for plan in plans for step in _texts(dig(plan, "steps"))]
    return listed + _texts(dig(step, "taskDialogId") for step in started)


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


def _texts(items: Any) -> list[str]:
    if not isinstance(items, list | Iterator):
        return []
    return [item for item in items if isinstance(item, str) and item]
