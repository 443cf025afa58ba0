"""The key under which human grades are filed: a criterion's name and its scale.

Grades on different scales have different keys, so no query or figure can mix them. The default
scale adds nothing to the name, and a canonical name has no space, so a key splits one way only.
"""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from evenhand.domain.names import canonical
from evenhand.domain.scale import ONE_TO_FIVE, Scale

_WITH_SCALE = re.compile(r"(\S+) \((pass/fail|[0-9]-[0-9]{1,2})\)")


def criterion_key(name: str, scale: Scale) -> str:
    """Such as `tone` or `tone (pass/fail)`."""
    return canonical(name) if scale == ONE_TO_FIVE else f"{canonical(name)} ({scale})"


def name_of(key: str) -> str:
    """As files and people name the criterion."""
    return _parts(key)[0]


def scale_of(key: str) -> Scale:
    return _parts(key)[1]


def names_for(keys: Iterable[str]) -> dict[str, str]:
    """What to call each key: its name alone, unless another has that name too."""
    names = {key: name_of(key) for key in keys}
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else key for key, name in names.items()}


@lru_cache(maxsize=1024)
def _parts(key: str) -> tuple[str, Scale]:
    if match := _WITH_SCALE.fullmatch(key):
        with suppress(ValueError):
            return match[1], Scale.named(match[2])
    return key, ONE_TO_FIVE
