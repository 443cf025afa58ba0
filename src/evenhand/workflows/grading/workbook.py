"""Blind grading of a run in a workbook."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.grading import GradingItem, rater_name
from evenhand.domain.rating import Occasion
from evenhand.formats.grading_sheet import write_grading_sheet
from evenhand.formats.returned_sheet import SheetGrade, read_returned_sheet
from evenhand.formats.text import PathName
from evenhand.store import ratings
from evenhand.workflows.accounts.rater_names import known_spelling
from evenhand.workflows.grading.queue import queue, rating_of
from evenhand.workflows.project.opening import WorkspaceLike, opened


@dataclass(frozen=True, slots=True, kw_only=True)
class WrittenSheet:
    file: str
    rater: str
    items: int


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadSheet:
    file: str
    rater: str
    saved: int
    unchanged: int
    ungraded: int
    replaced: tuple[str, ...] = ()
    """The cases where it took the place of another grade by the same rater."""


def write_run_sheet(
    run: int | None, file: PathName, *, rater: str, workspace: WorkspaceLike = None
) -> WrittenSheet:
    """Write a workbook with the responses that the rater has yet to grade."""
    refuse_to_overwrite(file)
    rater = rater_name(rater)
    left = queue(run, rater=rater, limit=None, ungraded=True, workspace=workspace)
    if not left.items:
        raise EvenhandError(f"Run {left.run} has nothing left for {rater} to grade.")
    write_grading_sheet(file, left.items, rater, f"run-{left.run}")
    return WrittenSheet(file=str(file), rater=rater, items=len(left.items))


def read_run_sheet(file: PathName, *, workspace: WorkspaceLike = None) -> ReadSheet:
    """Save a workbook's grades, all or none. It knows its own run and rater."""
    sheet = read_returned_sheet(file)
    run = sheet.number_of("run", Fix("Write the right one", "grade", to="FILE"))
    with opened(workspace, create=False) as store:
        rater = known_spelling(sheet.rater, workspace=store)
        graded = sheet.matched(queue(run, rater=rater, limit=None, workspace=store).items)
        with store.writing() as db:
            # As an import, so that reading the file again undoes no grade given since.
            saved = [
                (item, row)
                for item, row in graded
                if ratings.add_unless_known(
                    db, [rating_of(db, item, rater, row.grade, row.reason, Occasion.IMPORT)]
                )
            ]
    return ReadSheet(
        file=str(file),
        rater=rater,
        saved=len(saved),
        unchanged=len(graded) - len(saved),
        ungraded=sheet.ungraded,
        replaced=replaced_cases(saved),
    )


def replaced_cases(saved: Iterable[tuple[GradingItem, SheetGrade]]) -> tuple[str, ...]:
    return tuple(i.response.case for i, row in saved if i.own and i.own.grade != row.grade)


def refuse_to_overwrite(file: PathName) -> None:
    if Path(file).exists():
        raise EvenhandError(
            f"{file} already exists, and may hold grades. Move it away, or write somewhere else."
        )
