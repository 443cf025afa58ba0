"""Storing the rubrics that files hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError, InputError, Problem
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.names import canonical
from evenhand.domain.rubric import Example, Rubric
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.formats.kit_rubrics import KitTables, read_kit_tables
from evenhand.formats.rubric_file import SUFFIXES, read_rubric
from evenhand.formats.text import PathName, refusal
from evenhand.store import rubrics
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.opening import WorkspaceLike, opened, opened_if_any
from evenhand.workflows.rubrics.resolve import (
    UnknownRubric,
    as_next_version,
    content,
    find_named,
)
from evenhand.workflows.rubrics.saving import Saved, grades_left_behind, make_latest, without_lapsed


@dataclass(frozen=True, slots=True)
class Added:
    rubrics: list[Saved]


def add_rubrics(
    *files: PathName,
    note: str | None = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> Added:
    """Store YAML rubrics, and the Kit's rubric and example tables: all of them or none."""
    written = [read_rubric(file) for file in files if _is_yaml(file)]
    tables = [read_kit_tables(file) for file in files if not _is_yaml(file)]
    for notice in (notice for table in tables for notice in table.notices):
        listener.notice(notice)
    with opened_if_any(workspace) as existing:
        imported = _from_kit(
            existing, [*_with_rubric_named(existing, tables, written, listener)], written
        )
    note = note or f"From {', '.join(Path(file).name for file in files)}"
    with opened(workspace) as store, store.writing() as db:
        saved = [_add(db, rubric, note, listener) for rubric in written]
        saved += [make_latest(db, without_lapsed(rubric), note) for rubric in imported]
    return Added(saved)


def _is_yaml(file: PathName) -> bool:
    return Path(file).suffix.lower() in SUFFIXES


def _add(db: Connection, rubric: Rubric, note: str, listener: Listener) -> Saved:
    rubric = as_next_version(db, rubric)
    latest = rubrics.find(db, rubric.name)
    known = rubrics.with_content(db, rubric)
    if latest and known and known.number < latest.number:
        listener.notice(
            Remark(
                f"This rubric is {known.label}, and {latest.label} is newer.",
                Fix("Go back to it", "rubric restore", known.label),
            )
        )
        rubrics.set_archived(db, rubric.name, False)
        return Saved.of(known, added=False)
    if left := grades_left_behind(db, rubric):
        listener.notice(left)
    return make_latest(db, rubric, note)


def _with_rubric_named(
    store: Workspace | None,
    tables: Sequence[KitTables],
    written: Sequence[Rubric],
    listener: Listener,
) -> Iterator[KitTables]:
    """Examples that name no rubric are of the one given with them, or else the only one stored."""
    for table in tables:
        if all(one.rubric for one in table.examples):
            yield table
            continue
        names = {one.name for one in (*written, *(r for t in tables for r in t.rubrics))}
        if not names and store is not None:
            with store.reading() as db:
                names = set(rubrics.names(db))
        if len(names) != 1:
            fix = "add a Rubric column, or add this file together with that one rubric's"
            raise refusal(table.source, f"it does not say which rubric its examples are for; {fix}")
        name = names.pop()
        listener.notice(f"{Path(table.source).name} names no rubric, so its examples go to {name}.")
        yield replace(table, examples=[replace(one, rubric=name) for one in table.examples])


def _from_kit(
    store: Workspace | None, tables: Sequence[KitTables], written: Sequence[Rubric]
) -> list[Rubric]:
    """The rubrics that the tables define or give examples for."""
    given = {canonical(rubric.name): rubric for rubric in written}
    drafts = {}
    for row in (rubric for table in tables for rubric in table.rubrics):
        drafts[canonical(row.name)] = _reworded(store, row)
    examples: dict[str, list[Example]] = {}
    for table in tables:
        problems = []
        for one in table.examples:
            name = canonical(one.rubric)
            try:
                drafts[name] = (
                    drafts.get(name) or given.get(name) or content(find_named(store, one.rubric))
                )
                _require_kits_scale(drafts[name])
            except UnknownRubric:
                fix = "add the Kit's rubric table first, or together with this file"
                problems.append(Problem(one.place, f"there is no rubric {one.rubric!r}; {fix}"))
            except EvenhandError as fault:
                problems.append(Problem(one.place, str(fault)))
            examples.setdefault(name, []).append(one.example)
        if problems:
            raise InputError(table.source, problems)
    return [_with_examples(draft, examples.get(name, [])) for name, draft in drafts.items()]


def _reworded(store: Workspace | None, row: Rubric) -> Rubric:
    """A row holds only the description and the definitions, so a stored rubric keeps the rest."""
    if store is None:
        return row
    with store.reading() as db:
        latest = rubrics.find(db, row.name)
    if latest is None:
        return row
    _require_kits_scale(latest.rubric)
    old = latest.rubric.grades
    grades = {
        grade: old.get(grade, new).model_copy(update={"definition": new.definition})
        for grade, new in row.grades.items()
    }
    return latest.rubric.replace(description=row.description, grades=grades)


def _require_kits_scale(rubric: Rubric) -> None:
    if rubric.scale != ONE_TO_FIVE:
        raise EvenhandError(
            f"The Kit grades from 1 to 5, and the rubric {rubric.name} is on the scale "
            f"{rubric.scale}. Give the Kit's rubric another name."
        )


def _with_examples(rubric: Rubric, examples: Sequence[Example]) -> Rubric:
    """An example of a response that the rubric already shows takes the older one's place."""
    if not examples:
        return rubric
    merged = {(one.utterance, one.response): one for one in (*rubric.examples, *examples)}
    return rubric.replace(examples=tuple(merged.values()))
