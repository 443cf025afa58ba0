"""Grades that another tool's judge gave: a file of them, a cases file, or Foundry's results."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from evenhand.domain.case import RecordedGrade
from evenhand.domain.errors import InputError
from evenhand.domain.events import note
from evenhand.domain.reading import Reading, describe
from evenhand.formats import foundry
from evenhand.formats.cases import cases_of
from evenhand.formats.cells import is_grade, score_or_none
from evenhand.formats.grade_rows import (
    CASE_ALIASES,
    CRITERION_ALIASES,
    GRADE_ALIASES,
    checked_grades,
    long_entries,
    refuse_further_sheets,
)
from evenhand.formats.headings import Row, Vocabulary, heading_key
from evenhand.formats.table import Table, read_table
from evenhand.formats.text import PathName, refusal

Grades = dict[str, list[RecordedGrade]]

_HEADINGS = Vocabulary(
    {
        "case": CASE_ALIASES,
        "judge": ("model", "evaluator", "rater"),
        "grade": (*GRADE_ALIASES, "ai grade"),
        "criterion": CRITERION_ALIASES,
        "reason": ("rationale", "ai rationale"),
    }
)


def read_recorded_grades(path: PathName) -> Grades:
    """Each case's grades, by its id. Raises InputError with every bad row."""
    table = read_table(path, _is_known)
    refuse_further_sheets(table, _HEADINGS)
    grades, reading = _from_cases(table) if _is_cases(table) else _from_grades(table)
    if not grades:
        raise refusal(table.source, "it holds no judge's grades; add at least one")
    for notice in (describe(reading), *table.notices):
        note(notice)
    return grades


def _is_known(heading: str) -> bool:
    return _HEADINGS.knows(heading) or heading.startswith(foundry.INPUT_PREFIX)


def _is_cases(table: Table) -> bool:
    keys = set(map(heading_key, table.headings))
    has_case = "case" in map(_HEADINGS.field, table.headings)
    return foundry.is_results(table.headings) or (
        "aigrade" in keys and (table.is_own or not has_case)
    )


def _from_cases(table: Table) -> tuple[Grades, Reading]:
    found = cases_of(table, Path(table.source).name)
    if found.problems:
        raise InputError(table.source, found.problems)
    cases = (one for case in found.cases for one in (case, *case.steps))
    grades = {case.id: list(case.recorded_grades) for case in cases if case.recorded_grades}
    assert found.reading
    return grades, found.reading


def _from_grades(table: Table) -> tuple[Grades, Reading]:
    columns = _HEADINGS.match(table.headings, table.source).index
    if not {"case", "grade"} <= columns.keys():
        raise table.lacks("recorded grades need the columns case and grade")
    keys = list(map(heading_key, table.headings))
    finer = next((keys.index(key) for key in ("score", "aiscore") if key in keys), columns["grade"])
    has_scores = finer != columns["grade"] and all(
        score_or_none(text) is not None or is_grade(text, or_blank=True)
        for text in table.first_cells(finer)
    )
    score: float | None = None

    def noting_scores(rows: Iterator[Row]) -> Iterator[Row]:
        """Each row gives at most one grade, before the next row is read."""
        nonlocal score
        for row in rows:
            score = score_or_none(row[1][finer])
            yield row

    rows = noting_scores(table.rows) if has_scores else table.rows
    entries = long_entries(replace(table, rows=rows), columns, "judge")
    grades: Grades = {}
    for case, judge, grade, criterion, reason in checked_grades(
        table, entries, "judge", unnamed=""
    ):
        recorded = RecordedGrade(
            grade=grade, score=score, rationale=reason, criterion=criterion, judge=judge or None
        )
        grades.setdefault(case, []).append(recorded)
    return grades, table.reading(columns | ({"score": finer} if has_scores else {}))
