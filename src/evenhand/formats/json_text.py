"""JSON values as the text of a cell, with numbers as they were typed."""

import ast
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, TextIO

from evenhand.formats import limits

_LONGEST_LITERAL = 1_000_000
_SPACE = re.compile(r"[ \t\n\r]*")
_AFTER_AN_ITEM = re.compile(r"[ \t\n\r]*([,\]])")
_BETWEEN_TEXTS = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")(\s+(?=['"]))?""")


class Token(str):
    """A number or a truth value, which JSON writes without quotes."""

    __slots__ = ()


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        last = {key: position for position, (key, _) in enumerate(pairs)}
        twice = next(key for position, (key, _) in enumerate(pairs) if last[key] != position)
        raise ValueError(f"the key {twice!r} is given twice; keep one")
    return entries


_DECODER = json.JSONDecoder(
    parse_int=Token,
    parse_float=Token,
    # pandas writes NaN for a missing value.
    parse_constant=lambda name: None if name == "NaN" else name,
    object_pairs_hook=_unique_keys,
    strict=False,
)
_quote = json.JSONEncoder(ensure_ascii=False).encode


def parse_json(text: str) -> Any:
    """Numbers come as `Token`s. Raises ValueError."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise ValueError(limits.TOO_DEEP) from None


def list_items(stream: TextIO, piece: int = 1 << 17) -> Iterator[Any]:
    """The items of a stream that is one JSON list, which is never held whole.

    Raises ValueError, with no place: `parse_json` finds that.
    """
    text = stream.read(piece).lstrip()
    at, is_first = 1, True
    while True:
        try:
            start = _SPACE.match(text, at).end()  # type: ignore[union-attr]
            if is_first and text.startswith("]", start):
                at = start + 1
                break
            item, end = _DECODER.raw_decode(text, start)
            if not (after := _AFTER_AN_ITEM.match(text, end)):
                raise json.JSONDecodeError("Expecting ',' delimiter", text, end)
        except RecursionError:
            raise ValueError(limits.TOO_DEEP) from None
        except json.JSONDecodeError:
            # The item may only be cut short. Doubling keeps the retries few.
            if not (more := stream.read(max(piece, len(text) - at))):
                raise
            text, at = text[at:] + more, 0
            continue
        yield item
        at, is_first = after.end(), False
        if after[1] == "]":
            break
    if (text[at:] + stream.read()).strip(" \t\n\r"):
        raise ValueError("there is more after the list")


def nested_value(text: str) -> Any:
    """The list or object that a cell holds, as JSON or as pandas prints one. Otherwise None."""
    if not text.lstrip().startswith(("[", "{")):
        return None
    try:
        return parse_json(text)
    except ValueError:
        if "'" not in text or len(text) > _LONGEST_LITERAL:
            return None
    try:
        # NumPy parts an array's texts by spaces alone, which Python would join into one.
        value = ast.literal_eval(
            _BETWEEN_TEXTS.sub(lambda m: m[1] + "," * bool(m[2]), text.strip())
        )
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return value if isinstance(value, list | dict) else None


def cell_text(value: object) -> str:
    """Text as it is, nothing for a missing value, and JSON for the rest. Raises ValueError."""
    if _is_missing(value):
        return ""
    text = to_json(value) if isinstance(value, bool) or _is_nested(value) else str(value)
    if len(text) > limits.CELL_CHARACTERS:
        raise ValueError(limits.LONG_CELL)
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            raise ValueError("a text holds half of an emoji (a lone \\ud…); remove it") from None
    return text


def to_json(value: Any, depth: int = 0) -> str:
    if depth > limits.NESTING:
        raise ValueError(limits.TOO_DEEP)
    if isinstance(value, Token):
        return str(value)
    if isinstance(value, Mapping):
        pairs = (f"{_quote(str(key))}: {to_json(item, depth + 1)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if _is_nested(value):
        return "[" + ", ".join(to_json(item, depth + 1) for item in value) + "]"
    if _is_missing(value):
        return "null"
    if isinstance(value, Real) and hasattr(value, "item"):  # NumPy's numbers
        value = value.item()
    return _quote(value if isinstance(value, int | float) else str(value))


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _is_nested(value: object) -> bool:
    return not isinstance(value, str | bytes) and isinstance(value, Iterable)
