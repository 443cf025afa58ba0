"""The user's word on which column is which field."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Self

from evenhand.domain.errors import EvenhandError, Problem
from evenhand.domain.fix import Fix
from evenhand.domain.reading import map_fix, quoted_list
from evenhand.formats.headings import (
    Assigned,
    Row,
    Vocabulary,
    column_letters,
    column_names,
    heading_key,
)
from evenhand.formats.json_text import cell_text, nested_value
from evenhand.formats.table import Table

UNUSED = "unused"
"""In place of a field: a column to leave out."""
GRADES = "grades"
"""In place of a field: a wide file's column of one rater's, or one criterion's, grades."""

MapLike = Mapping[str, str | Sequence[str]] | Iterable[str] | None
"""Each field with its column, or `FIELD=COLUMN` texts."""
_Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class ColumnMap:
    given: _Pairs = ()
    configured: _Pairs = ()
    """From the settings, which serve many files. So one whose column is absent is passed over."""
    option: str = "map"

    @classmethod
    def of(cls, given: MapLike, configured: MapLike = None, option: str = "map") -> Self:
        return cls(_pairs(given, option), _pairs(configured, option), option)

    def names(self, heading: str) -> bool:
        """Whether it speaks of this column."""
        key = heading_key(heading)
        return any(heading_key(column) == key for _, column in self.given + self.configured)

    def reaches(self, heading: str) -> bool:
        """Whether it speaks of this column, or of something nested in it."""
        inside = f"{heading.strip()}.".casefold()
        pairs = self.given + self.configured
        return bool(heading.strip()) and (
            self.names(heading) or any(column.casefold().startswith(inside) for _, column in pairs)
        )


NO_MAP = ColumnMap()


def _pairs(given: MapLike, option: str) -> _Pairs:
    if isinstance(given, Mapping):
        pairs = [
            (name, column)
            for name, columns in given.items()
            for column in (columns if isinstance(columns, list | tuple) else [columns])
        ]
    else:
        texts = [given] if isinstance(given, str) else given or ()
        pairs = [(text.partition("=")[0], text.partition("=")[2]) for text in texts]
    cleaned = tuple((str(name).strip(), str(column).strip()) for name, column in pairs)
    for name, column in cleaned:
        if not (name and column):
            raise EvenhandError(
                f"{name or column!r} is not a field and its column.",
                map_fix("Give both, as", [("utterance", "Customer question")], option),
            )
    return cleaned


def mapped(table: Table, vocabulary: Vocabulary, column_map: ColumnMap) -> Table:
    """With `assigned` set, and a further column for each path into nested values."""
    given = _by_field(column_map.given, vocabulary, table, column_map.option)
    wanted = dict(given)
    # An export keeps the user's columns beside its own, which are newer.
    configured = () if table.is_own else column_map.configured
    for name, columns in _by_field(configured, vocabulary, table, None).items():
        spoken_for = {heading_key(column) for some in given.values() for column in some}
        found = [c for c in columns if _find(table, c) and heading_key(c) not in spoken_for]
        if name == UNUSED:
            wanted[name] = given.get(name, []) + found
        elif name in given:
            continue
        elif found:
            wanted[name] = found
        elif name not in map(vocabulary.field, table.headings):
            table.notices.append(
                f"The settings read the {name} from {quoted_list(columns)}, which this file lacks."
            )
    paths: dict[str, tuple[int, list[str]]] = {}
    positions: dict[str, list[int]] = {}
    for name, columns in wanted.items():
        for column in columns:
            if (place := _find(table, column)) is None:
                fix = map_fix(
                    "Name one of them", [(name, _closest(table, column))], column_map.option
                )
                raise table.lacks(f"none is {column[:60]!r}", fix)
            position, path = place
            if path:
                paths.setdefault(column, place)
                position = len(table.headings) + list(paths).index(column)
            positions.setdefault(name, []).append(position)
    assigned = Assigned(
        unused=frozenset(positions.pop(UNUSED, ())),
        graded=tuple(dict.fromkeys(positions.pop(GRADES, ()))),
        fields={name: found[0] for name, found in positions.items()},
        option=column_map.option,
    )
    if paths:
        table = table.with_rows([*table.headings, *paths], _with_nested(table, paths))
    return replace(table, assigned=assigned)


def _by_field(
    pairs: _Pairs, vocabulary: Vocabulary, table: Table, option: str | None
) -> dict[str, list[str]]:
    """Without an `option`, the pairs are the settings', whose other fields are other files'."""
    is_wide = "rater" in vocabulary.names
    extras = (UNUSED, GRADES) if is_wide else (UNUSED,)
    fields: dict[str, list[str]] = {}
    for typed, column in pairs:
        name = typed.lower() if typed.lower() in extras else vocabulary.field(typed)
        if name is None and option:
            raise _no_such_field(typed, column, (*vocabulary.names, *extras), table, option)
        if name and column not in fields.setdefault(name, []):
            fields[name].append(column)
    for name, columns in list(fields.items()):
        if len(columns) > 1 and is_wide and name in ("rater", "grade"):
            fields.setdefault(GRADES, []).extend(fields.pop(name))
        elif len(columns) > 1 and name not in extras:
            raise EvenhandError(
                f"The {name} is given the columns {quoted_list(columns)}. Keep one."
            )
    return fields


def _no_such_field(
    typed: str, column: str, names: Sequence[str], table: Table, option: str
) -> EvenhandError:
    cause = f"There is no field {typed[:60]!r}."
    if column.lower() in names and _find(table, typed):
        return EvenhandError(cause, map_fix("Put the field first", [(column, typed)], option))
    if close := get_close_matches(typed[:60].lower(), names, 1):
        return EvenhandError(cause, map_fix("Try again", [(close[0], column)], option))
    return EvenhandError(cause, Fix(f"Use one of {', '.join(names)}"))


def _closest(table: Table, column: str) -> str:
    return next(iter(get_close_matches(column[:200], table.headings, 1)), "COLUMN")


def _find(table: Table, column: str) -> tuple[int, list[str]] | None:
    """A column's position, and the keys that lead on into its cells."""
    names = column_names(table.headings)
    keys = {f"column{column_letters(at).lower()}": at for at in names.values()}
    keys |= {heading_key(name): at for name, at in reversed(names.items()) if heading_key(name)}
    parts = column.split(".")
    for count in range(len(parts), 0, -1):
        heading, path = ".".join(parts[:count]), parts[count:]
        position = names.get(heading, keys.get(heading_key(heading)))
        if position is not None and (
            not path or any(_at(text, path) is not None for text in table.first_cells(position))
        ):
            return position, path
    return None


def _with_nested(table: Table, paths: Mapping[str, tuple[int, list[str]]]) -> Iterator[Row]:
    for number, cells in table.rows:
        try:
            yield number, cells + [cell_text(_at(cells[at], path)) for at, path in paths.values()]
        except ValueError as error:
            table.problems.append(Problem(table.place(number), str(error)))


def _at(text: str, path: list[str]) -> object:
    """A number picks a list's item: 0 the first, and -1 the last."""
    value = nested_value(text)
    for key in path:
        if isinstance(value, str):
            value = nested_value(value)
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and key.removeprefix("-").isdecimal() and len(key) < 10:
            value = value[int(key)] if -len(value) <= int(key) < len(value) else None
        else:
            return None
    return value
