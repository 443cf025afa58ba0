"""Any tabular file, or rows from Python, as headings and numbered rows of text."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, Self

from evenhand.domain.errors import InputError, Problem
from evenhand.domain.events import noting
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.reading import Reading, quoted_list
from evenhand.formats import limits
from evenhand.formats.delimited import delimited_rows
from evenhand.formats.escapes import FINGERPRINT, join_continuations, unguard_formula
from evenhand.formats.headings import (
    ROWS_SEARCHED,
    Assigned,
    Recogniser,
    Row,
    column_names,
    find_headings,
    heading_key,
    is_hidden,
)
from evenhand.formats.records import (
    Adapter,
    Records,
    as_grid,
    json_records,
    python_records,
    yaml_records,
)
from evenhand.formats.stray_rows import without_stray_rows
from evenhand.formats.text import (
    FENCE,
    FENCED,
    UNKNOWN_ENCODING,
    PathName,
    read_bytes,
    refusal,
    text_file,
)
from evenhand.formats.workbook import best_sheet

_ZIP_MARK = b"PK\x03\x04"
_OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_RECORD_READERS = {
    ".json": json_records,
    ".jsonl": json_records,
    ".ndjson": json_records,
    ".yaml": yaml_records,
    ".yml": yaml_records,
}
_DELIMITED = (".csv", ".tsv", ".tab", ".txt", "")
_ROWS_SAMPLED = 200


class Frame(Protocol):
    """A pandas or Polars DataFrame."""

    @property
    def columns(self) -> Any: ...


TableLike = PathName | Frame | Iterable[Mapping[str, object]]
"""A file, a DataFrame, or rows with a file's headings as their keys."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    source: str
    headings: list[str]
    """As typed, without outer spaces. A column may have an empty one."""
    rows: Iterator[Row]
    """Read once. Each has a cell for every heading; empty rows are left out."""
    first_rows: list[Row] = field(default_factory=list)
    """A copy of the first of them, for judging what a column holds."""
    unit: str = "row"
    problems: list[Problem] = field(default_factory=list)
    """Rows left out because they do not fit the headings. Complete once `rows` has been read."""
    notices: list[str] = field(default_factory=list)
    """Likewise complete only then."""
    unread_sheets: dict[str, list[str]] = field(default_factory=dict)
    """The headings of a workbook's other sheets, where any is known."""
    sheet: str = ""
    encoding: str | None = None
    """Of a text file that is not UTF-8."""
    delimited: bool = False
    assigned: Assigned | None = None
    """None for a kind of table whose columns cannot be mapped."""

    @property
    def is_own(self) -> bool:
        """Whether evenhand wrote it."""
        return FINGERPRINT in map(heading_key, self.headings)

    def place(self, number: int) -> str:
        return f"{self.unit} {number}"

    def first_cells(self, column: int) -> list[str]:
        """Those that are filled in."""
        return [text for _, cells in self.first_rows if (text := cells[column].strip())]

    def with_rows(self, headings: list[str], rows: Iterator[Row]) -> Self:
        first = list(islice(rows, _ROWS_SAMPLED))
        copies = [(number, cells.copy()) for number, cells in first]
        return replace(self, headings=headings, rows=chain(first, rows), first_rows=copies)

    def reading(self, fields: Mapping[str, int], used: Container[int | None] = ()) -> Reading:
        """`used` has the columns that were read, though as no field."""
        names = {column: name for name, column in column_names(self.headings).items()}
        unused = (
            name
            for column, name in names.items()
            if column not in used and column not in fields.values()
            if (self.headings[column] or self.first_cells(column)) and not is_hidden(name)
        )
        return Reading(
            file=Path(self.source).name,
            columns={field: names[column] for field, column in fields.items()},
            unused=tuple(unused),
            encoding=self.encoding,
        )

    def lacks(self, what: str, *fixes: Fix) -> InputError:
        """The error for a table without a column that it needs."""
        message = f"the headings are {quoted_list(filter(None, self.headings))}; {what}"
        return refusal(self.source, Remark(f"{message}.", *fixes) if fixes else message)


def open_table(
    given: TableLike,
    name: str,
    known: Recogniser,
    adapt: Adapter | None = None,
    *,
    lazy: bool = False,
) -> Table:
    """`name` stands for rows that are no file."""
    if isinstance(given, str | PathLike):
        return read_table(given, known, adapt, lazy=lazy)
    return table_of(python_records(given), name, adapt=adapt)


