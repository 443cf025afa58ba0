"""Figures in words, and users' text made safe to show."""

import re
from datetime import datetime

# Control characters drive a terminal, and direction overrides reorder the text around them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
UNDEFINED = "undefined"


def printable(text: str) -> str:
    """With escape codes made visible. Wrap it in `rich.text.Text`, or it is read as markup."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str | None, width: int = 200) -> str:
    """Printable, on one line, and cut to `width` characters."""
    line = printable(" ".join((text or "")[: width * 4].split()))
    return line if len(line) <= width else f"{line[: width - 1].rstrip()}…"


def percent(share: float | None, digits: int = 1) -> str:
    return UNDEFINED if share is None else f"{share:.{digits}%}"


def decimal(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:z.2f}"


def percent_interval(interval: tuple[float, float] | None, digits: int = 1) -> str:
    if interval is None:
        return ""
    return f"{interval[0] * 100:.{digits}f} to {interval[1]:.{digits}%}"


def decimal_interval(interval: tuple[float, float] | None) -> str:
    return "" if interval is None else f"{decimal(interval[0])} to {decimal(interval[1])}"


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
