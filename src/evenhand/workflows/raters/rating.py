"""A rater's part in an open round: in the terminal or the browser, or in a workbook."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.grading import GradingItem, OwnGrade, each, grading_item, refuse_stale
from evenhand.domain.round import Round, RoundGrade, RoundItem
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.wording import listed
from evenhand.formats.grading_sheet import write_grading_sheet
from evenhand.formats.returned_sheet import read_returned_sheet
from evenhand.formats.text import PathName
from evenhand.store import responses, rounds, rubrics
from evenhand.workflows.accounts.rater_names import spelled_as_in
from evenhand.workflows.grading.queue import rating_of
from evenhand.workflows.grading.workbook import (
    ReadSheet,
    WrittenSheet,
    refuse_to_overwrite,
    replaced_cases,
)
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.raters.round_overview import open_round


def round_items(
    round: int | None = None, *, rater: str, workspace: WorkspaceLike = None
) -> tuple[GradingItem, ...]:
    """An open round as one rater sees it: with their own grades of this round, and no others."""
    with opened(workspace, create=False) as store, store.reading() as db:
        current = open_round(db, round)
        return _items(db, current, _member(current, rater), rounds.items(db, current.id))


def save_round_grade(
    round: int | None,
    position: int,
    grade: int,
    *,
    rater: str,
    reason: str | None = None,
    last_seen: int | None = None,
    workspace: WorkspaceLike = None,
) -> GradingItem:
    """Like `grading.save_grade`. The grade stays hidden until the round closes."""
    with opened(workspace, create=False) as store, store.writing() as db:
        current = open_round(db, round)
        rater = _member(current, rater)
        entries = rounds.items(db, current.id, position)
        if not entries:
            raise EvenhandError(f"That response is not part of round {current.id} any more.")
        (item,) = _items(db, current, rater, entries)
        if new := _change(db, item, rater, grade, reason):
            refuse_stale(item.own, last_seen)
            rounds.add_grade(db, current.id, new)
        return _items(db, current, rater, entries)[0]


def grade_round_item(
    item: GradingItem,
    grade: int,
    reason: str | None = None,
    *,
    rater: str,
    round: int | None = None,
    workspace: WorkspaceLike = None,
) -> GradingItem:
    """Save a rater's grade of one of a round's items. It stays hidden until the round closes."""
    with opened(workspace, create=False) as store:
        with store.reading() as db:
            number = open_round(db, round).id
            there = rounds.items(db, number, item.position)
        if (item.response_key, item.criterion) not in {
            (i.response_key, i.criterion) for i in there
        }:
            raise EvenhandError(f"That item is not from round {number}, or has been dropped.")
        last_seen = item.own.id if item.own else None
        return save_round_grade(
            number,
            item.position,
            grade,
            rater=rater,
            reason=reason,
            last_seen=last_seen,
            workspace=store,
        )


def write_round_sheets(
    round: int | None = None,
    folder: PathName = ".",
    *,
    raters: Sequence[str] = (),
    workspace: WorkspaceLike = None,
) -> tuple[WrittenSheet, ...]:
    """Write a workbook for each of these raters, or for all of the round's."""
    with opened(workspace, create=False) as store, store.reading() as db:
        current = open_round(db, round)
        entries = rounds.items(db, current.id)
        team = [_member(current, rater) for rater in each(raters or current.raters)]
        sheets = {rater: _items(db, current, rater, entries) for rater in team}
    files = {rater: Path(folder, _file_name(current, rater)) for rater in sheets}
    for file in files.values():
        refuse_to_overwrite(file)
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise EvenhandError(f"Cannot make the folder {folder}: {fault.strerror}.") from None
    for rater, items in sheets.items():
        write_grading_sheet(files[rater], items, rater, f"round-{current.id}")
    return tuple(WrittenSheet(file=str(f), rater=r, items=len(entries)) for r, f in files.items())


