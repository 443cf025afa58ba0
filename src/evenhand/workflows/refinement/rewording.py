"""Reading the rubric that a model wrote, and refusing one that is not general."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, StringConstraints, ValidationError

from evenhand.domain.errors import InputError
from evenhand.domain.names import canonical
from evenhand.domain.proposal import Edit
from evenhand.domain.rubric import GradeDefinition, Priority, Rubric, Theme
from evenhand.domain.scale import Scale
from evenhand.formats.catalogue import meaning_of
from evenhand.formats.rubric_file import parse_rubric, rubric_yaml

_GROWTH, _ROOM_TO_GROW, _ROOM_A_GRADE = 1.5, 2_000, 300
_QUOTE_BYTES = 45
"""About eight English words, or twelve Chinese characters."""
_WHOLE_QUOTE_BYTES = 20
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\u0e00-\u0e7f\u3040-\u9fff]+")
"""Thai, Japanese and Chinese have no spaces, so there each character counts as a word."""

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _object(**properties: object) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


_STRING = {"type": "string"}
_PRIORITY = _STRING | {"enum": [priority.value for priority in Priority]}


def schema_for(scale: Scale) -> dict[str, Any]:
    theme = _object(name=_STRING, priority=_PRIORITY, meaning=_STRING)
    return _object(
        edits={"type": "array", "items": _object(part=_STRING, reason=_STRING)},
        description=_STRING,
        themes={"type": "array", "items": theme},
        grades=_object(**{str(grade): _STRING for grade in reversed(scale.grades)}),
    )


class _Theme(BaseModel):
    name: _Text
    priority: Priority
    meaning: _Text


class _Reply(BaseModel):
    edits: list[Edit]
    description: _Text
    themes: list[_Theme]
    grades: dict[int, _Text]


@dataclass(frozen=True, slots=True)
class Rewording:
    rubric: Rubric
    edits: tuple[Edit, ...]


def wording_of(rubric: Rubric) -> dict[str, Any]:
    """What the author wrote, in the shape of the reply."""
    return {
        "description": rubric.description,
        "themes": [
            {"name": theme.name, "priority": theme.priority.value, "meaning": meaning_of(theme)}
            for theme in rubric.themes
        ],
        "grades": {str(g): rubric.definition(g) for g in sorted(rubric.grades, reverse=True)},
    }


def longest_allowed(rubric: Rubric) -> int:
    """In characters."""
    length = sum(map(len, _texts(rubric)))
    undefined = len(rubric.scale.grades) - len(rubric.grades)
    return max(int(length * _GROWTH), length + _ROOM_TO_GROW) + undefined * _ROOM_A_GRADE


def portable(rubric: Rubric) -> Rubric:
    """As its file would give it back, so that what is proved is what an export grades with."""
    return parse_rubric(rubric_yaml(rubric), "the proposed rubric")


def read(old: Rubric, case_texts: Sequence[str], most: int, reply: dict[str, Any]) -> Rewording:
    """Raises ValueError with a clause that tells the model, and the user, what is wrong."""
    try:
        given = _Reply.model_validate(reply)
    except ValidationError as fault:
        error = fault.errors()[0]
        where = ".".join(map(str, error["loc"]))
        raise ValueError(f"it is not a valid rubric ({where}: {error['msg'].lower()})") from None
    if set(given.grades) != set(old.scale.grades):
        ends = f"from {old.scale.lowest} to {old.scale.highest}"
        raise ValueError(f"it must define each grade {ends}, and no other")
    try:
        new = portable(_merged(old, given))
    except InputError as fault:
        raise ValueError(f"it is not a valid rubric ({fault.problems[0].message})") from None
    if list(_texts(new)) == list(_texts(old)):
        raise ValueError("it changes nothing")
    if (length := sum(map(len, _texts(new)))) > most:
        raise ValueError(f"it is too long ({length:,} characters, where {most:,} are allowed)")
    if quote := _quotation(old, new, case_texts):
        raise ValueError(f'it quotes a case ("{quote}") instead of stating a general rule')
    if not any(edit.reason.strip() for edit in given.edits):
        raise ValueError("it gives no reason for its edits")
    return Rewording(new, tuple(dict.fromkeys(given.edits)))


def _merged(old: Rubric, given: _Reply) -> Rubric:
    """What the model did not change, or a theme that it forgot, stays as the author had it."""
    known = {canonical(theme.name): theme for theme in old.themes}
    themes = []
    for theme in given.themes:
        was = known.get(canonical(theme.name), Theme(name=theme.name))
        meaning = was.meaning if theme.meaning == meaning_of(was).strip() else theme.meaning
        themes.append(
            Theme(name=was.name, priority=theme.priority, meaning=meaning, check=was.check)
        )
    named = {canonical(theme.name) for theme in given.themes}
    themes += (theme for name, theme in known.items() if name not in named)
    grades = dict(old.grades)
    for grade, definition in given.grades.items():
        if definition != old.definition(grade).strip():
            example = grades[grade].example if grade in grades else None
            grades[grade] = GradeDefinition(definition=definition, example=example)
    return old.replace(description=given.description, themes=tuple(themes), grades=grades)


def _texts(rubric: Rubric) -> Iterator[str]:
    yield rubric.description
    yield from (f"{t.name} ({t.priority}): {meaning_of(t)}" for t in rubric.themes)
    yield from map(rubric.definition, rubric.scale.grades)


def _quotation(old: Rubric, new: Rubric, case_texts: Iterable[str]) -> str | None:
    """A run of words from a case, or the whole of a short one, that the author had not written."""
    before, after = ("|".join(map(_plain, _texts(rubric))) for rubric in (old, new))
    cases = list(dict.fromkeys(map(_plain, case_texts)))
    for text in cases:
        if len(text.encode()) >= _WHOLE_QUOTE_BYTES and text in after and text not in before:
            return text.strip()[:80]
    everything = "|".join(cases)
    for text in _texts(new):
        for phrase in _phrases(_plain(text).split()):
            if phrase not in before and phrase in everything:
                return phrase.strip()
    return None


def _plain(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def _phrases(words: Sequence[str]) -> Iterator[str]:
    for start in range(len(words)):
        phrase = " "
        for word in words[start : start + _QUOTE_BYTES]:
            phrase += f"{word} "
            if len(phrase.encode()) > _QUOTE_BYTES:
                yield phrase
                break
