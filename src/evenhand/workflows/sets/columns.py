"""A file's first rows and what each column is read as, for a person to confirm or change."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from evenhand.domain.errors import InputError
from evenhand.domain.reading import guess_fields
from evenhand.formats import foundry
from evenhand.formats.case_columns import case_columns
from evenhand.formats.cases import cases_table
from evenhand.formats.cells import is_grade
from evenhand.formats.column_map import GRADES, UNUSED, ColumnMap
from evenhand.formats.headings import column_names
from evenhand.formats.ratings import RATING_HEADINGS, guess_rating_fields, ratings_table
from evenhand.formats.table import Table
from evenhand.formats.wide_ratings import other_columns
from evenhand.workflows.project.settings import Settings

ROWS_SHOWN = 4
_TEXTS = ("utterance", "response", "conversation")


@dataclass(frozen=True, slots=True, kw_only=True)
class Column:
    name: str
    cells: tuple[str, ...]
    field: str
    """What it is read as unless the user says otherwise. Empty if it is not used."""
    guess: str
    """What it more likely is."""


@dataclass(frozen=True, slots=True)
class Preview:
    columns: tuple[Column, ...]

    @property
    def misses_text(self) -> bool:
        """Whether a column that is not used looks like the question or the answer."""
        read = {column.field for column in self.columns}
        is_answered = not read.isdisjoint({"response", "conversation", "steps"})
        guessed = {column.guess for column in self.columns} - read
        return not is_answered and not guessed.isdisjoint(_TEXTS)

    def column_map(self, chosen: Sequence[str]) -> dict[str, list[str]]:
        """What must be said for each column to be read as the field chosen for it."""
        pairs = list(zip(self.columns, chosen, strict=True))
        changed = {field for column, field in pairs if field != column.field}
        said: dict[str, list[str]] = {}
        for column, field in pairs:
            if field in changed and (field or column.field):
                said.setdefault(field or UNUSED, []).append(column.name)
        return said


def preview_cases(file: Path, settings: Settings) -> Preview:
    table = cases_table(file, file.name, ColumnMap.of(None, settings.map))
    fields: dict[int, str] = {}
    with suppress(InputError):
        read = foundry.as_cases(table) if foundry.is_results(table.headings) else table
        fields = {column: field for field, column in case_columns(read).index.items()}
    names = column_names(table.headings)
    guessed = guess_fields(name for name, column in names.items() if column not in fields)
    guesses = {names[name]: f for f, name in guessed.items() if f not in fields.values()}
    fitting = {c: f for c, f in guesses.items() if f != "human_grade" or _holds_grades(table, c)}
    return _preview(table, fields, fields | fitting)


def preview_ratings(file: Path, settings: Settings) -> Preview:
    table = ratings_table(file, ColumnMap.of(None, settings.map_ratings))
    fields: dict[int, str] = {}
    with suppress(InputError):
        columns = RATING_HEADINGS.match(table.headings, table.source, table.assigned)
        others = other_columns(table, columns)
        fields = dict.fromkeys(others.remarks.values(), "reason")
        fields |= dict.fromkeys(() if "grade" in columns.index else others.graded, GRADES)
        fields |= {column: field for field, column in columns.index.items()}
    names = column_names(table.headings)
    guesses = {c: f for c, f in fields.items() if f != GRADES or _holds_grades(table, c)}
    for field, name in guess_rating_fields(names).items():
        is_open = field not in guesses.values() and guesses.get(names[name], GRADES) == GRADES
        if is_open and (field != "grade" or [*guesses.values()].count(GRADES) == 1):
            guesses[names[name]] = field
    return _preview(table, fields, guesses)


def _holds_grades(table: Table, column: int) -> bool:
    return any(map(is_grade, table.first_cells(column)))


def _preview(table: Table, fields: Mapping[int, str], guesses: Mapping[int, str]) -> Preview:
    columns = (
        Column(
            name=name,
            cells=tuple(cells[column] for _, cells in table.first_rows[:ROWS_SHOWN]),
            field=fields.get(column, ""),
            guess=guesses.get(column, ""),
        )
        for name, column in column_names(table.headings).items()
        if table.headings[column] or table.first_cells(column)
    )
    return Preview(tuple(columns))
