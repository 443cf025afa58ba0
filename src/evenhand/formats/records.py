"""JSON, JSON Lines and YAML, as numbered records and then as a grid."""

import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from evenhand.domain.errors import EvenhandError, InputError, Problem
from evenhand.formats import limits
from evenhand.formats.headings import Row, heading_key
from evenhand.formats.json_text import Token, cell_text, list_items, parse_json
from evenhand.formats.text import TextFile, refusal
from evenhand.formats.yaml_text import Node, read_yaml

T = TypeVar("T")
Adapter = Callable[[Mapping[str, Any]], Iterable[object]]
"""Turns another tool's record into the rows that it stands for. Raises ValueError."""

_LIST_KEYS = (
    *("cases", "testcases", "tests", "rows", "ratings", "samples", "goldens", "records"),
    *("conversationaltestcases", "results", "items", "data"),
)
_HELD_WHOLE_BYTES = 50 * limits.MEGABYTE
_HARMLESS_KEYS = frozenset({"name", "description", "version", "schema", "metrics", "studiourl"})
_JSON_TOKEN = re.compile(r"true|false|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")


@dataclass(frozen=True, slots=True)
class Records:
    entries: Iterable[tuple[int, object]]
    unit: str
    """What the entries' numbers count."""
    notices: list[str] = field(default_factory=list)


def json_records(file: TextFile) -> Records:
    """One document, or one on each line: people use either under either name."""
    if _opens_a_list(file):
        return Records(_JsonList(file), "item")
    if _has_json_lines(file):
        return Records(_JsonLines(file), "line")
    document = _document(file)
    document = _by_rows(document) or document
    document, notices = _unwrap(document) if isinstance(document, dict) else (document, [])
    entries = document if isinstance(document, list) else [document]
    return Records(list(enumerate(entries, 1)), "item", notices)


def _by_rows(table: object) -> list[dict[Any, object]] | None:
    """The records of a table that is laid out by columns, as pandas, MLflow and Ragas write one."""
    if not isinstance(table, Mapping) or len(table) < 2:
        return None
    names, columns = list(table), list(table.values())
    if table.keys() - {"index"} == {"columns", "data"}:
        names, rows = table["columns"], table["data"]
        fit = _are_lists([names, rows]) and _are_lists(rows) and _are_texts(names)
        if not fit or any(len(row) != len(names) for row in rows):
            return None
        return [dict(zip(names, row, strict=True)) for row in rows]
    if all(isinstance(one, Mapping) and list(one) == list(columns[0]) for one in columns):
        numbered = all(str(key).isdecimal() for key in columns[0])
        columns = [list(one.values()) for one in columns] if numbered else columns
    if not _are_lists(columns) or len(set(map(len, columns))) > 1:
        return None
    # One record's values may all be lists too, such as its messages and its references.
    is_nested = any(isinstance(cell, Mapping) and "role" in cell for c in columns for cell in c)
    is_wrapper = any(heading_key(str(name)) in _LIST_KEYS for name in names)
    if is_nested or is_wrapper or not any(map(_are_texts, columns)):
        return None
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _are_lists(values: Iterable[object]) -> bool:
    return all(isinstance(value, list) for value in values)


def _are_texts(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)


def _document(file: TextFile) -> Any:
    try:
        return parse_json(file.read())
    except ValueError as error:
        place = f"line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise refusal(file.path, _explain(error), place) from None


def _is_large(file: TextFile) -> bool:
    return Path(file.path).stat().st_size > _HELD_WHOLE_BYTES


def _opens_a_list(file: TextFile) -> bool:
    with file.open() as stream:
        return stream.read(100).lstrip(" \t\n\r").startswith("[")


@dataclass(frozen=True, slots=True)
class _JsonList:
    """Read from the file each time, an item at a time."""

    file: TextFile

    def __iter__(self) -> Iterator[tuple[int, object]]:
        try:
            with self.file.open() as stream:
                yield from enumerate(list_items(stream), 1)
        except ValueError:
            _document(self.file)  # It names the fault's line.
            raise


def _has_json_lines(file: TextFile) -> bool:
    with file.open() as stream:
        pieces = iter(lambda: stream.readline(limits.LINE_CHARACTERS + 1), "")
        lines = list(islice(filter(str.strip, pieces), 2))
    starts = [line.lstrip()[0] for line in lines]
    if starts != ["{", "{"]:
        return not lines
    goes_on = len(lines[0]) > limits.LINE_CHARACTERS or lines[0].rstrip().endswith(("[", ":"))
    return not goes_on


@dataclass(frozen=True, slots=True)
class _JsonLines:
    """Read from the file each time, so that none need be kept."""

    file: TextFile

    def __iter__(self) -> Iterator[tuple[int, object]]:
        problems = []
        for number, line in enumerate(self.file.lines(), 1):
            if line.strip():
                try:
                    yield number, parse_json(line)
                except ValueError as error:
                    problems.append(Problem(f"line {number}", _explain(error)))
        if problems:
            raise InputError(str(self.file.path), problems)


