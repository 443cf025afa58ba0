"""The rubric editor's form. What the form does not show is carried over from the original."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TypeVar

from evenhand.domain.conversation import Scope
from evenhand.domain.errors import EvenhandError
from evenhand.domain.names import canonical
from evenhand.domain.rescaling import rescaled
from evenhand.domain.rubric import Example, GradeDefinition, Priority, Rubric, Theme
from evenhand.domain.rubric_advice import advise, has_lapsed_correction
from evenhand.domain.scale import Scale, chosen_scale
from evenhand.formats.catalogue import find_theme

Form = Mapping[str, object]
Part = TypeVar("Part", Theme, Example)

_BLANK_THEME = Theme(name="")
_BLANK_EXAMPLE = Example(label="good", response="")
_USUAL_SCALES = tuple(map(Scale.named, ("pass/fail", "1-3", "1-4", "1-5", "1-7", "1-10", "0-10")))
_LAPSES = (
    "Saving this drops the correction, which was fitted to the earlier wording. Re-run and "
    "refine to fit a new one."
)


class Draft:
    """A rubric as it stands in the editor, finished or not.

    A theme's or an example's fields go by its place in the original, and new ones by later
    numbers, so that each finds its unshown parts again whatever has been removed.
    """

    def __init__(self, original: Rubric) -> None:
        self.original = original
        self.scale = original.scale
        self.scope = original.scope
        self.passing_grade = original.passing_grade
        self.description = original.description
        self.grades = dict(original.grades)
        self.themes = dict(enumerate(original.themes))
        self.examples = dict(enumerate(original.examples))
        self.added: str | None = None
        """The start of the field names of the part that has just been added."""

    @staticmethod
    def read(form: Form, original: Rubric) -> "Draft":
        draft = Draft(original)
        draft.description = _text(form, "description", original.description) or ""
        draft.scope = next((one for one in Scope if one == form.get("scope")), original.scope)
        # The grades' fields are those of the scale that the page showed.
        scale = draft.scale = chosen_scale(
            str(form.get("shown-scale") or form.get("scale") or original.scale)
        )
        if "passing-grade" in form or scale != original.scale:
            draft.passing_grade = _grade(form, "passing-grade", scale)
        draft.grades = dict(_grades(form, rescaled(original, scale)))
        draft.themes = {
            row: _theme(form, f"theme-{row}", draft.themes.get(row, _BLANK_THEME))
            for row in _rows(form, "theme", "name")
        }
        draft.examples = {
            row: _example(form, f"example-{row}", draft.examples.get(row, _BLANK_EXAMPLE), scale)
            for row in _rows(form, "example", "response")
        }
        return draft

    def rearranged(self, form: Form) -> bool:
        """Change the scale, or add or remove a part, if asked. False when it is to be saved."""
        if (scale := chosen_scale(str(form.get("scale") or self.scale))) != self.scale:
            self._rescale(scale)
            return True
        match str(form.get("step", "")).split():
            case ["save", *_]:
                return False
            case ["add", "theme"]:
                known = find_theme(str(form.get("new-theme", "")))
                new = Theme(name=known.key) if known else _BLANK_THEME
                self.added = f"theme-{_append(self.themes, self.original.themes, new)}"
            case ["add", "example"]:
                row = _append(self.examples, self.original.examples, _BLANK_EXAMPLE)
                self.added = f"example-{row}"
            case ["remove", "theme", row]:
                self.themes = {n: one for n, one in self.themes.items() if str(n) != row}
            case ["remove", "example", row]:
                self.examples = {n: one for n, one in self.examples.items() if str(n) != row}
        return True

    def _rescale(self, scale: Scale) -> None:
        moved = rescaled(self.rubric.replace(examples=tuple(self.examples.values())), scale)
        self.scale, self.passing_grade, self.grades = scale, None, moved.grades
        self.examples = dict(zip(self.examples, moved.examples, strict=True))

    @property
    def scale_choices(self) -> list[tuple[Scale, str]]:
        return [
            (one, "Pass or fail" if one.pass_fail else f"{one.lowest} to {one.highest}")
            for one in dict.fromkeys((*_USUAL_SCALES, self.original.scale, self.scale))
        ]

    @property
    def grade_choices(self) -> list[tuple[int, str]]:
        return [(grade, self.scale.show(grade)) for grade in reversed(self.scale.grades)]

    @property
    def rubric(self) -> Rubric:
        """Without the parts that were added and left empty."""
        return rescaled(self.original, self.scale).replace(
            scope=self.scope,
            passing_grade=self.passing_grade,
            description=self.description,
            grades=self.grades,
            themes=tuple(one for one in self.themes.values() if one.name or one.meaning),
            examples=tuple(
                e
                for e in self.examples.values()
                if e.response or e.utterance or e.reason or e.turns
            ),
        )

    def finished(self) -> Rubric:
        if faults := self.faults():
            raise EvenhandError("\n".join(faults))
        return self.rubric

    def faults(self) -> list[str]:
        rubric = self.rubric
        found = [] if rubric.description else ["Say what a good response looks like."]
        for theme in rubric.themes:
            if not theme.name:
                found.append("A theme has no name. Name it, or remove it.")
            elif not theme.meaning and not find_theme(theme.name):
                found.append(f"Say what the theme “{theme.name}” means.")
        uses = Counter(canonical(theme.name) for theme in rubric.themes if theme.name)
        found += [
            f"The theme “{name}” is there twice. Keep one." for name in uses if uses[name] > 1
        ]
        found += [
            f"Example {number} has no response. Fill it in, or remove the example."
            for number, example in enumerate(self.examples.values(), 1)
            if not (example.response or example.turns) and (example.utterance or example.reason)
        ]
        return found


def advice_on(rubric: Rubric) -> list[str]:
    found = [advice.message for advice in advise(rubric.replace(correction=None))]
    return [_LAPSES, *found] if has_lapsed_correction(rubric) else found


def _append(parts: dict[int, Part], original: tuple[Part, ...], new: Part) -> int:
    row = max([len(original) - 1, *parts]) + 1
    parts[row] = new
    return row


def _rows(form: Form, kind: str, field: str) -> list[int]:
    numbers = (key.removeprefix(f"{kind}-").removesuffix(f"-{field}") for key in form)
    return [int(number) for number in numbers if number.isdecimal() and len(number) < 10]


def _text(form: Form, field: str, was: str | None) -> str | None:
    """Browsers change line ends. Untouched text stays as it was, or its correction would lapse."""
    typed = _tidy(str(form.get(field, "")))
    return was if typed == _tidy(was or "") else typed or None


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _grade(form: Form, field: str, scale: Scale) -> int | None:
    return next((grade for grade in scale.grades if str(grade) == form.get(field)), None)


def _grades(form: Form, original: Rubric) -> Iterator[tuple[int, GradeDefinition]]:
    for grade in reversed(original.scale.grades):
        was = original.grades.get(grade)
        definition = _text(form, f"grade-{grade}", was.definition if was else None)
        example = _text(form, f"grade-{grade}-example", was.example if was else None)
        if definition or example:
            meaning = definition or original.replace(grades={}).definition(grade)
            yield grade, GradeDefinition(definition=meaning, example=example)


def _theme(form: Form, row: str, was: Theme) -> Theme:
    return Theme(
        name=_text(form, f"{row}-name", was.name) or "",
        priority=next(
            (one for one in Priority if one == form.get(f"{row}-priority")), was.priority
        ),
        meaning=_text(form, f"{row}-meaning", was.meaning),
        check=was.check,
    )


def _example(form: Form, row: str, was: Example, scale: Scale) -> Example:
    shown = {
        "label": "bad" if form.get(f"{row}-label") == "bad" else "good",
        "grade": _grade(form, f"{row}-grade", scale),
        "reason": _text(form, f"{row}-reason", was.reason),
    }
    if not was.turns:
        shown["utterance"] = _text(form, f"{row}-utterance", was.utterance) or ""
        shown["response"] = _text(form, f"{row}-response", was.response) or ""
    return was.model_copy(update=shown)
