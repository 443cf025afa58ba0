"""Any workflow's result as JSON. Field names are the keys."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from functools import cache
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel

from evenhand.domain.scale import Scale


@cache
def _names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind) if "internal" not in field.metadata)


def _plain(value: object) -> object:
    if isinstance(value, PurePath | Scale):
        return str(value)
    if is_dataclass(value):
        return {name: getattr(value, name) for name in _names(type(value))}  # type: ignore[arg-type]
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")


# ASCII, so that it survives any console's encoding.
to_json = json.JSONEncoder(default=_plain, allow_nan=False).encode


def json_pieces(result: object) -> Iterator[str]:
    """One document, with a line for each key and list item, so a large run is never held twice."""
    top: Any = _plain(result) if is_dataclass(result) else result
    if not isinstance(top, dict):
        yield from _value_pieces(top)
    else:
        yield "{"
        for index, (key, value) in enumerate(top.items()):
            yield f"{',' if index else ''}\n  {to_json(str(key))}: "
            yield from _value_pieces(value)
        yield "\n}"
    yield "\n"


def _value_pieces(value: object) -> Iterator[str]:
    if not (isinstance(value, list | tuple) and value):
        yield to_json(value)
        return
    for index, item in enumerate(value):
        yield f"{',' if index else '['}\n    {to_json(item)}"
    yield "\n  ]"
