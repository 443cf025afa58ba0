"""The JSON that a hosted judge is asked for, and what counts as fitting it."""

import json
from typing import NamedTuple

from evenhand.domain.scale import Scale
from evenhand.judges.hosted.apis import Json


class Verdict(NamedTuple):
    grade: int | None = None
    passed: bool | None = None
    rationale: str | None = None
    score: float | None = None


def _schema(**properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


PASSED_SCHEMA = _schema(rationale={"type": "string"}, passed={"type": "boolean"})


def grade_schema(scale: Scale, *, explain: bool, scored: bool) -> Json:
    # An enum, since not every API enforces `minimum` and `maximum`.
    grade = {"type": "integer", "enum": list(scale.grades)}
    if not explain:
        return _schema(grade=grade)
    score = {"score": {"type": "number"}} if scored else {}
    return _schema(rationale={"type": "string"}, grade=grade, **score)


def read_grade(answer: Json, scale: Scale, *, scored: bool) -> Verdict:
    """A score that is missing or off the scale is left out: the grade stands without it."""
    grade, score = _number(answer.get("grade")), _number(answer.get("score"))
    # To JSON Schema 4.0 is an integer.
    if grade is None or grade not in scale:
        raise _misfit(answer, "grade", f"a whole number from {scale.lowest} to {scale.highest}")
    if not scored or score is None or not scale.lowest <= score <= scale.highest:
        return Verdict(grade=int(grade), rationale=_rationale(answer))
    return Verdict(grade=int(grade), rationale=_rationale(answer), score=float(score))


def _number(value: object) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def read_passed(answer: Json) -> Verdict:
    passed = answer.get("passed")
    if not isinstance(passed, bool):
        raise _misfit(answer, "passed", "true or false")
    return Verdict(passed=passed, rationale=_rationale(answer))


def _rationale(answer: Json) -> str | None:
    """A clear verdict is not thrown away for want of its reasons."""
    rationale = answer.get("rationale")
    return rationale.strip() or None if isinstance(rationale, str) else None


def _misfit(answer: Json, name: str, wanted: str) -> ValueError:
    if name not in answer:
        return ValueError(f'its JSON has no "{name}"')
    value = answer[name]
    # Text is not repeated: this goes into the next prompt, outside any fence.
    kinds: dict[type, str] = {str: "text", list: "a list", dict: "an object"}
    shown = kinds.get(type(value)) or json.dumps(value)[:20]
    return ValueError(f'its "{name}" is {shown}, not {wanted}')
