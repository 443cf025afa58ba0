"""Which checks a question calls for. The built-in ones are in `checks.yaml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.judgement import Question
from evenhand.domain.names import canonical
from evenhand.domain.rubric import Priority, Rubric, Theme
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.formats.catalogue import find_theme, meaning_of
from evenhand.judges.local.claims import as_claim, requirements
from evenhand.judges.local.passages import one_line

Field = Literal["response", "utterance", "context", "expected_response"]

WEIGHTS = {Priority.CRITICAL: 3, Priority.IMPORTANT: 2, Priority.NICE_TO_HAVE: 1}


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Check(_Data):
    """One yes-or-no question. `checks.yaml` explains the fields."""

    label: str
    unmet: str | None = None
    """None for a user's own check, whose label is quoted."""
    prompt: str = "claim"
    text: str = ""
    wanted: bool = True
    """False when the model's "no" is the good answer."""
    premise: Field | None = None
    claims: Field = "response"
    reads: tuple[Field, ...] = ()
    may_read: tuple[Field, ...] = ()
    window: int | None = None
    combine: Literal["first", "best", "worst", "mean", "strict"] = "worst"

    @property
    def recipe(self) -> dict[str, object]:
        """What a cached answer depends on."""
        return self.model_dump(exclude={"unmet"})

    @property
    def needs(self) -> tuple[Field, ...]:
        return (self.premise, self.claims) if self.premise else self.reads


class _Recipe(_Data):
    ask: list[list[str]]
    by_meaning: bool = False
    blind: str | None = None


class _Book(_Data):
    prompts: dict[str, str]
    terse_answer: str
    checks: dict[str, Check]
    themes: dict[str, _Recipe]
    agreement: _Recipe
    cues: dict[str, str]


@cache
def book() -> _Book:
    text = (files("evenhand.judges.local") / "checks.yaml").read_bytes()
    return _Book.model_validate(yaml.safe_load(text))


@dataclass(frozen=True, slots=True)
class Topic:
    """A theme, or what stands in for one, with its sets of checks by name, best set first."""

    name: str
    weight: int
    options: list[dict[str, Check]]


def topics(question: Question) -> list[Topic]:
    if question.rubric:
        return [_topic(theme) for theme in themes_of(question.rubric)]
    if question.instructions and question.instructions.strip():
        return [Topic("instructions", 1, [_own_checks(requirements(question.instructions))])]
    return [Topic("agreement", 1, _options(book().agreement))]


def recipe_fingerprint(question: Question) -> str:
    """Of all that would be asked about any response."""
    scale = question.rubric.scale if question.rubric else ONE_TO_FIVE
    return fingerprint(
        *([] if scale == ONE_TO_FIVE else [str(scale)]),
        book().terse_answer,
        [
            (topic.name, topic.weight, rank, name, check.recipe, book().prompts[check.prompt])
            for topic in topics(question)
            for rank, option in enumerate(topic.options)
            for name, check in option.items()
        ],
    )


def themes_of(rubric: Rubric) -> Sequence[Theme]:
    """A rubric without themes has one: its criterion if the catalogue knows it, else itself."""
    if rubric.themes:
        return rubric.themes
    name = rubric.criterion_name if find_theme(rubric.criterion_name) else "description"
    return [Theme(name=name, meaning=rubric.description)]


def recipe_for(theme: Theme) -> _Recipe | None:
    known = find_theme(theme.name)
    return book().themes[known.key] if known else None


def has_cue(cue: str, text: str) -> bool:
    return re.search(book().cues[cue], text, re.IGNORECASE) is not None


def _topic(theme: Theme) -> Topic:
    recipe = recipe_for(theme)
    if own := [text for text in theme.check if text.strip()]:
        options = [_own_checks(own)]
    elif recipe and not (recipe.by_meaning and theme.meaning):
        options = _options(recipe)
    else:
        options = [_own_checks(requirements(meaning_of(theme)) or [theme.name])]
    return Topic(canonical(theme.name), WEIGHTS[theme.priority], options)


def _options(recipe: _Recipe) -> list[dict[str, Check]]:
    return [{name: book().checks[name] for name in names} for names in recipe.ask]


def _own_checks(texts: Sequence[str]) -> dict[str, Check]:
    return {str(number): _own_check(one_line(text)) for number, text in enumerate(texts, 1)}


def _own_check(label: str) -> Check:
    is_question = label.endswith("?")
    text, wanted = (label, True) if is_question else as_claim(label)
    fields: tuple[Field, ...] = ("context", "expected_response", "utterance")
    return Check(
        label=label.rstrip("."),
        prompt="question" if is_question else "claim",
        text=text,
        wanted=wanted,
        may_read=tuple(field for field in fields if has_cue(field, label)),
        combine="best" if wanted and not has_cue("throughout", label) else "worst",
    )
