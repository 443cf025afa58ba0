"""Reading JSON that may not have the shape that its documentation gives."""

from collections.abc import Mapping
from datetime import UTC, datetime
from math import isnan
from typing import Any

from evenhand.formats.json_text import Token, parse_json, to_json

Object = dict[str, Any]

_LAST_SECOND = 1e11
"""A larger stamp counts milliseconds, microseconds or nanoseconds."""


def dig(value: Any, *keys: str) -> Any:
    """The value under these keys, or None wherever the JSON has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def first(value: Any, *keys: str) -> Any:
    """The value under the first of these keys that has one."""
    if not isinstance(value, Mapping):
        return None
    return next((value[key] for key in keys if value.get(key) is not None), None)


def objects(value: Any) -> list[Object]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def flat_list(flat: Object, prefix: str) -> list[Object]:
    """The objects that a span's attributes hold under keys such as `prefix.0.name`."""
    items: dict[int, Object] = {}
    for key, value in flat.items():
        if key.startswith(f"{prefix}."):
            index, _, rest = key[len(prefix) + 1 :].partition(".")
            if index.isdecimal():
                items.setdefault(int(index), {})[rest] = value
    return [items[index] for index in sorted(items)]


def decoded(value: Any) -> Any:
    """What a text holds as JSON, however often it was encoded. Anything else is left as it is."""
    while isinstance(value, str) and value.lstrip()[:1] in ("{", "[", '"'):
        try:
            value = parse_json(value)
        except ValueError:
            break
    return value


def text_of(value: Any) -> str:
    """Text as it is, and JSON for the rest. Half an emoji, as a cut result may end in, is a `?`."""
    if value is None or (isinstance(value, float) and isnan(value)):
        return ""
    text = str(value) if isinstance(value, str) else to_json(value)
    return text if text.isascii() else text.encode(errors="replace").decode()


def time_of(stamp: Any) -> str:
    """A count since 1970 as an ISO time. A time that is written out is left as it is."""
    if isinstance(stamp, str) and not (isinstance(stamp, Token) or stamp.isdecimal()):
        return stamp
    try:
        seconds = float(stamp)
        for _ in range(3):
            seconds /= 1000 if seconds > _LAST_SECOND else 1
        return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    except (TypeError, ValueError, OverflowError, OSError):
        return text_of(stamp)
