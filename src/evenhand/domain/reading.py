"""How a file was understood: which column became which field, and what was left over."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from evenhand.domain.fix import Fix
from evenhand.domain.wording import counted, listed, shell_word

_MOST_NAMED = 12
# The first field that a heading hints at is the guess: "Expected answer" is no response.
_HINTS = {
    "human_reason": "reason|comment|note|rationale|feedback",
    "expected_response": "expected|reference|gold|golden|ideal|correct|truth",
    "human_grade": "score|grade|rating|verdict|label|reward|result|stars|quality|pass|ok",
    "id": "id|ticket|no|number|key|ref|item",
    "context": "context|source|document|doc|passage|chunk|article|retrieved|knowledge",
    "conversation": "conversation|transcript|traj|trajectory|dialog|dialogue|chat",
    "response": "response|answer|reply|output|completion|bot|assistant|summary",
    "utterance": "question|query|utterance|prompt|request|input|message|asked|customer|user",
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    file: str
    columns: dict[str, str] = field(default_factory=dict)
    """The column that each field was read from."""
    unused: tuple[str, ...] = ()
    raters: tuple[str, ...] = ()
    criteria: tuple[str, ...] = ()
    encoding: str | None = None
    """Of a text file that is not UTF-8."""


def describe(reading: Reading) -> str:
    """In a line or two."""
    columns = (
        name if column == name else f"{name} from {_quoted(column)}"
        for name, column in reading.columns.items()
    )
    encoding = f" as {reading.encoding}" if reading.encoding else ""
    parts = [f"Read {reading.file}{encoding}: {', '.join(columns)}."]
    for names, nouns in (
        (reading.raters, ("rater",)),
        (reading.criteria, ("criterion", "criteria")),
    ):
        if names:
            parts.append(f"{counted(len(names), *nouns)}: {listed(names, _MOST_NAMED)}.")
    if reading.unused:
        parts.append(f"Not used: {quoted_list(reading.unused)}.")
    return " ".join(parts)


def quoted_list(headings: Iterable[str]) -> str:
    return listed(map(_quoted, headings), _MOST_NAMED)


def _quoted(heading: str) -> str:
    return repr(heading[:60])


def guess_fields(headings: Iterable[str]) -> dict[str, str]:
    """A case's fields that these headings hint at. A guess is offered, and never acted on."""
    guessed: dict[str, str] = {}
    for heading in headings:
        words = {word.lower().removesuffix("s") for word in _WORD.findall(heading)}
        for name, hints in _HINTS.items():
            if not words.isdisjoint(hint.removesuffix("s") for hint in hints.split("|")):
                guessed.setdefault(name, heading)
                break
    return guessed


def map_fix(advice: str, pairs: Iterable[tuple[str, str]], option: str = "map") -> Fix:
    """A heading that no shell takes safely is left for the user to type."""
    typed = (f"{name}={column if shell_word(column, '') else 'COLUMN'}" for name, column in pairs)
    return Fix(advice, **{option: tuple(typed)})


def column_fix(name: str, unused: Iterable[str]) -> Fix:
    """How to say which column is the field `name`."""
    guessed: Mapping[str, str] = guess_fields(unused)
    return map_fix("Say which column holds it", [(name, guessed.get(name, "COLUMN"))])
