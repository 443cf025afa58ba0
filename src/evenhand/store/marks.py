"""Responses that people marked as good or bad examples."""

from typing import Literal

from sqlalchemy import Connection, select, update

from evenhand.store.sql import upsert
from evenhand.store.tables.base import now
from evenhand.store.tables.ratings import marks

Label = Literal["good", "bad"]


def set_mark(db: Connection, response_key: str, criterion: str, label: Label | None) -> None:
    """Mark a response, or unmark it with None."""
    if label is None:
        chosen = (marks.c.response_key == response_key, marks.c.criterion == criterion)
        db.execute(update(marks).where(*chosen).values(label=None))
        return
    row = {"response_key": response_key, "criterion": criterion, "label": label}
    upsert(db, marks, [row | {"created_at": now()}], update=["label"])


def marked(db: Connection, criterion: str) -> dict[str, Label]:
    """By response key, oldest first."""
    query = select(marks).where(marks.c.criterion == criterion, marks.c.label.is_not(None))
    return {row.response_key: row.label for row in db.execute(query.order_by(marks.c.created_at))}
