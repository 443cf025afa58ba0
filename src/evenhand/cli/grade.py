"""evenhand grade"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options as o

app = typer.Typer()

To = Annotated[
    Path | None,
    typer.Option("--to", metavar="FILE", help="Write what is left to an .xlsx workbook instead."),
]
From = Annotated[
    list[Path] | None,
    typer.Option("--from", metavar="FILE", help="Read a filled workbook. May be repeated."),
]
Again = Annotated[bool, typer.Option("--again", help="Go through those you have graded too.")]


@app.command()
def grade(
    run: o.RunNumber = None,
    rater: o.Rater = None,
    again: Again = False,
    to: To = None,
    filled: From = None,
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
    from evenhand.workflows.grading import queue, workbook

    if to and filled:
        raise EvenhandError("--to writes a workbook and --from reads one. Use one at a time.")
    if filled:
        read = [workbook.read_run_sheet(file, workspace=workspace) for file in filled]
        show({"workbooks": read}, lambda _: render_read(read), as_json)
        return
    name = known_spelling(current_rater(rater), workspace=workspace)
    if to:
        written = [workbook.write_run_sheet(run, to, rater=name, workspace=workspace)]
        next_step = f"evenhand grade --from {shell_word(str(to), 'FILE')}"
        show({"workbooks": written}, lambda _: render_written(written, next_step), as_json)
    elif as_json:
        show(queue.progress(run, rater=name, workspace=workspace), str, as_json)
    else:
        _grade_here(run, name, again, workspace)


def _grade_here(run: int | None, rater: str, again: bool, workspace: str | None) -> None:
    from evenhand.cli.grading_loop import Label, grade_in_terminal
    from evenhand.cli.output import show
    from evenhand.domain.errors import EvenhandError
    from evenhand.domain.grading import GradingItem, Progress
    from evenhand.reports.terminal.grading import render_progress
    from evenhand.workflows.grading import queue
    from evenhand.workflows.project.opening import opened

    with opened(workspace, create=False) as store:
        run = queue.queue(run, rater=rater, limit=1, workspace=store).run
        before = queue.progress(run, rater=rater, workspace=store)
        if not before.total:
            raise EvenhandError(
                f"Run {run} has no response with a rubric. Start a run with `evenhand align`."
            )

        save = partial(queue.grade_item, rater=rater, workspace=store)

        def mark(item: GradingItem, label: Label | None) -> None:
            queue.mark_example(run, item.position, label, workspace=store)

        show(f"Run {run}, graded by {rater}.", str, False)
        items = queue.whole_queue(run, rater=rater, ungraded=not again, workspace=store)
        start = Progress(graded=0, total=before.total) if again else before
        grade_in_terminal(items, start, save, mark)
        after = queue.progress(run, rater=rater, workspace=store)
    show(render_progress(after, f"To see the judge beside you: evenhand report {run}"), str, False)