def read_round_sheets(
    files: Sequence[PathName], *, rater: str | None = None, workspace: WorkspaceLike = None
) -> tuple[ReadSheet, ...]:
    """Save the workbooks' grades, all or none. With `rater`, each must be that rater's own."""
    sheets = [read_returned_sheet(file) for file in files]
    read: dict[tuple[int, str], ReadSheet] = {}
    with opened(workspace, create=False) as store, store.writing() as db:
        for sheet in sheets:
            current = open_round(
                db, sheet.number_of("round", Fix("Write the right one", "calibrate sheets"))
            )
            name = _member(current, sheet.rater)
            if rater is not None and name != _member(current, rater):
                raise EvenhandError(f"{sheet.source} is {name}'s workbook. Use your own.")
            if twin := read.get((current.id, name)):
                raise EvenhandError(
                    f"{twin.file} and {sheet.source} are both {name}'s. If one is a copy that "
                    "someone else filled in, put their name in its Rater column."
                )
            graded = sheet.matched(_items(db, current, name, rounds.items(db, current.id)))
            changes = [_change(db, item, name, row.grade, row.reason) for item, row in graded]
            for change in filter(None, changes):
                rounds.add_grade(db, current.id, change)
            read[current.id, name] = ReadSheet(
                file=sheet.source,
                rater=name,
                saved=len(changes) - changes.count(None),
                unchanged=changes.count(None),
                ungraded=sheet.ungraded,
                replaced=replaced_cases(graded),
            )
    return tuple(read.values())


def _member(round: Round, rater: str) -> str:
    if (name := spelled_as_in(round.raters, rater)) in round.raters:
        return name
    raise EvenhandError(
        f"{name} is not a rater in round {round.id}, which has {listed(round.raters, 10)}.",
        Fix("Check the name, or add them", "calibrate change", round.id, rater="NAME"),
    )


def _items(
    db: Connection, round: Round, rater: str, entries: Sequence[RoundItem]
) -> tuple[GradingItem, ...]:
    texts = responses.load(db, {entry.response_key for entry in entries})
    used = rubrics.by_id(db, (entry.rubric_version_id for entry in entries))
    versions = {key: _fair_to_round(db, round, version) for key, version in used.items()}
    only = entries[0].position if len(entries) == 1 else None
    own = {
        one.position: OwnGrade(id=one.id, grade=one.grade, reason=one.reason, blind=one.blind)
        for one in rounds.grades(db, round.id, rater, only)
    }
    return tuple(
        grading_item(
            entry.position,
            entry.response_key,
            texts[entry.response_key],
            versions[entry.rubric_version_id],
            own.get(entry.position),
        )
        for entry in entries
    )


def _fair_to_round(db: Connection, round: Round, version: RubricVersion) -> RubricVersion:
    """An example shown beside one response must not give away another of the same round."""
    rubric = version.rubric
    if rubric.examples or any(own.example for own in rubric.grades.values()):
        keys = {item.response_key for item in rounds.items(db, round.id)}
        for response in responses.load(db, keys).values():
            rubric = rubric.fair_to(response)
    return replace(version, rubric=rubric)


def _change(
    db: Connection, item: GradingItem, rater: str, grade: int, reason: str | None
) -> RoundGrade | None:
    """None when the rater has already said just that."""
    new = rating_of(db, item, rater, grade, reason)
    if item.own and (item.own.grade, item.own.reason) == (new.grade, new.reason):
        return None
    return RoundGrade(
        position=item.position, rater=rater, grade=new.grade, reason=new.reason, blind=new.blind
    )


def _file_name(round: Round, rater: str) -> str:
    def slug(name: str) -> str:
        return re.sub(r"\W+", "-", name).strip("-")[:40].lower()

    is_unique = slug(rater) and [slug(name) for name in round.raters].count(slug(rater)) == 1
    number = "" if is_unique else f"-{round.raters.index(rater) + 1}"
    return f"round-{round.id}-{slug(rater)}{number}.xlsx"
