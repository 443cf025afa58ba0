"""A cases file in another format, or in another tool's layout."""

from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from evenhand.domain.case import CaseSet
from evenhand.domain.errors import EvenhandError, InputError
from evenhand.domain.fix import Fix
from evenhand.domain.reading import Reading
from evenhand.domain.scale import Scale
from evenhand.formats.column_map import MapLike
from evenhand.formats.layouts import Layout, lay_out
from evenhand.formats.sheets import check_table_path, write_json_lines, write_table
from evenhand.formats.table import TableLike
from evenhand.workflows.project.input_files import cases_from
from evenhand.workflows.project.settings import load_settings

_SUFFIXES = {Layout.KIT: ".xlsx", Layout.FOUNDRY: ".jsonl"}


@dataclass(frozen=True, slots=True)
class Converted:
    file: str
    layout: str
    cases: int
    notices: tuple[str, ...]
    """How the file was read, and what the layout could not hold."""
    reading: Reading


def convert(
    cases: TableLike, *, to: str | Path, layout: str = "evenhand", map: MapLike = None
) -> Converted:
    """Write a set in the `evenhand`, `kit` or `foundry` layout. It needs no workspace."""
    chosen = _layout(layout, Path(to))
    found = cases_from(cases, map, load_settings())
    file = Path(cases) if isinstance(cases, str | PathLike) else None
    if found.problems:
        raise InputError(str(file or found.name), found.problems)
    if file and Path(to).exists() and Path(to).samefile(file):
        raise EvenhandError(f"{to} is the file being converted.", Fix("Give another name", to=True))
    table = lay_out(
        found, chosen, _scales(found, file or Path(found.name)) if chosen is Layout.KIT else None
    )
    if not table.cases:
        raise EvenhandError(" ".join([*table.notices, "No case is left to write."]))
    if chosen is Layout.FOUNDRY:
        write_json_lines(to, table.records)
    else:
        rows = ([record.get(heading) for heading in table.headings] for record in table.records)
        write_table(to, table.headings, rows)
    assert found.reading
    return Converted(str(to), chosen, table.cases, (*found.notices, *table.notices), found.reading)


def _scales(found: CaseSet, file: Path) -> dict[str, Scale]:
    """Of the rubrics that cases name. One that is not found here may well be the Kit's own."""
    from evenhand.workflows.project.opening import opened_if_any
    from evenhand.workflows.rubrics.resolve import content, find_rubric

    scales = {}
    names = {one.rubric for case in found.cases for one in (case, *case.steps) if one.rubric}
    with opened_if_any(None) as store:
        for name in sorted(names):
            with suppress(EvenhandError):
                scales[name] = content(find_rubric(store, name, beside=file.parent)).scale
    return scales


def _layout(name: str, to: Path) -> Layout:
    try:
        layout = Layout(name.strip().lower())
    except ValueError:
        raise EvenhandError(f"There is no layout {name!r}. Use {', '.join(Layout)}.") from None
    if layout in _SUFFIXES and to.suffix.lower() != _SUFFIXES[layout]:
        raise EvenhandError(f"For the {layout} layout, end the name {to} with {_SUFFIXES[layout]}.")
    check_table_path(to)
    return layout
