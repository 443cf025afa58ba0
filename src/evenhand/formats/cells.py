"""The text of one cell as a value. Each reader raises ValueError with the fix."""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, TypeVar

from evenhand.domain.scale import HIGHEST, LOWEST, Scale
from evenhand.domain.written_grade import read_grade
from evenhand.formats.headings import heading_key
from evenhand.formats.json_text import cell_text, nested_value, parse_json

Choice = TypeVar("Choice", bound=StrEnum)

_NO_GRADE = frozenset({"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null"})
_YES = frozenset({"yes", "y", "true", "1", "x"})
_NO = frozenset({"no", "n", "false", "0"})
_NUMBER = re.compile(r"([0-9]{1,9}(?:[.,][0-9]{1,2}|[.,]0+)?)\s*%?")


@lru_cache(maxsize=256)
def grade_or_none(text: str, scale: Scale | None = None) -> int | None:
    """None for a blank, and for the marks that people and R put in place of a grade.

    Without a scale it takes a grade of any, which `on_scale` must check before it is used.
    """
    typed = unicodedata.normalize("NFKC", text).strip()
    if typed.lower() in _NO_GRADE:
        return None
    return scale.parse(typed) if scale else read_grade(typed)


def is_grade(text: str, scale: Scale | None = None, *, or_blank: bool = False) -> bool:
    try:
        return grade_or_none(text, scale) is not None or or_blank
    except ValueError:
        return False


def score_or_none(text: str) -> float | None:
    """A judge's finer grade. None for anything else that a column named score may hold."""
    try:
        score = float(unicodedata.normalize("NFKC", text).replace(",", "."))
    except ValueError:
        return None
    return score if LOWEST <= score <= HIGHEST else None


def plain_name(name: str) -> str:
    """Without what a keyboard or autocorrect adds: wide letters, loose accents, a full stop."""
    return unicodedata.normalize("NFKC", name).rstrip(".") or name


def yes_or_no(text: str) -> bool:
    word = text.strip().lower()
    if word not in _YES | _NO:
        raise ValueError(f"{text[:40]!r} is unclear; use yes or no")
    return word in _YES


def number(low: int, high: int) -> Callable[[str], float]:
    def read(text: str) -> float:
        match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip())
        if match is None or not low <= (value := float(match[1].replace(",", "."))) <= high:
            raise ValueError(f"{text[:40]!r} is not a number from {low} to {high:,}")
        return value

    return read


def whole_number(low: int, high: int) -> Callable[[str], int]:
    read_number = number(low, high)

    def read(text: str) -> int:
        if not (value := read_number(text)).is_integer():
            raise ValueError(f"{text[:40]!r} is not a whole number from {low} to {high:,}")
        return int(value)

    return read


def percentage(text: str) -> int:
    """Excel stores a typed 100% as 1, which must not be read as one in a hundred."""
    if "%" not in text and 0 < number(0, 100)(text) <= 1:
        raise ValueError(
            f"{text[:40]!r} is unclear; type a number up to 100, such as 80, "
            "in a cell that is not formatted as a percentage"
        )
    return whole_number(0, 100)(text)


def choice(kind: type[Choice], labels: Mapping[Choice, str]) -> Callable[[str], Choice]:
    """Takes a member's value or its label, in any letter case and spacing."""
    members = {heading_key(member): member for member in kind}
    members |= {heading_key(label): member for member, label in labels.items()}

    def read(text: str) -> Choice:
        if (member := members.get(heading_key(text))) is None:
            raise ValueError(
                f"{text[:40]!r} is not one of {', '.join(kind)}; "
                "if the column means something else, rename it"
            )
        return member

    return read


def json_cell(text: str) -> Any:
    """With numbers as typed; see `parse_json`."""
    try:
        return parse_json(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not valid JSON at character {error.pos + 1} ({error.msg.removesuffix(' at')}); "
            "check the quotation marks, commas and brackets there"
        ) from None


def json_value(text: str) -> Any:
    """With real numbers, for sending to an agent or comparing with its cards."""
    value = json_cell(text)
    return value if value is None else json.loads(cell_text([value]))[0]


def json_object(text: str) -> dict[str, Any]:
    if not isinstance(value := json_value(text), dict):
        raise ValueError('it must be a JSON object, such as {"region": "north"}')
    return value


def names(text: str) -> tuple[str, ...]:
    """A list of names or of objects with one, or names parted by commas, semicolons or lines."""
    listed = nested_value(text)
    parts = map(_name, listed) if isinstance(listed, list) else re.split(r"[,;\n]", text)
    return tuple(dict.fromkeys(name for part in parts if (name := part.strip())))


def _name(item: object) -> str:
    return cell_text(item.get("name", item) if isinstance(item, dict) else item)


def passages(text: str) -> str | None:
    """Text as it is; a JSON list of texts as paragraphs."""
    listed = _json_texts(text)
    return text if listed is None else "\n\n".join(listed) or None


def retrieved_passages(text: str) -> str | None:
    """As other tools write them: also in Python's notation, or each in an object."""
    items = nested_value(text)
    if not isinstance(items, list):
        return text
    return "\n\n".join(filter(None, map(_passage, items))) or None


def _passage(item: object) -> str:
    if isinstance(item, dict):
        item = next((item[key] for key in ("content", "page_content", "text") if key in item), item)
    return cell_text(item)


def _json_texts(text: str) -> list[str] | None:
    if not text.lstrip().startswith("["):
        return None
    try:
        items = parse_json(text)
    except ValueError:
        return None
    return list(map(cell_text, items)) if all(isinstance(item, str) for item in items) else None
