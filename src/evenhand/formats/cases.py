"""Cases from a file or from Python values, in any of the layouts that headings reveal."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from evenhand.domain.case import Case, CaseSet
from evenhand.domain.errors import Problem
from evenhand.domain.events import noting
from evenhand.domain.reading import Reading
from evenhand.domain.wording import counted, listed
from evenhand.formats import copilot_evaluation, foundry, kit, own_layout
from evenhand.formats.case_assembly import Assembly
from evenhand.formats.case_columns import hints, with_envelopes_opened
from evenhand.formats.case_fields import CASE_HEADINGS, has_texts
from evenhand.formats.case_rows import Draft, DraftReader
from evenhand.formats.column_map import NO_MAP, ColumnMap, mapped
from evenhand.formats.conversations.files import conversation_records
from evenhand.formats.conversations.rows import joined
from evenhand.formats.headings import column_names, heading_key
from evenhand.formats.table import Table, TableLike, open_table, table_of_records
from evenhand.formats.text import refusal

T = TypeVar("T")


def read_cases(
    given: TableLike, column_map: ColumnMap = NO_MAP, sample: tuple[int, int] | None = None
) -> CaseSet:
    """Faults of the whole file are raised. Faults by row are in the set's `problems`.

    `sample` is a size and a seed. Where each case is one row, only the rows drawn are kept or
    checked.
    """
    table = _as_saved(given, "cases", column_map, lazy=sample is not None)
    name = Path(table.source).name
    if sample and not _has_cases_of_several_rows(table, column_map):
        rows, count = draw(table.rows, *sample)
        table = _with_fields(table.with_rows(table.headings, (row for _, row in rows)), column_map)
        return replace(cases_of(table, name, positions=[at for at, _ in rows]), drawn_from=count)
    whole = cases_of(_with_fields(table, column_map), name)
    if sample is None:
        return whole
    cases, count = draw(whole.cases, *sample)
    return replace(whole, cases=[case for _, case in cases], drawn_from=count)


def _has_cases_of_several_rows(table: Table, column_map: ColumnMap) -> bool:
    said = (field for field, _ in column_map.given + column_map.configured)
    return table.is_own or "parent" in map(CASE_HEADINGS.field, (*said, *table.headings))


def case_set(rows: TableLike, name: str, column_map: ColumnMap = NO_MAP) -> CaseSet:
    """The set that a file with these records would give."""
    return cases_of(cases_table(rows, name, column_map), name)


def draw(items: Iterable[T], size: int, seed: int) -> tuple[list[tuple[int, T]], int]:
    """A random sample in one pass: each with its position from 1, in order. Then their number."""
    chance, count = random.Random(seed), 0
    drawn: list[tuple[int, T]] = []
    for count, item in enumerate(items, 1):
        if count <= size:
            drawn.append((count, item))
        elif (place := chance.randrange(count)) < size:
            drawn[place] = (count, item)
    return sorted(drawn, key=lambda pair: pair[0]), count


def is_case_heading(heading: str) -> bool:
    return CASE_HEADINGS.knows(heading.removeprefix(foundry.INPUT_PREFIX))


def cases_table(given: TableLike, name: str, column_map: ColumnMap = NO_MAP) -> Table:
    return _with_fields(_as_saved(given, name, column_map), column_map)


def _with_fields(table: Table, column_map: ColumnMap) -> Table:
    return mapped(with_envelopes_opened(table, column_map), CASE_HEADINGS, column_map)


def _as_saved(given: TableLike, name: str, column_map: ColumnMap, *, lazy: bool = False) -> Table:
    def known(heading: str) -> bool:
        return is_case_heading(heading) or column_map.reaches(heading)

    def adapt(record: Mapping[str, Any]) -> list[object]:
        """Fields that hold one conversation are joined, unless the user has named one."""
        whole = joined(record)
        is_named = whole is not record and any(
            column_map.reaches(k) for k in record if k not in whole
        )
        return [record if is_named else whole]

    notes: list[str] = []
    with noting(notes.append):
        traces = conversation_records(given) if isinstance(given, str | PathLike) else None
    if not traces:
        return open_table(given, name, known, adapt, lazy=lazy)
    table = table_of_records(str(given), traces)
    table.notices.extend(notes)
    return table


def cases_of(
    table: Table, name: str, *, for_a_run: bool = False, positions: Iterable[int] = ()
) -> CaseSet:
    """`for_a_run` reads an export for its grades alone: see `own_layout.restored`."""
    problems: list[Problem] = []
    notices: list[str] = []
    scored = foundry.is_results(table.headings)
    reader = DraftReader(foundry.as_cases(table) if scored else table, problems)
    assembly = Assembly(problems)
    assembly.add_all(_drafts(table, reader, problems, notices, for_a_run), positions)
    problems += table.problems
    if not assembly.cases and not problems:
        raise refusal(table.source, "there are no cases below the headings; add at least one")
    notices += _cannot_fail(assembly.cases)
    if sheets := [repr(name) for name, found in table.unread_sheets.items() if has_texts(found)]:
        notices.append(f"Only one sheet of cases is read, not {', '.join(sheets)}.")
    names = column_names(table.headings)
    if not scored:
        notices += hints(table, reader.columns, names)
    return CaseSet(
        name=name,
        cases=assembly.cases,
        has_ids=assembly.has_ids,
        ratings=assembly.ratings,
        places=assembly.places,
        problems=sorted(problems, key=_in_file_order),
        notices=[*table.notices, *reader.notices(), *notices],
        reading=_reading(table, reader, name, assembly.cases),
    )


def _drafts(
    table: Table, reader: DraftReader, problems: list[Problem], notices: list[str], for_a_run: bool
) -> Iterable[Draft]:
    keys = set(map(heading_key, table.headings))
    if {"testmethodtype1", "result1"} <= keys:
        notices.append("Copilot Studio's own results, Pass or Fail, are only kept for export.")
    if foundry.is_results(table.headings):
        return foundry.with_scores(list(reader), notices)
    if kit.is_results(keys):
        return kit.as_results(reader, problems, notices)
    if kit.is_kit(keys):
        return kit.with_rules(reader, problems, notices)
    if table.is_own:
        return own_layout.restored(reader, keys, problems, notices, for_a_run=for_a_run)
    if method := copilot_evaluation.method_key(keys):
        return copilot_evaluation.with_methods(reader, method, problems, notices)
    return reader


def _reading(table: Table, reader: DraftReader, name: str, cases: list[Case]) -> Reading:
    index = dict(reader.columns.index)
    if reader.spare is not None and index.get("context") not in reader.filled:
        index["context"] = reader.spare
    reading = table.reading(index, {reader.spare})
    columns, unused = reading.columns, list(reading.unused)
    if reader.spare is not None and reader.spare != index["context"]:
        columns["context"] += f" or {table.headings[reader.spare]}"
    keys = {heading_key(heading): heading for heading in unused}
    if method := copilot_evaluation.method_key(keys):
        parts = {"test_method": method, "passing_score": copilot_evaluation.SCORE_KEY}
        columns |= {field: keys[key] for field, key in parts.items() if key in keys}
        unused = [heading for heading in unused if heading not in columns.values()]
    if table.is_own:
        unused = [heading for heading in unused if heading not in own_layout.RESULT_HEADINGS]
    if foundry.is_results(table.headings):
        unused = foundry.without_scores(unused, cases)
    return replace(reading, file=name, columns=columns, unused=tuple(unused))


def _cannot_fail(cases: Iterable[Case]) -> Iterator[str]:
    ids = [c.id for c in cases if c.steps and not any(step.critical for step in c.steps)]
    if ids:
        yield (
            f"With no critical step, {counted(len(ids), 'multi-turn case')} cannot fail "
            f"({listed(ids)}). Set critical to yes on the steps that must pass."
        )


def _in_file_order(problem: Problem) -> list[int]:
    return list(map(int, re.findall(r"\d+", problem.place)))
