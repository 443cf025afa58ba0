"""Rows of a sheet that are no data: its headings again, a row of units, and a footer."""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from evenhand.domain.wording import listed
from evenhand.formats.headings import Row, heading_key

_FOOTER_ROWS = 5
_LONGEST = 200
_UNIT = re.compile(
    r"\([^()]{1,60}\)|\[[^\[\]\"'{}]{1,60}\]|<[^<>]{1,60}>|[01] ?(-|–|to|\.\.) ?([2-9]|10)"
    r"|(free |plain )?text|str(ing)?|int(eger)?|number|float|date|id|units?|points|score|grade"
    r"|required|optional|pass ?/ ?fail|yes ?/ ?no|ms|s|sec(onds)?|%|#",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"\W*(?:(report |file |data )?(exported|generated|printed|downloaded|extracted|created"
    r"|prepared|last (updated|modified|saved))( (on|at|by|from|with)\b|:| \d)"
    r"|(export date|applied filters|filters applied|source):|page \d+( of \d+)?$"
    r"|end of (report|file|export|data)\W*$|confidential\W*$|copyright (©|\(c\)|\d{4})"
    r"|(total:? )?\d[\d,.]* (rows|records|cases|items|results)\b.{0,20}$"
    r"|(total|total (rows|records|cases)|count): ?\d)|©",
    re.IGNORECASE,
)
_TOTALS = re.compile(
    r"((grand )?totals?|sum|mean|average|median):?( -?\d[\d.,]*%?)+", re.IGNORECASE
)


def without_stray_rows(
    headings: Sequence[str], rows: Iterator[Row], notices: list[str]
) -> Iterator[Row]:
    """The notices name every row that is left out."""
    keys = list(map(heading_key, headings))
    width = sum(map(bool, keys))
    at = next((column for column, key in enumerate(keys) if key), 0)
    opening = _spellings(headings[at])
    repeats: list[str] = []
    last: deque[Row] = deque()
    for count, row in enumerate(rows):
        number, cells = row
        if count == 0 and width > 1 and _is_units(cells):
            notices.append(
                f"Row {number} is left out, as it describes the columns: {_text(cells)}."
            )
        elif len(cells) > at and cells[at] in opening and _has_keys(cells, keys):
            repeats.append(str(number))
        else:
            last.append(row)
            if len(last) > _FOOTER_ROWS:
                yield last.popleft()
    footer: list[Row] = []
    while len(last) > 1 and _is_footer(last[-1][1], width):
        footer.insert(0, last.pop())
    yield from last
    if repeats:
        rows_named = f"Row{'s' * (len(repeats) > 1)} {listed(repeats)}"
        notices.append(f"{rows_named}: left out, as the headings again.")
    notices += [
        f"Row {number} is left out, as a footer: {_text(cells)}." for number, cells in footer
    ]


def _spellings(heading: str) -> set[str]:
    """A byte-order mark comes along when two files are joined."""
    forms = {heading, heading.lower(), heading.upper(), heading.title(), f'"{heading}"'}
    return {
        f"{mark}{form}{space}"
        for form in forms
        for mark in ("", " ", "\ufeff")
        for space in ("", " ")
    }


def _has_keys(cells: list[str], keys: list[str]) -> bool:
    return list(filter(None, map(heading_key, cells))) == list(filter(None, keys))


def _filled(cells: list[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def _is_units(cells: list[str]) -> bool:
    filled = [text for text in _filled(cells) if text.strip("-–—")]
    is_enough = len(filled) != 1 or not (_filled(cells[:1]) or filled[0].isalpha())
    return is_enough and all(len(text) <= _LONGEST and _UNIT.fullmatch(text) for text in filled)


def _is_footer(cells: list[str], width: int) -> bool:
    """A line of its own, a label with its date or name, or totals under some of the columns.

    A question is never one.
    """
    filled = _filled(cells)
    text = " ".join(filled)
    if 1 < len(filled) < width and not _filled(cells[1:2]) and _TOTALS.fullmatch(text[:_LONGEST]):
        return True
    if len(text) > _LONGEST or "?" in text or not _FOOTER.match(text):
        return False
    return len(filled) == 1 or (len(filled) == 2 and (width > 2 or text[-1].isdigit()))


def _text(cells: list[str]) -> str:
    return repr(", ".join(_filled(cells))[:60])
