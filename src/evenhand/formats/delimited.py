"""CSV and TSV, with whichever separator the spreadsheet's region uses."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from evenhand.formats import limits
from evenhand.formats.headings import ROWS_SEARCHED, Recogniser, Row, find_headings
from evenhand.formats.text import TextFile, refusal

_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[\s,;]*', re.IGNORECASE)
_LINES_SAMPLED = 200


def delimited_rows(file: TextFile, known: Recogniser) -> Iterator[Row]:
    """The rows that hold anything. A cell with line breaks is still one row."""
    # The limit is the whole process's, so one that the host program has raised is left alone.
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    lines = file.lines()
    sample = list(islice(lines, _LINES_SAMPLED))
    separators = ",;\t|" if Path(file.path).suffix.lower() == ".csv" else "\t,;|"
    if sample and (stated := _SEPARATOR_LINE.fullmatch(sample[0])):
        separators, sample = stated[1], sample[1:]
    separator = max(separators, key=lambda one: _fit(_first_rows(sample, one), known))
    reader = csv.reader(
        chain(sample, lines),
        delimiter=separator,
        skipinitialspace=_is_padded(_first_rows(sample, separator), known),
        strict=True,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells and (cells[0].strip() or "".join(cells).strip()):
                yield number, cells
    except csv.Error as error:
        raise refusal(file.path, _explain(error), f"row {number + 1}") from None


def _first_rows(lines: Iterable[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    # The real reading reports the fault, with its row.
    with suppress(csv.Error):
        filled = (cells for cells in csv.reader(lines, delimiter=separator) if any(cells))
        rows.extend(islice(enumerate(filled), ROWS_SEARCHED))
    return rows


def _fit(rows: list[Row], known: Recogniser) -> tuple[int, int, bool]:
    """The right separator shows the most headings, and splits no row into more cells."""
    if not rows:
        return 0, 0, False
    index, count = find_headings(rows, known)
    width = len(rows[index][1])
    return count, width, all(len(cells) <= width for _, cells in rows[index:])


def _is_padded(rows: list[Row], known: Recogniser) -> bool:
    """Whether a space was typed after each separator."""
    later = rows[find_headings(rows, known)[0]][1][1:] if rows else []
    return bool(later) and all(heading.startswith(" ") for heading in later if heading)


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"{limits.LONG_CELL}, or close its quotation mark"
    return (
        "a cell that starts with a quotation mark does not end with one; "
        'put the whole cell in quotation marks and double those inside it ("")'
    )
