"""Excel workbooks as rows of text."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from evenhand.formats import limits
from evenhand.formats.headings import ROWS_SEARCHED, Recogniser, Row, find_headings
from evenhand.formats.text import PathName, refusal
from evenhand.formats.workbook_survey import DAMAGED, UnreadCells, survey_workbook


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: Iterator[Row]
    others: dict[str, list[str]]
    """The headings of the other sheets, where any is known."""
    name: str = ""


def best_sheet(path: PathName, known: Recogniser) -> Sheet:
    """The first visible sheet with the most known headings."""
    unread = survey_workbook(path)
    best, most = None, 0
    others: dict[str, list[str]] = {}
    for sheet in _visible_sheets(path):
        first = list(islice(_rows(sheet, path, {}), ROWS_SEARCHED))
        index, count = find_headings(first, known)
        if count:
            others[sheet.name] = first[index][1]
        if best is None or count > most:
            best, most = sheet, count
    if best is None:
        return Sheet(iter(()), {})
    others.pop(best.name, None)
    return Sheet(_rows(best, path, unread.get(best.name, {})), others, best.name)


def _visible_sheets(path: PathName) -> Iterator[CalamineSheet]:
    try:
        # As a stream, so that the content decides the format and the file's name does not.
        with open(path, "rb") as stream, CalamineWorkbook.from_filelike(stream) as book:  # noqa: PTH123
            for about in book.sheets_metadata:
                if about.visible == SheetVisibleEnum.Visible:
                    sheet = book.get_sheet_by_name(about.name)
                    if sheet.start is not None:
                        yield sheet
    except CalamineError:
        raise refusal(path, DAMAGED) from None


def _rows(sheet: CalamineSheet, path: PathName, unread: UnreadCells) -> Iterator[Row]:
    # calamine yields the empty rows above the data, but not the empty columns to its left.
    margin = [""] * (sheet.start or (0, 0))[1]
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        merges.setdefault(top, []).append((column, bottom))
    carried: dict[int, tuple[int, str]] = {}
    for index, values in enumerate(sheet.iter_rows()):
        cells = margin + [value if type(value) is str else _text(value) for value in values]
        for column, text in unread.get(index + 1, {}).items():
            cells += [""] * (column - len(cells))
            cells[column - 1] = text
        if not any(map(str.strip, cells)):
            continue
        if max(map(len, cells)) > limits.CELL_CHARACTERS:
            raise refusal(path, limits.LONG_CELL, f"row {index + 1}")
        # A cell merged down several rows belongs to each of them.
        for column, (bottom, text) in carried.items():
            if index <= bottom:
                cells[column] = text
        for column, bottom in merges.get(index, ()):
            if column < len(cells):
                carried[column] = bottom, cells[column]
        yield index + 1, cells


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # Excel shows 15 digits, and so hides the noise of binary fractions.
        return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
