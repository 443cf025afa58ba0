"""How headings are recognised, and where they stand in a sheet."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median_high, median_low

from evenhand.domain.errors import InputError, Problem
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.reading import map_fix

Row = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""
Recogniser = Callable[[str], bool]

ROWS_SEARCHED = 30
_LONGEST_HEADING = 200
_LABELS = frozenset(
    {"name", "type", "group", "rubric", "tags", "context", "reference", "target", "order"}
    | {"criterion", "criteria", "metric", "reviewer", "rater", "judge", "model"}
)
"""Known headings that also label the lines of a sheet's title."""


def heading_key(heading: str) -> str:
    """One spelling for "Expected Response", "expected_response" and "expectedResponse"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", heading).casefold()))


def is_hidden(heading: str) -> bool:
    """Dataverse hides its record id, checksum and date in the first columns."""
    return heading_key(heading).startswith("donotmodify")


def column_letters(index: int) -> str:
    """What a spreadsheet calls the column at `index`, from 0."""
    rest, last = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)


def column_names(headings: Sequence[str], columns: Iterable[int] | None = None) -> dict[str, int]:
    """Each column under a name of its own, though its heading is empty or used twice."""
    named: dict[str, int] = {}
    for column in range(len(headings)) if columns is None else columns:
        name, letters = headings[column], f"column {column_letters(column)}"
        named[f"{name} ({letters})" if name in named else name or letters] = column
    return named


def find_headings(rows: Sequence[Row], known: Recogniser) -> tuple[int, int]:
    """Which of the first rows holds the headings, and how many of them are known.

    Titles and notes may stand above. A row that has a known heading gives way only to one that
    has more, and is wider or holds nothing else, so that data which says "answer" is not taken.
    A line such as "Name, Pilot set" also gives way to any wider row that could be headings.
    """
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    best, most, width, is_label = 0, 0, 0, False
    for index, ((_, cells), filled) in enumerate(zip(rows, widths, strict=True)):
        found = [cell for cell in set(cells) if len(cell) <= _LONGEST_HEADING and known(cell)]
        count = len(found)
        labels = count == 1 and filled <= 2 and heading_key(found[0]) in _LABELS
        outranks = is_label and count and not labels and filled >= width
        if outranks or (count > most and (filled > width or count == filled)):
            best, most, width, is_label = index, count, filled, labels
    if rows and (not most or (is_label and width < median_low(widths[best:]))):
        usual = median_high(widths)
        best = next(index for index, filled in enumerate(widths) if filled * 3 > usual * 2)
    return best, most


@dataclass(frozen=True, slots=True)
class Columns:
    """Where each field stands in a table."""

    index: dict[str, int]
    others: list[int]
    notices: list[str]


@dataclass(frozen=True, slots=True)
class Assigned:
    """What the user has said of a table's columns."""

    fields: Mapping[str, int] = field(default_factory=dict)
    unused: frozenset[int] = frozenset()
    graded: tuple[int, ...] = ()
    """The columns of a wide file that hold grades. Empty leaves it to their headings."""
    option: str = "map"
    """The one with which to say more."""


class Vocabulary:
    """The fields of one kind of table, each with the other headings that mean it."""

    def __init__(
        self,
        aliases: Mapping[str, Sequence[str]],
        borrowed: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`borrowed` headings are other tools', best first. Each serves where no alias does."""
        self.names = tuple(aliases)
        self._fields = {
            heading_key(name): field
            for field, others in aliases.items()
            for name in (field, *others)
        }
        self._borrowed = {
            heading_key(name): field for field, names in (borrowed or {}).items() for name in names
        }

    def field(self, heading: str) -> str | None:
        key = heading_key(heading)
        return self._fields.get(key) or self._borrowed.get(key)

    def knows(self, heading: str) -> bool:
        return self.field(heading) is not None

    def match(
        self,
        headings: Sequence[str],
        source: str,
        assigned: Assigned | None = None,
        *,
        borrow: bool = True,
    ) -> Columns:
        """Of two headings with one meaning, the field's own name wins; otherwise it is an error."""
        said = assigned or Assigned()
        spoken_for = {*said.fields.values(), *said.unused, *said.graded}
        keys = {p: heading_key(h) for p, h in enumerate(headings) if p not in spoken_for}
        claims: dict[str, list[int]] = {}
        for position, key in keys.items():
            if (name := self._fields.get(key)) and name not in said.fields:
                claims.setdefault(name, []).append(position)
        index, notices, problems = dict(said.fields), [], []
        for name, positions in claims.items():
            chosen = [p for p in positions if keys[p] == heading_key(name)] or positions
            rivals = " and ".join(repr(headings[p]) for p in positions)
            if len(chosen) > 1:
                fix = Fix(f"Name the right one {name!r}, and rename the other")
                if assigned:
                    first = next(iter(column_names(headings, chosen)))
                    fix = map_fix("Say which is right", [(name, first)], said.option)
                problems.append(
                    Problem("", Remark(f"the columns {rivals} each mean the {name}.", fix))
                )
            elif len(positions) > 1:
                used = headings[chosen[0]]
                notices.append(f"Of the columns {rivals}, only {used!r} is read as the {name}.")
            index[name] = chosen[0]
        if problems:
            raise InputError(source, problems)
        positions_by_key = {key: position for position, key in reversed(keys.items())}
        for key, name in self._borrowed.items() if borrow else ():
            if key in positions_by_key:
                index.setdefault(name, positions_by_key[key])
        taken = set(index.values())
        in_order = dict(sorted(index.items(), key=lambda pair: pair[1]))
        return Columns(in_order, [p for p in range(len(headings)) if p not in taken], notices)
