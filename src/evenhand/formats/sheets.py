"""Writing files whole or not at all: any text, and tables in which text stays text."""

import csv
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from evenhand.domain.errors import EvenhandError
from evenhand.formats.escapes import guard_formula
from evenhand.formats.json_text import to_json
from evenhand.formats.text import PathName

Rows = Iterable[Sequence[object]]
"""Cells are text, numbers, truth values, None, or lists and dicts, which are written as JSON."""


def write_table(path: PathName, headings: Sequence[str], rows: Rows) -> None:
    """Write the file whole or not at all. Its extension picks the format."""
    write = _writer(path)
    with replacing(path) as draft:
        write(draft, headings, rows)


def write_json_lines(path: PathName, records: Iterable[Mapping[str, object]]) -> None:
    """For records that differ in their keys."""
    with replacing(path) as draft:
        _write_records(draft, records)


def check_table_path(path: PathName) -> None:
    """Refuse a file that `write_table` has no format for, before the work of making its rows."""
    _writer(path)


def write_text(path: PathName, text: str) -> None:
    """As UTF-8, whole or not at all."""
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", errors="replace", newline="\n")


@contextmanager
def replacing(path: PathName) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` once it is complete."""
    target = Path(path)
    try:
        if not target.parent.is_dir():
            raise EvenhandError(f"Cannot write {path}: make the folder {target.parent} first.")
        if target.is_dir():
            raise EvenhandError(f"Cannot write {path}: it is a folder. Name a file.")
        yield from _poured(target) if _is_stream(target) else _swapped(target.resolve())
    except PermissionError:
        raise EvenhandError(
            f"Cannot write {path}. If it is open in Excel, close it; "
            "otherwise check that you may write to its folder."
        ) from None
    except OSError as error:
        raise EvenhandError(f"Cannot write {path}: {error.strerror}.") from None


def _is_stream(target: Path) -> bool:
    """Such as a pipe, or /dev/stdout, which may lead to a file that the shell holds open."""
    is_device = str(target.parent) in ("/dev", "/dev/fd")
    return target.exists() and (is_device or not target.is_file())


def _swapped(target: Path) -> Iterator[Path]:
    draft = target.parent / f".evenhand-{uuid4().hex}.tmp"
    draft.touch()
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _poured(target: Path) -> Iterator[Path]:
    with TemporaryDirectory(prefix="evenhand-") as folder:
        yield (draft := Path(folder, "draft"))
        with draft.open("rb") as written, target.open("ab") as stream:
            shutil.copyfileobj(written, stream)


def _writer(path: PathName) -> Callable[[Path, Sequence[str], Rows], None]:
    match Path(path).suffix.lower():
        case ".csv":
            return _write_csv
        case ".jsonl":
            return _write_json_lines
        case ".xlsx":
            from evenhand.formats.workbook_writing import write_workbook

            return write_workbook
    raise EvenhandError(f"Cannot write {path}: end its name with .xlsx, .csv or .jsonl.")


def _write_csv(path: Path, headings: Sequence[str], rows: Rows) -> None:
    # Without the byte-order mark Excel assumes the region's code page. Quoting all text keeps a
    # semicolon in it from starting a cell, and so a formula, where that is the separator.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerow(map(_csv_cell, headings))
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return guard_formula(value)
    return to_json(value) if isinstance(value, dict | list | tuple) else value


def _write_json_lines(path: Path, headings: Sequence[str], rows: Rows) -> None:
    _write_records(path, (dict(zip(headings, row, strict=True)) for row in rows))


def _write_records(path: Path, records: Iterable[Mapping[str, object]]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        for line in map(to_json, records):
            # Some readers end a line at these three, though JSON does not.
            for separator in "\x85\u2028\u2029":
                line = line.replace(separator, f"\\u{ord(separator):04x}")
            stream.write(line + "\n")
