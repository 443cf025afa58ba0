"""How names and texts that people type are compared."""

import re
import unicodedata
from functools import lru_cache

_SEPARATORS = re.compile(r"[\s_-]+")


def canonical(name: str) -> str:
    """One spelling for "Intent resolution", "intent_resolution" and "intent-resolution"."""
    return _SEPARATORS.sub("-", name.strip().casefold())


@lru_cache(maxsize=256)
def as_read(text: str) -> str:
    """Without what saving or pasting changes unseen: line ends, spacing, how accents are coded."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").split())
