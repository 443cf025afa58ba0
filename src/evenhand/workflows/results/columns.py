"""The values that a run's cases have in one column of the user's file."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import Connection

from evenhand.domain.case import CaseType
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.run import Run
from evenhand.domain.wording import listed
from evenhand.formats.case_fields import CASE_HEADINGS
from evenhand.formats.dates import read_dates
from evenhand.formats.headings import heading_key
from evenhand.store import pass_rates
from evenhand.store.workspace import Workspace

BLANK = "(blank)"
MOST_VALUES = 500
PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(day.weekday())).isoformat(),
    "month": lambda day: day.isoformat()[:7],
}
"""Each names the period that a day falls in. A week goes by its Monday."""
_SUGGESTED = ("tags", "group", "type", "rubric", "expected_topic")
_key = lru_cache(maxsize=4096)(heading_key)


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    period: str | None
    values: dict[str, tuple[str, ...]]
    """By case id. A case has several where the column holds a list, as `tags` does."""


def read_column(db: Connection, run: Run, by: str) -> Column:
    """`by` is a heading, which may go into JSON with dots, and may end in `:week` or the like."""
    name, _, period = by.rpartition(":")
    if (period := period.strip().lower()) not in PERIODS:
        name, period = by, ""
    wanted, read = _key(name), run.plan.reading.columns if run.plan.reading else {}
    mapped = (field for field, heading in read.items() if _key(heading) == wanted)
    field = next(mapped, CASE_HEADINGS.field(name)) or ""
    outer, *path = map(_key, name.split("."))
    values: dict[str, tuple[str, ...]] = {}
    for case_id, fields in pass_rates.case_fields(db, run.id):
        extra = {_key(heading): text for heading, text in fields.get("extra", {}).items()}
        if wanted in extra:
            found = _parsed(extra[wanted])
        elif path and outer in extra:
            found = _inside(_parsed(extra[outer]), path)
        else:
            found = fields.get(field, CaseType.GENERATIVE_ANSWER if field == "type" else None)
        values[case_id] = _texts(found)
    if not any(values.values()):
        raise _no_such_column(run.id, name, _column_names(db, run.id))
    texts = Counter(chain.from_iterable(values.values()))
    labels = _periods(name, period, texts) if period else _spellings(texts)
    if (count := len(set(labels.values()))) > MOST_VALUES:
        fix: Fix | str = "Pick a column whose values many cases share."
        with suppress(ValueError):
            if read_dates(texts) and period != "month":
                fix = Fix("Take its dates by the month", by=f"{name}:month")
        raise EvenhandError(
            f"{by!r} has {count:,} different values, and the limit is {MOST_VALUES}.", fix
        )
    for case_id, own in values.items():
        named = (labels[own[0]],) if len(own) == 1 else dict.fromkeys(labels[text] for text in own)
        values[case_id] = tuple(named) or (BLANK,)
    return Column(name, period or None, values)


def columns_of(store: Workspace, run_id: int) -> list[str]:
    with store.reading() as db:
        return _column_names(db, run_id)


def _column_names(db: Connection, run_id: int) -> list[str]:
    """Those worth slicing by: the user's own first."""
    own: dict[str, object] = {}
    filled: set[str] = set()
    for _, fields in pass_rates.case_fields(db, run_id):
        own.update(fields.get("extra", ()))
        filled.update(fields)
    return [*own, *(name for name in _SUGGESTED if name in filled)]


def _parsed(text: str) -> Any:
    if text.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text


def _inside(value: Any, path: Iterable[str]) -> Any:
    for part in path:
        entries = value.items() if isinstance(value, dict) else ()
        value = next((inner for key, inner in entries if _key(key) == part), None)
    return value


def _texts(value: Any) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(filter(None, map(_text, value)))
    return (text,) if (text := _text(value)) else ()


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _spellings(texts: Counter[str]) -> dict[str, str]:
    """`Billing` and `billing` are one value, under its commonest spelling."""
    usual: dict[str, str] = {}
    return {
        text: usual.setdefault(" ".join(text.casefold().split()), text)
        for text, _ in texts.most_common()
    }


def _periods(name: str, period: str, texts: Mapping[str, int]) -> dict[str, str]:
    try:
        days = read_dates(texts)
    except ValueError as fault:
        raise EvenhandError(
            f"In the column {name!r}, {fault}. Write its dates as 2026-03-04, year first, and run "
            "the file again."
        ) from None
    labels = {day: PERIODS[period](day) for day in set(days.values())}
    return {text: labels[day] for text, day in days.items()}


def _no_such_column(run_id: int, name: str, names: list[str]) -> EvenhandError:
    heading, _, period = name.rpartition(":")
    if _key(heading) in map(_key, names):
        return EvenhandError(f"{period!r} is not a period. Use day, week or month.")
    close = get_close_matches(name, names, n=1)
    return EvenhandError(
        f"No case of run {run_id} has a value in a column {name!r}.",
        f"Did you mean {close[0]!r}?" if close else "",
        f"Its columns are {listed(map(repr, names), 20)}."
        if names
        else "Its file has no tags, groups or columns of your own. Add one, and run it again.",
    )