def _explain(error: ValueError) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    return (
        f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')}); "
        "check the quotation marks, commas and brackets there"
    )


def yaml_records(file: TextFile) -> Records:
    root = read_yaml(file)
    notices: list[str] = []
    if isinstance(root.value, dict):
        inner, notices = _unwrap(root.value)
        root = inner if isinstance(inner, Node) else root
    nodes = root.value if isinstance(root.value, list) else [root]
    return Records([(node.line, _as_json(node)) for node in nodes], "line", notices)


def _as_json(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {key: _as_json(child) for key, child in node.value.items()}
    if isinstance(node.value, list):
        return [_as_json(child) for child in node.value]
    if node.bare and node.value and _JSON_TOKEN.fullmatch(node.value):
        return Token(node.value)
    return node.value


def _unwrap(document: dict[str, T]) -> tuple[T | dict[str, T], list[str]]:
    """The list under a key such as `cases`; failing that, the document is itself one record."""
    keys = {heading_key(key): key for key in document}
    values = {name: _value(document[keys[name]]) for name in _LIST_KEYS if name in keys}
    lists = [name for name, value in values.items() if isinstance(value, list)]
    if not lists:
        return document, []
    found = max(lists, key=lambda name: bool(values[name]))  # The first that holds anything.
    unread = [repr(key) for name, key in keys.items() if name not in {found, *_HARMLESS_KEYS}]
    notice = f"Only the list under {keys[found]!r} is read, not {', '.join(unread)}."
    return document[keys[found]], [notice] if unread else []


def _value(value: object) -> object:
    return value.value if isinstance(value, Node) else value


def as_grid(
    records: Records, source: str, adapt: Adapter | None = None, *, lazy: bool = False
) -> tuple[list[str], Iterator[Row]]:
    """Every key becomes a heading. With `lazy`, or from a large file, no row is kept: all are
    read twice."""
    headings = _Headings()
    entries = records.entries
    if isinstance(entries, _JsonLines | _JsonList) and (lazy or _is_large(entries.file)):
        deque(_rows(records, source, headings, adapt), maxlen=0)
        return headings.names, _rows(records, source, headings, adapt)
    rows = []
    for row in _rows(records, source, headings, adapt):
        rows.append(row)
        if len(row[1]) * len(rows) > limits.GRID_CELLS:
            raise refusal(source, f"it is over the limit of {limits.GRID_CELLS:,} cells; split it")
    return headings.names, _drained(rows)


def _rows(
    records: Records, source: str, headings: "_Headings", adapt: Adapter | None
) -> Iterator[Row]:
    """A row is as long as the headings met up to it."""
    problems = []
    for number, record in records.entries:
        try:
            parts = adapt(record) if adapt and isinstance(record, Mapping) else (record,)
            rows = list(map(headings.cells, parts))
        except ValueError as error:
            problems.append(Problem(f"{records.unit} {number}", str(error)))
            continue
        if len(headings.names) > limits.COLUMNS:
            raise refusal(source, limits.TOO_WIDE)
        for cells in rows:
            if any(map(str.strip, cells)):
                yield number, cells
    if problems:
        raise InputError(source, problems)


def _drained(rows: list[Row]) -> Iterator[Row]:
    """Lets go of each row as it is read."""
    rows.reverse()
    while rows:
        yield rows.pop()


def python_records(rows: object) -> Iterable[object]:
    """A DataFrame, an Arrow table or a dict of columns, as its rows. Anything else is rows."""
    frame: Any = rows
    if hasattr(frame, "itertuples"):
        if frame.columns.nlevels > 1:  # As a pivot by rater and criterion gives.
            joined = (".".join(filter(None, map(str, levels))) for levels in frame.columns)
            frame = frame.set_axis(list(joined), axis="columns")
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index()
        if frame.columns.has_duplicates:
            twice = frame.columns[frame.columns.duplicated()][0]
            raise EvenhandError(f"The DataFrame has two columns named {twice!r}. Rename one.")
        return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))
    for method in ("to_dicts", "to_pylist"):
        if hasattr(frame, method):
            return list(getattr(frame, method)())
    return _by_rows(frame) or frame


class _Headings:
    """The keys met so far. `Question` in one record and `question` in another are one column."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._by_key: dict[str, int] = {}
        self._by_name: dict[object, int] = {}

    def cells(self, record: object) -> list[str]:
        if record is None:
            return []
        if not isinstance(record, Mapping):
            raise ValueError('this is not a record; write one like {"utterance": "Hello"}')
        columns = [self._column(name) for name in record]
        if len(set(columns)) < len(columns):
            raise ValueError("two keys differ only in letter case or spacing; keep one")
        cells = [""] * len(self.names)
        for column, value in zip(columns, record.values(), strict=True):
            cells[column] = cell_text(value)
        return cells

    def _column(self, name: object) -> int:
        if name not in self._by_name:
            heading = cell_text(name).strip()
            column = self._by_key.setdefault(heading_key(heading) or heading, len(self.names))
            if column == len(self.names):
                self.names.append(heading)
            self._by_name[name] = column
        return self._by_name[name]
