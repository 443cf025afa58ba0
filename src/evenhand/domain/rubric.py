"""Rubrics and their stored versions."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from evenhand.domain.conversation import Scope, Turn, spoken
from evenhand.domain.correction import Correction
from evenhand.domain.criterion import criterion_key
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.names import as_read, canonical
from evenhand.domain.response import Response
from evenhand.domain.scale import HIGHEST, LOWEST, ONE_TO_FIVE, Scale
from evenhand.domain.validation import Validation

Grade = Annotated[int, Field(ge=LOWEST, le=HIGHEST)]


class Priority(StrEnum):
    CRITICAL = "critical"
    IMPORTANT = "important"
    NICE_TO_HAVE = "nice to have"


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Theme(_Part):
    name: str
    priority: Priority = Priority.IMPORTANT
    meaning: str | None = None
    """None takes the catalogue's definition."""
    check: tuple[str, ...] = ()
    """Yes-or-no questions for the embedded judge."""


class GradeDefinition(_Part):
    definition: str
    example: str | None = None


class Example(_Part):
    label: Literal["good", "bad"]
    utterance: str = ""
    response: str
    context: str | None = None
    expected_response: str | None = None
    grade: Grade | None = None
    reason: str | None = None
    group: str | None = None
    """The group of the case that it came from."""
    turns: tuple[Turn, ...] = ()
    """The whole conversation, where there is more to it than the utterance and the response."""

    @classmethod
    def of(
        cls,
        response: Response,
        label: Literal["good", "bad"],
        grade: int | None,
        reason: str | None,
    ) -> Self:
        return cls(
            label=label,
            utterance=response.utterance,
            response=response.text,
            context=response.context,
            expected_response=response.expected_response,
            grade=grade,
            reason=reason,
            group=response.group,
            turns=response.conversation if response.turns or response.history else (),
        )

    @property
    def opening(self) -> str:
        """The words that stand for it in a list: of a conversation, the user's first."""
        asked = (turn.text for turn in self.turns if turn.role == "user")
        return next(asked, self.utterance or self.response)

    @property
    def words(self) -> tuple[str, ...]:
        """Two examples with the same are one."""
        texts = [turn.text for turn in self.turns] or [self.utterance, self.response]
        return tuple(map(as_read, texts))

    def gives_away(self, response: Response) -> bool:
        """Whether this example is that very response, or comes from its group."""
        if self.group is not None and self.group == response.group:
            return True
        if self.turns:
            # Many conversations end alike, so all that was said must be the same.
            return _said(self.turns) == _said(response.conversation)
        return self.words == (as_read(response.utterance), as_read(response.text))


def _said(turns: tuple[Turn, ...]) -> list[str]:
    return [as_read(turn.text) for turn in spoken(turns)]


class Rubric(_Part):
    """Plain-language instructions that give one grade, on one criterion."""

    name: str
    description: str
    criterion: str | None = None
    scale: Scale = ONE_TO_FIVE
    scope: Scope = Scope.RESPONSE
    passing_grade: Grade | None = None
    """None takes the scale's usual one."""
    themes: tuple[Theme, ...] = ()
    grades: dict[Grade, GradeDefinition] = {}
    examples: tuple[Example, ...] = ()
    correction: Correction | None = None
    unproven: bool = False
    """Saved from a refinement whose gain was not proven."""
    learned_from: tuple[str, ...] = ()
    """Traces of the cases that `refine` made its text from. They cannot validate it."""
    validations: tuple[Validation, ...] = ()

    @field_validator("passing_grade", "grades", mode="before")
    @classmethod
    def _takes_what_a_file_does(cls, given: Any, so_far: ValidationInfo) -> Any:
        """Such as `grades={"pass": "It keeps to the policy."}`."""

        def read(grade: object) -> object:
            scale = so_far.data.get("scale", ONE_TO_FIVE)
            return scale.parse(grade) if isinstance(grade, str) else grade

        if not isinstance(given, dict):
            return read(given)
        return {
            read(grade): {"definition": own} if isinstance(own, str) else own
            for grade, own in given.items()
        }

    @model_validator(mode="after")
    def _keeps_to_its_scale(self) -> Self:
        given = [self.passing_grade, *self.grades, *(example.grade for example in self.examples)]
        for grade in given:
            if grade is not None and grade not in self.scale:
                raise ValueError(f"grade {grade} is not on the scale {self.scale}")
        if self.correction and tuple(sorted(self.correction.grades)) != self.scale.grades:
            raise ValueError(f"the correction must cover each grade of the scale {self.scale}")
        return self

    @property
    def passes_from(self) -> int:
        """The lowest grade that passes, unless a run or a case sets another."""
        return self.scale.usual_passing_grade if self.passing_grade is None else self.passing_grade

    @property
    def criterion_name(self) -> str:
        """As files and people name its criterion."""
        return canonical(self.criterion or self.name)

    @property
    def criterion_key(self) -> str:
        """What its human grades are filed under. It differs from scale to scale."""
        return criterion_key(self.criterion_name, self.scale)

    @cached_property
    def text_fingerprint(self) -> str:
        """Of what a judge reads. Names are left out, so that a copy keeps its correction."""
        return self._fingerprint_of("description", "scale", "scope", "themes", "grades", "examples")

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides a result. Two files with the same one are the same version."""
        rest = self._fingerprint_of("correction", "passing_grade")
        return fingerprint(self.criterion_key, self.text_fingerprint, rest)

    def asked_in(self, response: Response) -> str:
        """The message that stands for a response in a list: of a whole conversation, the first."""
        earlier = response.history if self.scope is Scope.CONVERSATION else ()
        return next((turn.text for turn in earlier if turn.role == "user"), response.utterance)

    def definition(self, grade: int) -> str:
        """Its own, or the standard one. On a wide scale, it may only lie between two others."""
        scale = self.scale
        known = {level: standard.meaning for level, standard in scale.levels.items()}
        if self.grades and len(known) < len(scale.grades):
            # Standard meanings dotted among the rubric's own could contradict them.
            known = {end: known[end] for end in (scale.lowest, scale.highest)}
        known |= {level: own.definition for level, own in self.grades.items()}
        if grade in known:
            return known[grade]
        below, above = max(g for g in known if g < grade), min(g for g in known if g > grade)
        return f"Between {below} and {above}."

    def replace(self, **changes: Any) -> Self:
        """A validated copy. Unlike `model_copy`, it carries no stale fingerprint."""
        return type(self)(**{name: getattr(self, name) for name in Rubric.model_fields} | changes)

    def fair_to(self, response: Response) -> Self:
        """This rubric without the examples that would give the response's grade away."""
        examples = tuple(e for e in self.examples if not e.gives_away(response))
        grades = {
            grade: GradeDefinition(definition=own.definition)
            for grade, own in self.grades.items()
            if own.example is not None and as_read(own.example) == as_read(response.text)
        }
        if len(examples) == len(self.examples) and not grades:
            return self
        return self.replace(examples=examples, grades=self.grades | grades)

    def _fingerprint_of(self, *fields: str) -> str:
        # Defaults are left out so that a field added later changes no fingerprint.
        return fingerprint(self.model_dump(mode="json", include=set(fields), exclude_defaults=True))


@dataclass(frozen=True, slots=True, kw_only=True)
class RubricVersion:
    """A stored rubric. It never changes."""

    id: int
    number: int
    rubric: Rubric
    created_at: datetime
    note: str | None = None

    @property
    def label(self) -> str:
        return f"{self.rubric.name}@{self.number}"
