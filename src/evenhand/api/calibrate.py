"""The verbs of `evenhand calibrate`. A `round` of None is the latest."""

from collections.abc import Sequence
from pathlib import Path

from evenhand.domain.events import SILENT, Listener
from evenhand.formats.column_map import MapLike
from evenhand.workflows.grading.round_queue import grade_round_item as grade
from evenhand.workflows.grading.round_queue import round_items as items
from evenhand.workflows.grading.workbook import WrittenSheet, write_round_workbooks
from evenhand.workflows.grading.workbook import read_round_workbooks as collect
from evenhand.workflows.project.opening import WorkspaceLike
from evenhand.workflows.raters import round_setup
from evenhand.workflows.raters.calibration import team_standing as status
from evenhand.workflows.raters.drift import rater_drift as drift
from evenhand.workflows.raters.reference import AgreedGrade, record_agreed
from evenhand.workflows.raters.reference import clarify_grade as clarify
from evenhand.workflows.raters.reference import promote_example as promote
from evenhand.workflows.raters.reference import reference_set as reference
from evenhand.workflows.raters.round_overview import RoundOverview
from evenhand.workflows.raters.round_result import close_round as close
from evenhand.workflows.raters.round_result import show_round as show
from evenhand.workflows.raters.round_setup import cancel_round as cancel
from evenhand.workflows.raters.round_setup import change_round as change
from evenhand.workflows.raters.round_setup import repeat_round as again
from evenhand.workflows.runs.verbs import RubricsLike

__all__ = [
    "again",
    "agree",
    "cancel",
    "change",
    "check",
    "clarify",
    "close",
    "collect",
    "drift",
    "grade",
    "items",
    "newcomer",
    "promote",
    "reference",
    "sheets",
    "show",
    "start",
    "status",
]


def start(
    source: int | str | Path | None = None,
    *,
    raters: Sequence[str] = (),
    rubric: RubricsLike = None,
    cases: Sequence[str] = (),
    size: int | None = None,
    map: MapLike = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> RoundOverview:
    """Open a calibration round on fresh responses that span the scale, or on the `cases` named.

    `source` is a run, by default the latest, or a file of cases with responses. The raters default
    to the last round's, and the rubrics to the latest versions of the run's.
    """
    return round_setup.start_round(
        raters,
        source=source,
        rubrics=rubric,
        cases=cases,
        size=size,
        map=map,
        workspace=workspace,
        listener=listener,
    )


def check(
    source: int | str | Path | None = None,
    *,
    raters: Sequence[str] = (),
    rubric: RubricsLike = None,
    size: int | None = None,
    map: MapLike = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> RoundOverview:
    """Open a reliability check: like `start`, on responses drawn at random."""
    return round_setup.start_round(
        raters,
        check=True,
        source=source,
        rubrics=rubric,
        size=size,
        map=map,
        workspace=workspace,
        listener=listener,
    )


def newcomer(
    rater: str,
    *,
    rubric: RubricsLike = None,
    size: int | None = None,
    workspace: WorkspaceLike = None,
) -> RoundOverview:
    """Open a round in which one rater grades the reference set: up to `size` of each criterion."""
    return round_setup.start_newcomer(rater, rubrics=rubric, size=size, workspace=workspace)


def sheets(
    round: int | None = None,
    *,
    to: str | Path = ".",
    raters: Sequence[str] = (),
    workspace: WorkspaceLike = None,
) -> tuple[WrittenSheet, ...]:
    """Write a workbook into the folder `to` for each of these raters, or for all of the round's."""
    return write_round_workbooks(round, to, raters=raters, workspace=workspace)


def agree(
    case: str,
    grade: int,
    *,
    note: str | None = None,
    criterion: str | None = None,
    round: int | None = None,
    replace: bool = False,
    workspace: WorkspaceLike = None,
) -> AgreedGrade:
    """Record the group's grade of a closed round's response. It becomes the human grade."""
    return record_agreed(
        round, case, grade, note=note, criterion=criterion, replace=replace, workspace=workspace
    )
