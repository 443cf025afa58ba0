"""The JSON that a hosted judge is asked for, and what counts as fitting it."""

import json
from typing import NamedTuple

from evenhand.domain.scale import Scale
from evenhand.judges.hosted.apis import Json
from evenhand.judges.hosted.reply import storable

_REASONS = ("rational", "reason", "expla", "justif", "analysis", "feedback", "comment", "critique")
_SHORTEST_UNNAMED_REASON = 15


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
    texts = {name.lower(): text for name, value in answer.items() if (text := _prose(value))}
    named = [text for name, text in texts.items() if name.startswith(_REASONS)]
    # Under any other name, such as one in the rubric's language, reasons are told by their length.
    others = [text for text in texts.values() if len(text) >= _SHORTEST_UNNAMED_REASON]
    return texts.get("rationale") or "\n".join(named or others) or None


def _prose(value: object, depth: int = 3) -> str:
    """Text, or the texts in a list or an object, a line each."""
    if isinstance(value, str):
        return storable(value.strip())
    if not depth or not isinstance(value, list | dict):
        return ""
    parts = value.items() if isinstance(value, dict) else (("", item) for item in value)
    lines = ((storable(name), _prose(item, depth - 1)) for name, item in parts)
    return "\n".join(f"{name}: {text}" if name else text for name, text in lines if text)


def _misfit(answer: Json, name: str, wanted: str) -> ValueError:
    if name not in answer:
        return ValueError(f'its JSON has no "{name}"')
    value = answer[name]
    # Text is not repeated: this goes into the next prompt, outside any fence.
    kinds: dict[type, str] = {str: "text", list: "a list", dict: "an object"}
    shown = kinds.get(type(value)) or json.dumps(value)[:20]
    return ValueError(f'its "{name}" is {shown}, not {wanted}')