def read_table(
    path: PathName, known: Recogniser, adapt: Adapter | None = None, *, lazy: bool = False
) -> Table:
    """`known` says whether a heading is expected: it finds the sheet, separator and heading row.

    CSV is never held whole, and with `lazy` nor is JSON Lines, which then takes longer.
    """
    source, suffix, mark = str(path), Path(path).suffix.lower(), read_bytes(path, 4)
    if mark == _OLD_OFFICE_MARK:
        raise refusal(
            path,
            "this is an old .xls workbook, or one locked by a password or a sensitivity label; "
            "save a copy as .xlsx without the lock",
        )
    if mark.startswith(FENCE.encode()):
        raise refusal(path, FENCED)
    if suffix == ".eval":
        raise refusal(path, "this is Inspect's packed log; `inspect log dump` writes it as JSON")
    if mark == _ZIP_MARK or suffix in (".xlsx", ".xlsm"):
        sheet = best_sheet(path, known)
        return replace(
            _below_headings(source, sheet.rows, known), unread_sheets=sheet.others, sheet=sheet.name
        )
    if suffix not in (*_RECORD_READERS, *_DELIMITED):
        raise refusal(
            path, f"{suffix} files are not read; use .csv, .tsv, .xlsx, .jsonl, .json or .yaml"
        )
    notes: list[str] = []
    with noting(notes.append):
        file = text_file(path)
        if suffix in _DELIMITED:
            table = _below_headings(source, delimited_rows(file, known), known, delimited=True)
        else:
            table = table_of_records(source, _RECORD_READERS[suffix](file), adapt, lazy=lazy)
    table.notices[:0] = notes
    return replace(table, encoding=file.encoding)


def table_of(
    rows: Iterable[object], source: str, *, unit: str = "item", adapt: Adapter | None = None
) -> Table:
    """The table that a file with these records would give."""
    return table_of_records(source, Records(enumerate(rows, 1), unit), adapt)


def table_of_records(
    source: str, records: Records, adapt: Adapter | None = None, *, lazy: bool = False
) -> Table:
    headings, rows = as_grid(records, source, adapt, lazy=lazy)
    bare = Table(source=source, headings=[], rows=rows, unit=records.unit, notices=records.notices)
    table = bare.with_rows(headings, _fitted(rows, len(headings), []))
    if not table.first_rows:
        raise _empty(source)
    return table


def _below_headings(
    source: str, rows: Iterator[Row], known: Recogniser, *, delimited: bool = False
) -> Table:
    first = list(islice(rows, ROWS_SEARCHED))
    if not first:
        raise _empty(source)
    index, _ = find_headings(first, known)
    headings = [heading.strip() for heading in first[index][1]]
    if len(headings) > limits.COLUMNS:
        raise refusal(source, limits.TOO_WIDE)
    table = Table(source=source, headings=headings, rows=rows, delimited=delimited)
    if delimited and "\0" in "".join(headings[:2]):
        raise refusal(source, UNKNOWN_ENCODING)  # As in UTF-16 with no byte-order mark.
    rows = chain(first[index + 1 :], rows)
    if not table.is_own:
        rows = without_stray_rows(headings, rows, table.notices)
    # A title is plainly no data, but a row as wide as the table may be.
    if any(_width(cells) >= _width(headings) for _, cells in first[:index]):
        number = first[index][0]
        table.notices.append(f"The headings are on row {number}; the rows above it are not read.")
    rows = _fitted(rows, len(headings), table.problems)
    # In anyone else's file, an apostrophe before a sign is part of the text.
    if delimited and table.is_own:
        headings = list(map(unguard_formula, headings))
        rows = ((number, list(map(unguard_formula, cells))) for number, cells in rows)
    return table.with_rows(*join_continuations(headings, rows))


def _width(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _fitted(rows: Iterable[Row], width: int, problems: list[Problem]) -> Iterator[Row]:
    for row in rows:
        number, cells = row
        if len(cells) == width:
            yield row
        elif not "".join(cells[width:]).strip():
            yield number, cells[:width] + [""] * (width - len(cells))
        else:
            message = (
                f"it has {len(cells)} cells under {width} headings; "
                "put quotation marks around text that holds the separator"
            )
            problems.append(Problem(f"row {number}", message))


def _empty(source: str) -> InputError:
    return refusal(source, "there is nothing in it; add headings and at least one row")
