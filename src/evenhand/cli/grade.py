"""evenhand grade"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options as o

if TYPE_CHECKING:
    from evenhand.workflows.grading.queue import Queue

app = typer.Typer()

To = Annotated[
    Path | None,
    typer.Option("--to", metavar="FILE", help="Write what is left to an .xlsx workbook instead."),
]
From = Annotated[
    list[Path] | None,
    typer.Option("--from", metavar="FILE", help="Read a filled workbook. May be repeated."),
]
Assign = Annotated[
    list[str] | None,
    typer.Option(
        "--assign", metavar="NAME", help="Give the run to this user of a server. May be repeated."
    ),
]
Again = Annotated[bool, typer.Option("--again", help="Go through those you have graded too.")]


@app.command()
def grade(
    run: o.RunNumber = None,
    rater: o.Rater = None,
    again: Again = False,
    to: To = None,
    filled: From = None,
    assigned: Assign = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Grade a run's responses without seeing the judge. Stop and go on at any time.

    Example: evenhand grade 3 --rater Ann
    """
    from evenhand.cli.output import show
    from evenhand.domain.errors import EvenhandError
    from evenhand.domain.wording import shell_word
    from evenhand.reports.terminal.grading import render_read, render_written
    from evenhand.workflows.accounts.rater_names import current_rater, known_spelling
    from evenhand.workflows.grading.assignment import assign
    from evenhand.workflows.grading.run_queue import RunQueue
    from evenhand.workflows.grading.workbook import read_workbooks, write_workbook
    from evenhand.workflows.project.opening import opened

    if to and filled:
        raise EvenhandError("--to writes a workbook and --from reads one. Use one at a time.")
    if assigned:
        if to or filled:
            raise EvenhandError("--assign only says who grades. Use it without --to and --from.")
        show(assign(assigned, run, workspace=workspace), str, as_json)
        return
    with opened(workspace, create=False) as store:
        if filled:
            read = list(read_workbooks(store, filled, RunQueue).values())
            show({"workbooks": read}, lambda _: render_read(read), as_json)
            return
        queue = RunQueue(store, run, known_spelling(current_rater(rater), workspace=store))
        if to:
            written = [write_workbook(queue, to, ungraded=not again)]
            next_step = f"evenhand grade --from {shell_word(str(to), 'FILE')}"
            show({"workbooks": written}, lambda _: render_written(written, next_step), as_json)
        elif as_json:
            show(queue.progress(), str, as_json)
        else:
            _grade_here(queue, again)


def _grade_here(queue: "Queue", again: bool) -> None:
    from evenhand.cli.grading_loop import grade_in_terminal
    from evenhand.cli.output import show
    from evenhand.domain.errors import EvenhandError
    from evenhand.reports.terminal.grading import render_progress

    if not queue.progress().total:
        raise EvenhandError(
            f"Run {queue.number} has no response with a rubric. Start a run with `evenhand align`."
        )
    show(f"Run {queue.number}, graded by {queue.rater}.", str, False)
    grade_in_terminal(queue, again=again)
    next_step = f"To see the judge beside you: evenhand report {queue.number}"
    show(render_progress(queue.progress(), next_step), str, False)
