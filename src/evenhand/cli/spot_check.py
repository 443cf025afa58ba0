"""evenhand spot-check"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options as o

if TYPE_CHECKING:
    from evenhand.store.workspace import Workspace
    from evenhand.workflows.trust.spot_grading import SampleQueue
    from evenhand.workflows.trust.worth_a_look import WorthALook

app = typer.Typer()

Size = Annotated[
    int | None,
    typer.Option("--size", metavar="N", help="Enlarge the sample to N. A new one has 50."),
]
Margin = Annotated[
    str | None,
    typer.Option(
        "--margin", metavar="P", help="Enlarge it until the pass rate is this precise, such as 5%."
    ),
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="Decides which cases are drawn.")]
Rubric = Annotated[str | None, typer.Option("--rubric", metavar="NAME", help="Only this rubric.")]
Grade = Annotated[bool, typer.Option("--grade", help="Grade the cases here, blind.")]
To = Annotated[
    Path | None, typer.Option("--to", metavar="FILE", help="Write an .xlsx workbook to grade in.")
]
From = Annotated[
    list[Path] | None,
    typer.Option("--from", metavar="FILE", help="Read a filled workbook. May be repeated."),
]
Picked = Annotated[
    bool,
    typer.Option(
        "--worth-a-look", help="List disputed, unstable and borderline cases, and draw no sample."
    ),
]


@app.command()
def spot_check(
    run: o.RunNumber = None,
    size: Size = None,
    margin: Margin = None,
    seed: Seed = 0,
    rubric: Rubric = None,
    grade: Grade = False,
    to: To = None,
    filled: From = None,
    rater: o.Rater = None,
    picked: Picked = False,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Grade a random sample of a run, to learn the pass rate that people would give.

    Example: evenhand spot-check 3 --grade
    """
    from evenhand.cli.output import show
    from evenhand.domain.errors import EvenhandError
    from evenhand.reports.terminal.spot_check import render_spot_check, render_worth_a_look
    from evenhand.workflows.grading.blindness import note_cases_seen_here
    from evenhand.workflows.project.opening import opened
    from evenhand.workflows.trust import spot_checks, spot_grading, worth_a_look

    if sum(map(bool, (grade, to, filled))) > 1:
        raise EvenhandError("Use one of --grade, --to and --from at a time.")
    if grade and as_json:
        raise EvenhandError("--grade asks questions, so it cannot be used with --json.")
    if picked and (to or filled or margin):
        raise EvenhandError("--to, --from and --margin are for random samples, not --worth-a-look.")
    with opened(workspace, create=False) as store:
        if picked:
            looks = worth_a_look.worth_a_look(run, size=size, rubric=rubric, workspace=store)
            if grade and looks.cases:
                _grade_picked(store, looks, _name(store, rater))
            else:
                show(looks, render_worth_a_look, as_json)
                if not as_json:
                    listed = ((look.case, look.rubric) for look in looks.cases)
                    note_cases_seen_here(looks.run, listed, store, rater)
            return
        if filled:
            run = _read_workbooks(store, filled)
        else:
            status = spot_checks.spot_check(
                run, size=size, margin=margin, seed=seed, rubric=rubric, workspace=store
            )
            run = status.run
        if grade or to:
            name = _name(store, rater)
            queue = spot_grading.sample_queue(run, rater=name, rubric=rubric, workspace=store)
            _write_workbook(queue, to) if to else _grade_sample(store, queue)
        if filled or grade:
            status = spot_checks.spot_check_status(run, rubric=rubric, workspace=store)
        if as_json or not to:
            show(status, render_spot_check, as_json)


def _name(store: "Workspace", rater: str | None) -> str:
    from evenhand.workflows.accounts.rater_names import current_rater, known_spelling

    return known_spelling(current_rater(rater), workspace=store)


def _say(message: str) -> None:
    from evenhand.cli.output import console
    from evenhand.reports.text import printable

    console(stderr=True).print(printable(message), soft_wrap=True)


def _write_workbook(queue: "SampleQueue", file: Path) -> None:
    from evenhand.domain.wording import shell_word
    from evenhand.reports.terminal.grading import render_written
    from evenhand.workflows.trust.spot_grading import write_sample_sheet

    command = f"evenhand spot-check --from {shell_word(str(file), 'FILE')}"
    _say(render_written([write_sample_sheet(queue, file)], command))


def _read_workbooks(store: "Workspace", files: list[Path]) -> int:
    from evenhand.reports.terminal.grading import render_read
    from evenhand.workflows.trust.spot_grading import read_sample_sheet

    for file in files:
        run, read = read_sample_sheet(file, workspace=store)
        _say(render_read([read]))
    return run


def _grade_sample(store: "Workspace", queue: "SampleQueue") -> None:
    from evenhand.cli.grading_loop import grade_in_terminal
    from evenhand.domain.grading import Progress
    from evenhand.workflows.trust.spot_grading import save_spot_check

    save = partial(save_spot_check, queue, workspace=store)
    total = len(queue.items)
    grade_in_terminal(queue.left, Progress(graded=total - len(queue.left), total=total), save)


def _grade_picked(store: "Workspace", looks: "WorthALook", rater: str) -> None:
    from evenhand.cli.grading_loop import grade_in_terminal
    from evenhand.domain.grading import Progress
    from evenhand.workflows.grading.queue import grade_item, items_at

    positions = [look.position for look in looks.cases]
    items = items_at(looks.run, positions, rater=rater, workspace=store)
    save = partial(grade_item, rater=rater, workspace=store)
    grade_in_terminal(items, Progress(graded=0, total=len(items)), save)
    _say(f"To see the judge beside you: evenhand report {looks.run}")
