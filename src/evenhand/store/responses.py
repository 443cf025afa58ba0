"""Stored responses, by the key that human grades are filed under.

A key is made of a response's words. Where the same words came of other tool calls or another system
prompt, the later response takes a key of its own. Format 0001 kept only the words, so one of its
rows stands for the first whole conversation that has them, and keeps its grades.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Row, case, func, select

from evenhand.domain.conversation import Exchange, Turn, spoken
from evenhand.domain.response import Response
from evenhand.store.shared_texts import SharedTexts
from evenhand.store.sql import batches, upsert
from evenhand.store.tables.base import now
from evenhand.store.tables.runs import responses, results

_OF_THE_WHOLE = ("whole_fingerprint", "turns", "opening")


def add(db: Connection, keyed: Sequence[tuple[str, Response]]) -> list[str]:
    """Store responses under the keys proposed, and give the keys that they got."""
    query = select(responses.c.key, responses.c.whole_fingerprint)
    held: dict[str, str | None] = {
        row.key: row.whole_fingerprint
        for batch in batches(key for key, _ in keyed)
        for row in db.execute(query.where(responses.c.key.in_(batch)))
    }
    shared, created_at = SharedTexts(db), now()
    keys: list[str] = []
    rows: dict[str, dict[str, Any]] = {}
    completed: set[str] = set()
    for key, response in keyed:
        whole = response.whole_fingerprint
        if key not in held:
            held[key] = whole
        elif held[key] is None and response.turns:
            held[key] = whole
            completed.add(key)
        elif held[key] not in (None, whole):
            key = response.key_beside(key)
        keys.append(key)
        rows[key] = {
            "key": key,
            "fingerprint": response.fingerprint,
            "whole_fingerprint": whole,
            "case_id": response.case,
            "case_group": response.group,
            "created_at": created_at,
            "utterance": response.utterance,
            "text": response.text,
            "expected_response": response.expected_response,
            "context": response.context,
            "history": None
            if response.history == _history_in(response.turns)
            else response.history,
            "opening": next((turn.text for turn in response.history if turn.role == "user"), None),
            "turns": shared.packed(response.turns) or None,
        }
    upsert(db, responses, rows.values(), update=["case_group"])
    upsert(db, responses, (rows[key] for key in completed), update=_OF_THE_WHOLE)
    return keys


def load(db: Connection, keys: Iterable[str]) -> dict[str, Response]:
    shared = SharedTexts(db)
    return {
        row.key: _response(row, shared)
        for batch in batches(keys)
        for row in db.execute(select(responses).where(responses.c.key.in_(batch))).all()
    }


def names(db: Connection, keys: Iterable[str]) -> dict[str, tuple[str, str | None]]:
    """The case id and the group of each."""
    query = select(responses.c.key, responses.c.case_id, responses.c.case_group)
    return {
        key: (case_id, group)
        for batch in batches(keys)
        for key, case_id, group in db.execute(query.where(responses.c.key.in_(batch))).all()
    }


def contents_in(db: Connection, run_id: int) -> dict[str, str]:
    """By key, what a run's exact copies share. Recorded grades may come with no text to compare."""
    own = responses.c
    content = case(
        (own.text == "", own.key), else_=func.coalesce(own.whole_fingerprint, own.fingerprint)
    )
    used = select(results.c.response_key).filter_by(run_id=run_id)
    return dict(db.execute(select(own.key, content).where(own.key.in_(used))).all())


def _response(row: Row[Any], shared: SharedTexts) -> Response:
    return Response(
        case=row.case_id,
        group=row.case_group,
        utterance=row.utterance,
        text=row.text,
        expected_response=row.expected_response,
        context=row.context,
        history=row.history or _history_in(row.turns or ()),
        turns=shared.unpacked(row.turns or ()),
    )


def _history_in(turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
    """What the turns give, and so need not be stored again."""
    return spoken(Exchange.last_answered(turns).before)


def keys_alike(db: Connection, given: Sequence[Response]) -> list[list[str]]:
    """For each response, the stored ones that may be the same, oldest first."""
    words = [response.fingerprint for response in given]
    found: dict[tuple[str, str | None], list[str]] = {}
    query = select(
        responses.c.fingerprint, responses.c.whole_fingerprint, responses.c.key
    ).order_by(responses.c.created_at, responses.c.key)
    for batch in batches(set(words)):
        for row in db.execute(query.where(responses.c.fingerprint.in_(batch))):
            found.setdefault((row.fingerprint, row.whole_fingerprint), []).append(row.key)
    same = [
        (found.get((said, response.whole_fingerprint), []), found.get((said, None), []))
        for said, response in zip(words, given, strict=True)
    ]
    return [
        whole + old if response.turns else old + whole
        for (whole, old), response in zip(same, given, strict=True)
    ]
