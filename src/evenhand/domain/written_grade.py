"""Grades that are read before their rubric, and so their scale, is known.

A cases file can be uploaded, stored and converted with no rubric in sight. `Pass` and `4/10` say
more than 1 and 4 do, so they keep their text until `on_scale` holds it against a scale.
"""

from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic_core import CoreSchema, core_schema

from evenhand.domain.errors import EvenhandError
from evenhand.domain.scale import HIGHEST, LOWEST, ONE_TO_FIVE, OffScale, Scale

_SCALES = tuple(
    Scale(lowest, highest)
    for highest in range(LOWEST + 1, HIGHEST + 1)
    for lowest in range(highest)
)


class WrittenGrade(int):
    text: str

    def __new__(cls, grade: int, text: str = "") -> Self:
        written = super().__new__(cls, grade)
        written.text = text
        return written


def read_grade(text: str) -> int:
    """A grade of any scale. Raises ValueError with the fix."""
    typed = " ".join(text.split())
    for scale in (ONE_TO_FIVE, *_SCALES):
        with suppress(ValueError):
            grade = scale.parse(typed)
            label = "".join(c for c in typed.lower() if c.isalpha() or c == "/")
            usual = scale.label(grade).lower().replace(" ", "") if scale == ONE_TO_FIVE else ""
            return grade if label in ("", usual) else WrittenGrade(grade, typed)
    raise ValueError(
        f"{text[:40]!r} is not a grade; use a whole number on the rubric's scale, or Pass or Fail"
    )


def on_scale(grade: int, scale: Scale) -> int:
    """The plain grade, if it was written for that scale. Raises ValueError with the fix."""
    if isinstance(grade, WrittenGrade):
        return scale.parse(grade.text)
    if grade not in scale:
        raise OffScale(f"'{grade}' is not a grade; use {scale.choices}")
    return grade


def given_grade(given: int | str, scale: Scale) -> int:
    """From an argument or a form. Raises EvenhandError."""
    try:
        return scale.parse(given.text if isinstance(given, WrittenGrade) else str(given))
    except ValueError as fault:
        raise EvenhandError(f"{fault}.") from None


def off_scale(grade: int, scale: Scale, rubric: str | None = None) -> str | None:
    """Why it is no grade of that scale, if it is not. Naming the rubric adds the other fix."""
    try:
        on_scale(grade, scale)
    except OffScale as fault:
        return f"{fault}, or set `scale:` in {rubric}" if rubric else str(fault)
    except ValueError as fault:
        return str(fault)
    return None


def as_written(grade: int) -> int | str:
    """For a file or the store, from which `read_grade` reads it back."""
    return grade.text if isinstance(grade, WrittenGrade) else grade


class _AsWritten:
    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> CoreSchema:
        def read(given: object) -> int:
            return given if isinstance(given, WrittenGrade) else read_grade(str(given))

        either = core_schema.union_schema([core_schema.int_schema(), core_schema.str_schema()])
        return core_schema.no_info_plain_validator_function(
            read,
            json_schema_input_schema=either,
            serialization=core_schema.plain_serializer_function_ser_schema(as_written),
        )


GivenGrade = Annotated[int, _AsWritten]
"""A field that may hold a `WrittenGrade`. It takes text, and is stored as it was written."""
