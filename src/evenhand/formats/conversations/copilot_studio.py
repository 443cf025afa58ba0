"""Copilot Studio's transcripts: the rows of Dataverse's ConversationTranscript table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from evenhand.domain.response import Reply
from evenhand.formats.conversations import activities
from evenhand.formats.conversations.activities import Activity
from evenhand.formats.conversations.loose_json import (
    Object,
    decoded,
    dig,
    objects,
    text_of,
    time_of,
)
from evenhand.formats.conversations.transcript import Found, LeftOut, Transcript
from evenhand.formats.headings import heading_key

NAME = "Copilot Studio's transcripts"
WHY_EMPTY = "no user wrote in any of them"

_READ = ("content", "activities", "name", "metadata", "conversationstarttime")
_BOOKKEEPING = (
    *("conversationtranscript", "botconversationtranscript", "odata", "schema", "state", "status"),
    *("created", "modified", "overridden", "owner", "owning", "import", "version", "timezone"),
    "utcconversion",
)
_SHOWN = {
    "outcome": ("SessionInfo", "outcome"),
    "outcome_reason": ("SessionInfo", "outcomeReason"),
    "satisfaction": ("CSATSurveyResponse", "score"),
    "test_pane": ("ConversationInfo", "isDesignMode"),
    "locale": ("ConversationInfo", "locale"),
}


def recognises(entry: Object) -> bool:
    rows = _rows([entry])
    row = _keyed(next(rows, {}))
    if {"content", "conversationstarttime"} <= row.keys():
        return True
    listed = dig(decoded(row.get("content")) or row, "activities")
    return any("from" in each and "type" in each for each in objects(listed))


def conversations(entries: Iterable[Object], left_out: LeftOut) -> Iterator[Found]:
    """A long transcript is split over rows that share its name and start."""
    parts: dict[tuple[str, str], list[Object]] = {}
    for number, row in enumerate(_rows(entries), 1):
        keyed = _keyed(row)
        name = text_of(keyed.get("name")) or str(number)
        parts.setdefault((name, text_of(keyed.get("conversationstarttime"))), []).append(row)
    sessions = Counter(name for name, _ in parts)
    for (name, start), rows in parts.items():
        rows.sort(key=_batch)
        heard = [each for row in rows for each in _activities(_keyed(row), name)]
        transcript = Transcript(left_out)
        activities.read_activities(heard, transcript)
        asked = [at for at, a in enumerate(heard) if activities.is_from_user(a) and a.get("text")]
        cited = Reply(messages=(), sources=activities.citations(heard[max(asked, default=0) :]))
        columns = {
            "id": name if sessions[name] == 1 else f"{name} {start}",
            "time": start or time_of(dig(next(iter(heard), None), "timestamp")),
            "context": cited.context,
            **_columns(heard, rows[0]),
        }
        yield Found(tuple(transcript.turns), columns)


def _rows(entries: Iterable[Object]) -> Iterator[Object]:
    """Dataverse's Web API lists them under `value`."""
    return (row for entry in entries for row in objects(entry.get("value")) or [entry])


def _keyed(row: Object) -> Object:
    return {heading_key(key): value for key, value in row.items()}


def _batch(row: Object) -> int:
    batch = text_of(dig(decoded(_keyed(row).get("metadata")), "BatchId"))
    return int(batch) if batch.isdecimal() else 0


def _activities(row: Object, name: str) -> list[Activity]:
    content = decoded(row["content"]) if "content" in row else row
    listed = content if isinstance(content, list) else dig(content, "activities")
    if not isinstance(listed, list):
        raise ValueError(
            f"the content of the transcript {name[:80]!r} is not whole JSON; Excel cuts long "
            "cells, so use the export as it was downloaded"
        )
    return objects(listed)


def _columns(heard: list[Activity], row: Object) -> dict[str, Any]:
    own = {
        heading: value
        for heading, value in row.items()
        if (key := heading_key(heading)) not in _READ and not key.startswith(_BOOKKEEPING)
    }
    shown = {
        column: dig((activities.values(heard, kind) or [None])[-1], key)
        for column, (kind, key) in _SHOWN.items()
    }
    return {
        "topic": ", ".join(activities.topics(heard)),
        **shown,
        "channel": next(filter(None, (each.get("channelId") for each in heard)), None),
        "bot_name": dig(decoded(_keyed(row).get("metadata")), "BotName"),
        **own,
    }
