"""A rubric's reference set as a Markdown guide for raters, to keep in the repository."""

import re
from collections.abc import Iterator
from pathlib import Path

from evenhand.domain.conversation import Scope
from evenhand.domain.errors import EvenhandError
from evenhand.formats.catalogue import meaning_of
from evenhand.formats.rubric_outline import response_outline
from evenhand.formats.sheets import write_text
from evenhand.formats.text import read_text
from evenhand.reports.text import printable
from evenhand.workflows.raters.reference import ReferenceExample, ReferenceSet

_TITLE = "# Grading guide: "
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$]|^[-+=]|(?<=\d)[.)](?=\s)|:(?=//)")


def reference_guide(reference: ReferenceSet) -> str:
    rubric = reference.rubric
    blocks = [_TITLE + _inline(reference.label), _paragraphs(rubric.description)]
    if rubric.themes:
        themes = (
            f"- **{_inline(theme.name)}** ({theme.priority}): {_inline(meaning_of(theme))}"
            for theme in rubric.themes
        )
        blocks += ["## What to look at", "\n".join(themes)]
    scale = rubric.scale
    for grade in reversed(scale.grades):
        blocks += [
            f"## {scale.titled(grade).replace(' ', ': ', 1)}",
            _paragraphs(rubric.definition(grade)),
        ]
        examples = [one for one in reference.examples if one.grade == grade]
        blocks += [
            block for one in examples for block in _example(one, scale.show(grade), rubric.scope)
        ]
        if not examples:
            blocks.append("*The team has agreed on no example of this grade yet.*")
    return "\n\n".join(blocks) + "\n"


def write_reference_guide(path: Path, reference: ReferenceSet) -> None:
    """It replaces an earlier guide, and no other file."""
    if path.suffix.lower() != ".md":
        raise EvenhandError(
            f"Cannot write {path}: the guide is Markdown, so end its name with .md."
        )
    if path.is_file() and not read_text(path).startswith(_TITLE):
        raise EvenhandError(f"{path} exists, and is not a grading guide. Name another file.")
    write_text(path, reference_guide(reference))


def _example(example: ReferenceExample, grade: str, scope: Scope) -> Iterator[str]:
    yield f"### Case {_inline(example.case)}"
    for title, text in response_outline(example.response, scope):
        if text:
            yield f"**{title}**"
            yield "\n".join(f"> {line}".rstrip(" ") for line in _paragraphs(text).split("\n"))
    if example.note:
        yield f"**Why a {grade}:** {_inline(example.note)}"


def _paragraphs(text: str) -> str:
    """A backslash at the end of a line keeps the line break."""
    paragraphs = re.split(r"\n\s*\n", printable(text).strip())
    return "\n\n".join("\\\n".join(map(_inline, one.split("\n"))) for one in paragraphs)


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
