"""What the pages that show, edit and compare rubrics have in common."""

from collections.abc import Iterable, Mapping
from urllib.parse import urlencode

from fastapi import Response

from evenhand.domain.rubric import Example, Rubric
from evenhand.domain.rubric_diff import Difference, differences
from evenhand.formats.catalogue import find_theme, themes
from evenhand.reports.word_changes import Stretches, word_changes
from evenhand.web.disclosure import disclose
from evenhand.web.rubric_form import Draft, advice_on
from evenhand.web.visit import Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.rubrics.saving import grades_left_behind


def rubric_address(name: str, page: str = "") -> str:
    """In the query, since a name may hold a slash or be two dots."""
    return f"/rubric{page}?{urlencode({'name': name})}"


def marked(
    changes: Iterable[Difference], after: Rubric
) -> list[tuple[Difference, Stretches, Stretches, Example | None]]:
    """Each change with its two texts, word by word, and the example if it adds one."""
    parts = (one.part for one in differences(after.replace(examples=()), after))
    examples = dict(zip(parts, after.examples, strict=True))
    return [
        (
            one,
            *word_changes(one.before or "", one.after or ""),
            examples.get(one.part) if one.before is None else None,
        )
        for one in changes
    ]


def editor(
    visit: Visit,
    template: str,
    draft: Draft,
    typed: Mapping[str, object],
    error: str | None = None,
    **context: object,
) -> Response:
    """`template` extends rubrics/editor.html. `typed` has the form's other fields."""
    if visit.request.method == "GET":
        disclose(visit, blindness.of_examples(visit.store, draft.rubric))
    in_use = [find_theme(theme.name) for theme in draft.themes.values()]
    with visit.store.reading() as db:
        left_behind = grades_left_behind(db, draft.rubric) if "version" in context else None
    return visit.page(
        template,
        400 if error else 200,
        draft=draft,
        left_behind=left_behind,
        typed=typed,
        error=error,
        advice=advice_on(draft.rubric),
        unused_themes=[theme for theme in themes() if theme not in in_use],
        **context,
    )
