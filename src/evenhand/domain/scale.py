"""The grades that a rubric can give, and how people write them."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from pydantic_core import CoreSchema, core_schema

from evenhand.domain.errors import EvenhandError

LOWEST, HIGHEST = 0, 10
"""Every scale lies between these."""


class Level(NamedTuple):
    """What a grade means where a rubric leaves it undefined."""

    label: str
    meaning: str
    as_passing_grade: str


_FIVE_LEVELS = (
    Level(
        "Needs Improvement",
        "Is seriously wrong, off the point, badly pitched or incomplete.",
        "Lets every response pass.",
    ),
    Level(
        "Weak",
        "Falls clearly short in quality, structure or relevance.",
        "Seldom the right choice.",
    ),
    Level(
        "Acceptable",
        "Gets the basic job done, but is shallow or rough.",
        "For internal tools. Most responses pass.",
    ),
    Level(
        "Strong",
        "Covers all that matters; only details could be better.",
        "For professional business text.",
    ),
    Level(
        "Exemplary",
        "Does everything expected, and can be used with no changes.",
        "For high-stakes text, such as for investors or lawyers. Few responses pass.",
    ),
)
_FAIL = Level("Fail", "Falls short of the description in a way that matters.", "Lets all pass.")
_PASS = Level("Pass", "Meets the description in every way that matters.", "")

_WORDS = {
    **dict.fromkeys(("pass", "passed", "p", "yes", "y", "true"), 1),
    **dict.fromkeys(("fail", "failed", "f", "no", "n", "false"), 0),
}
_PRAISE = {"good", "very good", "great", "excellent", "best", "perfect"}
_BLAME = {"bad", "very bad", "poor", "very poor", "terrible", "worst"}
_HEDGE = re.compile(
    r"^(or|to|of|out of|and|but|not)\b|\b(maybe|perhaps|unsure|ish|plus|minus|half|percent"
    r"|zero|one|two|three|four|five|six|seven|eight|nine|ten)\b|^[a-z]$"
)
_TYPED_GRADE = re.compile(
    r"(?P<grade>[0-9]{1,3})(?:[.,]0+)?"
    r"(?: ?(?:/|out of|of) ?(?P<top>[0-9]{1,3}))?"
    r"(?: ?[-–—:=]? ?\(?(?P<label>[a-z][a-z ]*)\)?)?"
)
_TYPED_SCALE = re.compile(r"([0-9]{1,3}) ?(?:[-–—]|to|\.\.) ?([0-9]{1,3})")
_TWO_WORDS = re.compile(r"([a-z]+|[01]) ?(?:[-/_ ]|or) ?([a-z]+|[01])")


class OffScale(ValueError):
    """A grade that some other scale has, so the scale may be what is wrong."""


@dataclass(frozen=True)
class Scale:
    """A run of whole numbers, of which the highest is best. From 0 to 1 is fail and pass.

    In files, JSON and the store it is its name: `1-5`, `0-10`, `pass/fail`.
    """

    lowest: int = 1
    highest: int = 5

    def __post_init__(self) -> None:
        if not LOWEST <= self.lowest < self.highest <= HIGHEST:
            raise ValueError(
                f"a scale cannot run from {self.lowest} to {self.highest}; it runs upwards, "
                f"between {LOWEST} and {HIGHEST}, as 1-4 and 0-10 do"
            )

    @classmethod
    def named(cls, name: object) -> Self:
        """From `pass/fail`, `1-4` or `0 to 10`. Raises ValueError with the fix."""
        if isinstance(name, cls):
            return name
        typed = " ".join(str(name).split()).lower()
        if ends := _TYPED_SCALE.fullmatch(typed):
            return cls(int(ends[1]), int(ends[2]))
        words = _TWO_WORDS.fullmatch(typed)
        meant = {(_WORDS | {"0": 0, "1": 1}).get(word) for word in words.groups()} if words else ()
        if typed == "binary" or meant == {0, 1}:
            return cls(0, 1)
        raise ValueError(
            f"{str(name)[:40]!r} is not a scale; use pass/fail, or a run such as 1-4, 1-5 or 0-10"
        )

    def __str__(self) -> str:
        return "pass/fail" if self.pass_fail else f"{self.lowest}-{self.highest}"

    def __contains__(self, grade: object) -> bool:
        return grade in self.grades

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> CoreSchema:
        return core_schema.json_or_python_schema(
            core_schema.no_info_after_validator_function(cls.named, core_schema.str_schema()),
            core_schema.no_info_plain_validator_function(cls.named),
            serialization=core_schema.to_string_ser_schema(when_used="always"),
        )

    @cached_property
    def grades(self) -> tuple[int, ...]:
        """Lowest first."""
        return tuple(range(self.lowest, self.highest + 1))

    @property
    def span(self) -> int:
        """The widest gap between two grades."""
        return self.highest - self.lowest

    @property
    def pass_fail(self) -> bool:
        return self.highest == 1

    @property
    def divergent_range(self) -> int:
        """Grades this far apart miss the raters' target. With two grades, any difference does."""
        return min(2, self.span)

    @property
    def major_gap(self) -> int:
        """The least gap that is more than one grade, and more than a quarter of the scale."""
        return max(2, self.span // 4 + 1)

    @property
    def disputed_range(self) -> int:
        """Raters this far apart disagree. With only two grades, any difference does."""
        return min(self.major_gap, self.span)

    @property
    def major_gap_in_words(self) -> str:
        return {2: "two", 3: "three"}[self.major_gap]

    @property
    def usual_passing_grade(self) -> int:
        """The first grade at least two thirds of the way up."""
        return self.highest - self.span // 3

    @property
    def choices(self) -> str:
        """To follow "use" or "must be"."""
        if self.pass_fail:
            return "Pass or Fail"
        return f"a whole number from {self.lowest} to {self.highest}"

    @cached_property
    def levels(self) -> dict[int, Level]:
        """The standard meanings. A scale of more than five grades has them for five."""
        if self.pass_fail:
            return {0: _FAIL, 1: _PASS}
        kept = {1: (0, 4), 2: (0, 2, 4), 3: (0, 1, 3, 4)}.get(self.span, range(5))
        steps = len(kept) - 1
        return {
            self.lowest + round(place * self.span / steps): _FIVE_LEVELS[level]
            for place, level in enumerate(kept)
        }

    def place(self, grade: float) -> float:
        """From 0 for the lowest to 1 for the highest, to set scales side by side."""
        return (grade - self.lowest) / self.span

    def label(self, grade: int) -> str:
        """Such as Strong or Pass. Empty on scales other than 1-5 and pass/fail."""
        return self.levels[grade].label if self.pass_fail or self == ONE_TO_FIVE else ""

    def show(self, grade: int) -> str:
        """As people read and type it: `4` or `Pass`."""
        return self.label(grade) if self.pass_fail else str(grade)

    def titled(self, grade: int) -> str:
        """With its label, if it has one: `4 Strong`, `7` or `Pass`."""
        return self.show(grade) if self.pass_fail else f"{grade} {self.label(grade)}".strip()

    def parse(self, text: str) -> int:
        """Read `4`, `4.0`, `4 - Good`, `4/5`, `Pass` or `no`. Raises ValueError with the fix."""
        typed, quoted = " ".join(text.split()).lower(), repr(text[:40])
        refusal = f"{quoted} is not a grade; use {self.choices}"
        if typed in _WORDS:
            if not self.pass_fail:
                raise OffScale(refusal)
            return _WORDS[typed]
        match = _TYPED_GRADE.fullmatch(typed)
        label = (match["label"] or "").strip() if match else ""
        if match is None or (label not in _WORDS and _HEDGE.search(label)):
            raise ValueError(refusal)
        grade = int(match["grade"])
        if match["top"] and int(match["top"]) != self.highest:
            raise OffScale(f"{quoted} is not a grade out of {self.highest}; use {self.choices}")
        if grade not in self:
            raise (OffScale if grade <= HIGHEST else ValueError)(refusal)
        if doubt := self._doubt(grade, label):
            raise ValueError(f"{quoted} is unclear, since {doubt}; use the number alone")
        return grade

    def _doubt(self, grade: int, label: str) -> str | None:
        """Why that label cannot go with that grade."""
        others = {self.label(other).lower() for other in self.grades if other != grade} - {""}
        if label in others:
            return f"grade {grade} is {self.label(grade)}"
        side = 2 * grade - self.lowest - self.highest
        praise = label in _PRAISE or _WORDS.get(label) == 1
        blame = label in _BLAME or _WORDS.get(label) == 0
        if (praise and side < 0) or (blame and side > 0):
            return f"{self.highest} is the best grade"
        return None


ONE_TO_FIVE = Scale(1, 5)
"""The default."""
PASS_FAIL = Scale(0, 1)


def chosen_scale(name: Scale | str) -> Scale:
    """From an argument or a form."""
    try:
        return Scale.named(name)
    except ValueError as fault:
        raise EvenhandError(f"Choose another scale: {fault}.") from None
