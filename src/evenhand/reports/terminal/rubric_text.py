"""The words of rubrics and themes: whole, or as the differences between two."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.conversation import Scope
from evenhand.domain.names import canonical
from evenhand.domain.rubric import Example, Rubric, Theme
from evenhand.domain.rubric_advice import has_lapsed_correction
from evenhand.domain.rubric_diff import Difference
from evenhand.formats.catalogue import CatalogueTheme, meaning_of
from evenhand.reports.correction_words import correction_words
from evenhand.reports.terminal.conversation import render_chat
from evenhand.reports.terminal.layout import BLANK, heading, labelled
from evenhand.reports.text import one_line, printable
from evenhand.workflows.rubrics.browsing import Catalogue, Diff, Shown

_MOST_WORDS_MARKED = 1_000
"""Matching words takes quadratic time, so longer texts are shown unmarked."""

Rows = Sequence[tuple[str, RenderableType]]


def whole_rubric(shown: Shown) -> RenderableType:
    rubric = shown.rubric
    facts: list[str] = [shown.source, f"scale {rubric.scale}"]
    if rubric.scope is Scope.CONVERSATION:
        facts.append("grades whole conversations")
    if rubric.passing_grade is not None:
        facts.append(f"passing grade {rubric.scale.show(rubric.passing_grade)}")
    if shown.criterion != canonical(shown.name):
        facts.append(f"criterion {shown.criterion}")
    if rubric.unproven:
        facts.append("saved without a proven gain")
    return Group(
        heading(shown.label, ", ".join(facts)),
        _prose(rubric.description),
        *_section("Themes", [(_label(one.name), _theme(one)) for one in rubric.themes]),
        *_section("Grades", [_grade(rubric, grade) for grade in reversed(rubric.scale.grades)]),
        *_section("Examples", [_example(example, rubric) for example in rubric.examples]),
        *_section("Correction", _correction(rubric)),
        *_section("Validations", _validations(rubric)),
    )


def changes(diff: Diff) -> RenderableType:
    if not diff.changes:
        return f"{diff.before} and {diff.after} say the same."
    parts: list[RenderableType] = [
        _prose(f"- {diff.before}", "red"),
        _prose(f"+ {diff.after}", "green"),
    ]
    for change in diff.changes:
        parts += [BLANK, heading(change.part), labelled(*_sides(change))]
    return Group(*parts)


def catalogue(result: Catalogue) -> RenderableType:
    if len(result.themes) == 1:
        return _whole_theme(result.themes[0])
    return Group(
        labelled(*((_label(theme.key), theme.definition) for theme in result.themes)),
        BLANK,
        Text("For when to use one, and a sample: evenhand rubric themes THEME", "dim"),
    )


def _whole_theme(theme: CatalogueTheme) -> RenderableType:
    return Group(
        heading(theme.title, f"name: {theme.key}"),
        Text(theme.definition),
        BLANK,
        labelled(
            ("Use it for", theme.when_to_use),
            ("Sample utterance ", theme.sample_utterance),
            ("A good response", theme.sample_response),
            ("In Foundry", theme.foundry_evaluator or "No built-in evaluator; use a custom one."),
        ),
    )


def _section(title: str, rows: Rows) -> list[RenderableType]:
    return [BLANK, Text(title, "bold underline"), labelled(*rows)] if rows else []


def _label(name: str) -> str:
    return f"{one_line(name, 24)} "


def _prose(text: str, style: str = "") -> Text:
    return Text(printable(text.strip()), style)


def _theme(theme: Theme) -> RenderableType:
    meaning = Text.assemble((f"{theme.priority.capitalize()}. ", "cyan"), _prose(meaning_of(theme)))
    return Group(meaning, *(_prose(f"Check: {question}", "dim") for question in theme.check))


def _grade(rubric: Rubric, grade: int) -> tuple[str, RenderableType]:
    own = rubric.grades.get(grade)
    lines = [_prose(rubric.definition(grade))]
    if own is None:
        lines = [_prose(f"(Not defined.) {rubric.definition(grade)}", "dim")]
    elif own.example:
        lines.append(_prose(f"Example: {own.example}", "dim"))
    return _label(rubric.scale.titled(grade)), Group(*lines)


def _example(example: Example, rubric: Rubric) -> tuple[str, RenderableType]:
    parts = {
        "Utterance": example.utterance,
        "Context": example.context,
        "Expected": example.expected_response,
        "Response": example.response,
        "Reason": example.reason,
    }
    lines: list[RenderableType] = []
    if example.turns:
        lines.append(render_chat(example.turns, rubric.scope))
        del parts["Utterance"], parts["Response"]
    lines += (Text.assemble((f"{name}: ", "dim"), _prose(t)) for name, t in parts.items() if t)
    grade = "" if example.grade is None else f", grade {rubric.scale.show(example.grade)}"
    return _label(example.label.capitalize() + grade), Group(*lines)


def _correction(rubric: Rubric) -> Rows:
    correction = rubric.correction
    if correction is None:
        return []
    lapsed = " It has lapsed, since the text changed." * has_lapsed_correction(rubric)
    return [(_label("Fitted to"), f"{correction.judge}. {correction_words(correction)}{lapsed}")]


def _validations(rubric: Rubric) -> Rows:
    return [
        (
            _label(str(one.measured_on)),
            f"{one.judge}: {one.verdict.replace('_', ' ')} on {one.cases:,} cases."
            + f" It was refined on {one.refined_on:,} of them." * bool(one.refined_on)
            + " The rubric has changed since." * (one.rubric != rubric.fingerprint),
        )
        for one in rubric.validations
    ]


def _sides(change: Difference) -> Iterator[tuple[Text, Text]]:
    """The text before and after, with the words that differ in bold."""
    old, new = (re.split(r"(\s+)", printable(side or "")) for side in (change.before, change.after))
    before, after = Text("".join(old), "red"), Text("".join(new), "green")
    if change.before and change.after and max(len(old), len(new)) <= 2 * _MOST_WORDS_MARKED:
        before, after = Text(), Text()
        for tag, i, j, k, m in SequenceMatcher(str.isspace, old, new).get_opcodes():
            before.append("".join(old[i:j]), "" if tag == "equal" else "bold red")
            after.append("".join(new[k:m]), "" if tag == "equal" else "bold green")
    if change.before is not None:
        yield Text("-", "red"), before
    if change.after is not None:
        yield Text("+", "green"), after
