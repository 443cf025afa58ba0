"""A rater's part in a round."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evenhand.cli import options as o
from evenhand.cli.calibrate import options as c

Again = Annotated[bool, Option("--again", help="Go through those you have graded too.")]
Folder = Annotated[Path, Option("--to", metavar="FOLDER", help="Where to write them.")]
Files = Annotated[list[Path], Argument(metavar="FILE...", help="Filled workbooks.")]


def grade(
    round: c.Round = None,
    rater: o.Rater = None,
    again: Again = False,
    workspace: o.Workspace = None,
) -> None:
    """Grade a round alone, in the terminal. Stop and go on at any time.

    Example: evenhand calibrate grade --rater Ann
    """
    from evenhand.cli.grading_loop import grade_in_terminal
    from evenhand.cli.output import show
    from evenhand.reports.terminal.grading import render_progress
    from evenhand.workflows.accounts.rater_names import current_rater
    from evenhand.workflows.grading.round_queue import RoundQueue
    from evenhand.workflows.project.opening import opened

    with opened(workspace, create=False) as store:
        queue = RoundQueue(store, round, current_rater(rater))
        grade_in_terminal(queue, again=again)
        next_step = "You will see the result once the round is revealed."
        show(render_progress(queue.progress(), next_step), str, False)


def sheets(
    round: c.Round = None,
    folder: Folder = Path(),
    rater: c.Raters = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Write an Excel workbook for each rater.

    Example: evenhand calibrate sheets --to round-1
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.grading import render_written
    from evenhand.workflows.grading.workbook import write_round_workbooks

    written = write_round_workbooks(round, folder, raters=rater or (), workspace=workspace)
    next_step = "evenhand calibrate collect FILE..."
    show({"workbooks": written}, lambda _: render_written(written, next_step), as_json)


def collect(files: Files, workspace: o.Workspace = None, as_json: o.Json = False) -> None:
    """Read raters' filled workbooks. Their grades stay hidden until the round closes.

    Example: evenhand calibrate collect round-1-ann.xlsx round-1-bo.xlsx
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.grading import render_read
    from evenhand.workflows.grading.workbook import read_round_workbooks

    read = read_round_workbooks(files, workspace=workspace)
    show({"workbooks": read}, lambda _: render_read(read), as_json)
