"""Grading any queue in a workbook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.grading import each
from evenhand.domain.wording import counted, listed
from evenhand.formats.grading_sheet import write_grading_sheet
from evenhand.formats.returned_sheet import ReturnedSheet, read_returned_sheet
from evenhand.formats.text import PathName, refusal
from evenhand.store import grading
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.rater_names import known_spelling
from evenhand.workflows.grading.queue import Queue, differs
from evenhand.workflows.grading.round_queue import RoundQueue, member, open_round
from evenhand.workflows.grading.run_queue import RunQueue
from evenhand.workflows.grading.sample_queue import SampleQueue
from evenhand.workflows.project.opening import WorkspaceLike, opened

QueueKind = type[RunQueue | SampleQueue | RoundQueue]
_READ_WITH = {
    RunQueue.kind: Fix("Hand it in there", "grade", from_="FILE"),
    SampleQueue.kind: Fix("Hand it in there", "spot-check", from_="FILE"),
    RoundQueue.kind: Fix("Hand it in there", "calibrate collect", "FILE"),
}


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
    kept: tuple[str, ...] = ()
    """The cases that the rater has graded elsewhere since it was written. Those grades stand."""

    @property
    def account(self) -> str:
        """What became of its grades."""
        return (
            f"saved {counted(self.saved, 'grade')} by {self.rater}"
            + f"; {self.unchanged:,} already known" * bool(self.unchanged)
            + f"; {self.ungraded:,} left blank" * bool(self.ungraded)
            + "."
            + (
                f" Not saved: {listed(self.kept)}, graded elsewhere after the workbook was "
                "written. The newer grades and reasons stand; to change one, grade it again."
            )
            * bool(self.kept)
            + f" It replaced their earlier grade of {listed(self.replaced)}." * bool(self.replaced)
        )


def write_workbook(queue: Queue, file: PathName, *, ungraded: bool = True) -> WrittenSheet:
    _refuse_to_overwrite(file)
    if not (items := list(queue.items(ungraded=ungraded))):
        raise EvenhandError(
            f"{queue.kind.capitalize()} {queue.number} has nothing left for {queue.rater} to grade."
        )
    write_grading_sheet(file, items, queue.rater, queue.scope)
    return WrittenSheet(file=str(file), rater=queue.rater, items=len(items))


def write_round_workbooks(
    round: int | None = None,
    folder: PathName = ".",
    *,
    raters: Sequence[str] = (),
    for_oneself: bool = False,
    workspace: WorkspaceLike = None,
) -> tuple[WrittenSheet, ...]:
    """One for each of these raters, or all of the round's, who has something left to grade.

    Whoever hands them out can read them, so only one `for_oneself` holds grades already given.
    """
    with opened(workspace, create=False) as store:
        with store.reading() as db:
            found = open_round(db, round)
        team = [member(found, rater) for rater in each(raters or found.raters)]
        queues = {rater: RoundQueue(store, found.id, rater) for rater in team}
        files = {
            rater: Path(folder, f"round-{found.id}-{_slug(rater, found.raters)}.xlsx")
            for rater, queue in queues.items()
            if for_oneself or queue.first(ungraded=True) is not None
        }
        if not files:
            raise EvenhandError(f"Round {found.id} has nothing left for {listed(team)} to grade.")
        for file in files.values():
            _refuse_to_overwrite(file)
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as fault:
            raise EvenhandError(f"Cannot make the folder {folder}: {fault.strerror}.") from None
        return tuple(
            write_workbook(queues[rater], file, ungraded=not for_oneself)
            for rater, file in files.items()
        )


def read_workbooks(
    store: Workspace, files: Sequence[PathName], kind: QueueKind, only: Queue | None = None
) -> dict[Queue, ReadSheet]:
    """Save their grades, all or none. Each knows its own queue, which must be `only` if given."""
    sheets: dict[tuple[str, str], tuple[Queue, ReturnedSheet]] = {}
    for sheet in map(read_returned_sheet, files):
        queue = _queue_of(store, sheet, kind, only)
        if twin := sheets.get((queue.scope, queue.rater)):
            raise EvenhandError(
                f"{twin[1].source} and {sheet.source} are both {queue.rater}'s. If one is a copy "
                "that someone else filled in, put their name in its Rater column."
            )
        sheets[queue.scope, queue.rater] = queue, sheet
    with store.writing() as db:
        return {queue: _merge(db, queue, sheet) for queue, sheet in sheets.values()}


def read_round_workbooks(
    files: str | Path | Sequence[str | Path], *, workspace: WorkspaceLike = None
) -> tuple[ReadSheet, ...]:
    """Save filled workbooks' grades, all or none. They stay hidden until the round closes."""
    with opened(workspace, create=False) as store:
        several = [files] if isinstance(files, str | Path) else files
        return tuple(read_workbooks(store, several, RoundQueue).values())


def _queue_of(store: Workspace, sheet: ReturnedSheet, kind: QueueKind, only: Queue | None) -> Queue:
    found, _, number = sheet.scope.rpartition("-")
    is_ours = found == kind.kind and number.isdecimal() and len(number) < 10
    if only and sheet.scope != only.scope:
        raise refusal(
            sheet.source, f"this workbook is for {found} {number}, not {only.kind} {only.number}"
        )
    if not is_ours:
        cause = f"this workbook is for {sheet.scope}."
        raise refusal(sheet.source, Remark(cause, _READ_WITH.get(found, "")))
    queue = kind(store, int(number), known_spelling(sheet.rater, workspace=store))
    if only and queue.rater != only.rater:
        raise EvenhandError(f"{sheet.source} is {queue.rater}'s workbook. Use your own.")
    return queue


def _merge(db: Connection, queue: Queue, sheet: ReturnedSheet) -> ReadSheet:
    """A row replaces only the grade that it was written with, or that it last stood for."""
    entries = queue.entries(db)
    graded = sheet.matched(queue.load(db, entries))
    bases = grading.workbook_bases(db, queue.rater, (row.code for _, row in graded))
    saved, kept, level = [], [], {}
    for item, row in graded:
        if differs(item, row.grade, row.reason):
            if item.own and item.own.id != bases.get(row.code, row.written_with):
                kept.append(item.response.case)
                continue
            queue.put(db, item, row.grade, row.reason)
            saved.append((item, row))
        level[item.position] = row.code
    now = queue.load(db, [entry for entry in entries if entry.position in level])
    grading.set_workbook_bases(db, queue.rater, {level[i.position]: i.own.id for i in now if i.own})
    replaced = (i.response.case for i, row in saved if i.own and i.own.grade != row.grade)
    return ReadSheet(
        file=sheet.source,
        rater=queue.rater,
        saved=len(saved),
        unchanged=len(level) - len(saved),
        ungraded=sheet.items - len(graded),
        replaced=tuple(dict.fromkeys(replaced)),
        kept=tuple(dict.fromkeys(kept)),
    )


def _refuse_to_overwrite(file: PathName) -> None:
    if Path(file).exists():
        raise EvenhandError(
            f"{file} already exists, and may hold grades. Move it away, or write somewhere else."
        )


def _slug(rater: str, team: Sequence[str]) -> str:
    """For a file's name, and different for each of the team."""
    slugs = [re.sub(r"\W+", "-", name).strip("-")[:40].lower() for name in team]
    place = team.index(rater)
    is_unique = slugs[place] and slugs.count(slugs[place]) == 1
    return slugs[place] if is_unique else f"{slugs[place]}-{place + 1}"
