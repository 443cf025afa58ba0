"""People's grades from a file: long, wide, or a cases file with a `human_grade` column."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import starmap
from pathlib import Path

from evenhand.domain.errors import InputError
from evenhand.domain.fix import Remark
from evenhand.domain.rating import UNNAMED_RATER, FileRating
from evenhand.domain.reading import Reading, guess_fields, map_fix
from evenhand.domain.scale import Scale
from evenhand.formats import label_studio
from evenhand.formats.case_fields import CASE_HEADINGS
from evenhand.formats.cases import cases_of
from evenhand.formats.column_map import NO_MAP, ColumnMap, mapped
from evenhand.formats.escapes import FINGERPRINT
from evenhand.formats.grade_rows import (
    CASE_ALIASES,
    CRITERION_ALIASES,
    GRADE_ALIASES,
    Entry,
    checked_grades,
    long_entries,
    refuse_further_sheets,
)
from evenhand.formats.graded_wording import beside, wording_of
from evenhand.formats.headings import Assigned, Columns, Row, Vocabulary, column_names, heading_key
from evenhand.formats.table import Table, TableLike, open_table
from evenhand.formats.text import refusal
from evenhand.formats.wide_ratings import WideSheet, other_columns, without_grades_in

RATING_HEADINGS = Vocabulary(
    {
        "case": CASE_ALIASES,
        "rater": ("rater id", "rater name", "grader", "annotator", "reviewer", "judge"),
        "grade": (*GRADE_ALIASES, "human grade"),
        "criterion": CRITERION_ALIASES,
        "reason": ("human reason", "human reasoning"),
    }
)
_GUESSED_AS = {"id": "case", "human_grade": "grade", "human_reason": "reason"}


class Ratings(list[FileRating]):
    """The grades of one file, and how it was read."""

    def __init__(self, ratings: Iterable[FileRating], reading: Reading, notices: list[str]) -> None:
        super().__init__(ratings)
        raters = dict.fromkeys(rating.rater for rating in self)
        criteria = dict.fromkeys(rating.criterion for rating in self if rating.criterion)
        self.reading = replace(reading, raters=tuple(raters), criteria=tuple(criteria))
        self.notices = notices


def read_ratings(
    given: TableLike, scale: Scale | None = None, column_map: ColumnMap = NO_MAP
) -> Ratings:
    """Raises InputError with every bad row. An exact repeat counts once.

    Without a scale it takes grades of any, which are checked once their rubric is known.
    """
    table = ratings_table(given, column_map)
    refuse_further_sheets(table, RATING_HEADINGS)
    ratings = _from_cases(table) if _is_cases(table) else _from_grades(table, scale)
    if not ratings:
        raise refusal(table.source, "it holds no grades; fill in at least one")
    return ratings


def ratings_table(given: TableLike, column_map: ColumnMap = NO_MAP) -> Table:
    def known(heading: str) -> bool:
        return RATING_HEADINGS.knows(heading) or column_map.reaches(heading)

    table = open_table(given, "ratings", known, label_studio.annotation_rows)
    table = mapped(table, RATING_HEADINGS, column_map)
    return label_studio.as_grades(table) if label_studio.is_export(table) else table


def _is_cases(table: Table) -> bool:
    """Otherwise it reads as the long form does, with `human_grade` for the grade."""
    said = table.assigned or Assigned()
    fields = set(map(RATING_HEADINGS.field, table.headings))
    has_grades = "humangrade" in map(heading_key, table.headings) and "rater" not in fields
    is_mapped = bool(said.fields or said.graded)
    return has_grades and not is_mapped and ("case" not in fields or table.is_own)


def _from_cases(table: Table) -> Ratings:
    found = cases_of(table, Path(table.source).name, for_a_run=True)
    if found.problems:
        raise InputError(table.source, found.problems)
    shown = {
        case.id: (wording_of(case.response), (case.extra or {}).get(FINGERPRINT) or None)
        for whole in found.cases
        for case in (whole, *whole.steps)
    }
    assert found.reading
    read = found.reading.columns
    columns = {ours: read[theirs] for theirs, ours in _GUESSED_AS.items() if theirs in read}
    ratings = (beside(rating, *shown[rating.case]) for rating in found.ratings)
    return Ratings(ratings, replace(found.reading, columns=columns), table.notices)


def _from_grades(table: Table, scale: Scale | None) -> Ratings:
    said = table.assigned or Assigned()
    columns = RATING_HEADINGS.match(table.headings, table.source, said)
    if "case" not in columns.index:
        raise _without_cases(table, columns, said)
    read = dict(columns.index)
    wordings: dict[str, str | None] = {}
    response = _response_column(table, columns)
    table = replace(table, rows=_noting_responses(table, columns, response, wordings))
    if "grade" in columns.index and not said.graded:
        reason = columns.index.get("reason", other_columns(table, columns).remarks.get("", -1))
        entries, used = _long_entries(table, columns, reason), {reason}
        read |= {"reason": reason} if reason >= 0 else {}
        notices = []
    else:
        sheet = WideSheet(table, columns)
        entries, used, notices = sheet.entries(), sheet.used, sheet.notices
        read.pop("grade", None)
    read |= {} if response is None else {"response": response}
    unnamed = None if "rater" in columns.index else UNNAMED_RATER
    grades = checked_grades(table, entries, "rater", unnamed=unnamed, scale=scale)
    ratings = list(starmap(FileRating, grades))
    shown = (beside(one, wordings.get(one.case)) for one in ratings) if wordings else ratings
    return Ratings(shown, table.reading(read, used), [*table.notices, *columns.notices, *notices])


def guess_rating_fields(headings: Iterable[str]) -> dict[str, str]:
    return {_GUESSED_AS[f]: name for f, name in guess_fields(headings).items() if f in _GUESSED_AS}


def _without_cases(table: Table, columns: Columns, said: Assigned) -> InputError:
    guessed = guess_rating_fields(column_names(table.headings, columns.others))
    missing = {name: column for name, column in guessed.items() if name not in columns.index}
    return table.lacks(
        "ratings need the columns case, rater and grade, or case and then one for each rater",
        map_fix("Say which is which", ({"case": "COLUMN"} | missing).items(), said.option),
    )


def _response_column(table: Table, columns: Columns) -> int | None:
    said = table.assigned or Assigned()
    free = (c for c in columns.others if c not in said.unused and c not in said.graded)
    shown = [c for c in free if CASE_HEADINGS.field(table.headings[c]) == "response"]
    return min(shown, key=lambda c: heading_key(table.headings[c]) != "response", default=None)


def _noting_responses(
    table: Table, columns: Columns, response: int | None, wordings: dict[str, str | None]
) -> Iterator[Row]:
    """The rows, while `wordings` learns each case's response, if the file shows it."""
    for row in table.rows:
        if response is not None and not wordings.get(case := row[1][columns.index["case"]].strip()):
            wordings[case] = wording_of(row[1][response])
        yield row


def _long_entries(table: Table, columns: Columns, reason: int) -> Iterator[Entry]:
    said = table.assigned or Assigned()
    heading = table.headings[columns.index["grade"]]
    is_certain = "grade" in said.fields or heading_key(heading) == "humangrade"
    if "rater" not in columns.index and not is_certain:
        faults = {
            column: Remark(
                f"both {heading!r} and {table.headings[column]!r} hold grades.",
                map_fix(f"Read {heading!r} alone", [("grade", heading)], said.option),
                map_fix("Or read the others as raters", [("unused", heading)], said.option),
            )
            for column in other_columns(table, columns).graded
        }
        table = replace(table, rows=without_grades_in(table, faults))
    return long_entries(table, {**columns.index, "reason": reason}, "rater")
