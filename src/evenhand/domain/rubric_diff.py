"""What differs between two rubrics, part by part."""

from collections import Counter
from dataclasses import dataclass

from evenhand.domain.correction import Correction
from evenhand.domain.rubric import Example, Rubric, Theme

_QUOTED_CHARACTERS = 40


@dataclass(frozen=True, slots=True)
class Difference:
    part: str
    """Such as "description", "theme accuracy" or "grade 3"."""
    before: str | None
    """None where the part was added."""
    after: str | None
    """None where the part was removed."""


def differences(before: Rubric, after: Rubric) -> list[Difference]:
    """Empty only when both grade alike. The name and the validation records are left out."""
    old, new = _parts(before), _parts(after)
    found = [
        Difference(part, old.get(part), new.get(part))
        for part in old | new
        if old.get(part) != new.get(part)
    ]
    for kind in ("theme", "example"):
        was, now = _shared(kind, old, new), _shared(kind, new, old)
        if was != now:
            found.append(Difference(f"order of {kind}s", "\n".join(was), "\n".join(now)))
    return found


def _shared(kind: str, parts: dict[str, str], others: dict[str, str]) -> list[str]:
    return [part for part in parts if part.startswith(kind) and part in others]


def _parts(rubric: Rubric) -> dict[str, str]:
    parts = {"criterion": rubric.criterion_name, "description": rubric.description}
    parts |= {"scale": str(rubric.scale), "scope": str(rubric.scope)}
    if rubric.passing_grade is not None:
        parts["passing grade"] = rubric.scale.show(rubric.passing_grade)
    parts |= {f"theme {theme.name}": _theme(theme) for theme in rubric.themes}
    for grade, own in sorted(rubric.grades.items(), reverse=True):
        parts[f"grade {rubric.scale.show(grade)}"] = own.definition
        if own.example is not None:
            parts[f"grade {rubric.scale.show(grade)} example"] = own.example
    # Named by their words, so that removing one does not make all the later ones differ.
    uses: Counter[str] = Counter()
    for example in rubric.examples:
        name = f'example "{_opening(example.opening)}"'
        uses[name] += 1
        parts[name if uses[name] == 1 else f"{name} ({uses[name]})"] = _example(example)
    if rubric.correction:
        parts["correction"] = _correction(rubric.correction)
    return parts


def _opening(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _QUOTED_CHARACTERS else f"{line[:_QUOTED_CHARACTERS].rstrip()}…"


def _theme(theme: Theme) -> str:
    lines = [f"priority: {theme.priority}"]
    if theme.meaning is not None:
        lines.append(f"meaning: {theme.meaning}")
    return "\n".join([*lines, *(f"check: {question}" for question in theme.check)])


def _example(example: Example) -> str:
    given = example.model_dump(exclude_defaults=True, exclude={"turns"})
    turns = (f"[{n}] {turn.speaker}: {turn.text}" for n, turn in enumerate(example.turns, 1))
    return "\n".join([*(f"{key}: {value}" for key, value in given.items()), *turns])


def _correction(correction: Correction) -> str:
    moves = ", ".join(f"{old} to {new}" for old, new in sorted(correction.grades.items()))
    given = correction.model_dump(exclude_defaults=True) | {"grades": moves}
    return "\n".join(f"{key}: {value}" for key, value in given.items())
