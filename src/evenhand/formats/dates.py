"""A column of dates, as logs and spreadsheets write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

_MONTHS = "january february march april may june july august september october november december"
_TIME = r"(?:,? (?:at )?\d{1,2}:\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d){_TIME}")
_NAMED = re.compile(
    r"(?:[a-z]+,? )??(?:(?P<day>\d\d?)[ -](?P<month>[a-z]{3,})\.?|(?P<month2>[a-z]{3,})\.? "
    rf"(?P<day2>\d\d?)),?[ -](?P<year>\d{{4}}|\d\d){_TIME}"
)
_NUMBER = re.compile(r"(\d+)(?:\.\d+)?")
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_EXCEL_DAYS = range(30_000, 70_000)
_UNIX_DIGITS = (10, 13, 16, 19)
"""Seconds since 1970, down to nanoseconds."""


def read_dates(texts: Iterable[str]) -> dict[str, date]:
    """The day of each text. A time with a zone counts in UTC. Raises ValueError with the cause.

    Whether 03/04/2026 is in March is never guessed: another date of the column must show it.
    """
    days: dict[str, date] = {}
    day_first: dict[str, date | None] = {}
    month_first: dict[str, date | None] = {}
    for text in texts:
        typed = text.strip()
        if day := _plain(typed):
            days[text] = day
        elif parts := _YEAR_LAST.fullmatch(typed):
            first, second, year = int(parts[1]), int(parts[3]), _year(parts[4])
            day_first[text] = _day(year, second, first)
            # No region writes the month first with dots.
            month_first[text] = None if parts[2] == "." else _day(year, first, second)
            if not (day_first[text] or month_first[text]):
                raise ValueError(_not_a_date(text))
        else:
            raise ValueError(_not_a_date(text))
    readings = [one for one in (day_first, month_first) if all(one.values())]
    if not readings:
        one, other = (next(t for t, d in r.items() if not d) for r in (month_first, day_first))
        raise ValueError(f"{one!r} has the day first, and {other!r} the month")
    if unclear := next((t for t, day in readings[0].items() if readings[-1][t] != day), None):
        either, other_day = (f"{day.day} {day:%B}" for r in readings if (day := r[unclear]))
        raise ValueError(f"{unclear!r} can be read in two ways, as {either} or {other_day}")
    return days | {text: day for text, day in readings[0].items() if day}


def _plain(text: str) -> date | None:
    """One that can be read in only one way."""
    if number := _NUMBER.fullmatch(text):
        if len(number[1]) in _UNIX_DIGITS:
            return datetime.fromtimestamp(int(text[:10]), UTC).date()
        if len(number[1]) == 5 and int(number[1]) in _EXCEL_DAYS:
            return _EXCEL_DAY_ZERO + timedelta(int(number[1]))
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).date()
    if parts := _YEAR_FIRST.fullmatch(text):
        return _day(*map(int, parts.groups()))
    if parts := _NAMED.fullmatch(text.lower()):
        name = parts["month"] or parts["month2"]
        month = next((n for n, one in enumerate(_MONTHS.split(), 1) if one.startswith(name)), 0)
        return _day(_year(parts["year"]), month, int(parts["day"] or parts["day2"]))
    return None


def _year(digits: str) -> int:
    return int(digits) + 2000 * (len(digits) == 2)


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _not_a_date(text: str) -> str:
    return f"{text[:40]!r} is not a date"
