"""Small helpers for messages."""

import re
from collections.abc import Iterable


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 case" and "1,600 cases"."""
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def listed(names: Iterable[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    every = list(names)
    shown = ", ".join(every[:most])
    return f"{shown} and {len(every) - most:,} more" if len(every) > most else shown


def shell_word(text: str, placeholder: str = "CASE") -> str:
    """For a command that users may paste. No quoting is safe in every shell, so odd text is not."""
    if re.fullmatch(r"[\w./][\w.@/:#,=-]*", text):
        return text
    return f'"{text}"' if re.fullmatch(r"[\w./][\w .@/:#,=?()'\\-]*(?<!\\)", text) else placeholder
