"""evenhand spot-check"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options as o

if TYPE_CHECKING:
    from evenhand.store.workspace import Workspace
    from evenhand.workflows.grading.queue import Queue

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
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.grading_loop import grade_in_terminal
    from evenhand.cli.output import show
    from evenhand.domain.errors import EvenhandError
    from evenhand.reports.terminal.spot_check import render_spot_check, render_worth_a_look
    from evenhand.workflows.grading import blindness
    from evenhand.workflows.grading.run_queue import PickedQueue
    from evenhand.workflows.grading.sample_queue import SampleQueue
    from evenhand.workflows.project.opening import opened
    from evenhand.workflows.trust import spot_checks, worth_a_look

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
                positions = [look.position for look in looks.cases]
                picks = PickedQueue(store, looks.run, _name(store, rater), positions)
                grade_in_terminal(picks, again=True)
                _say(f"To see the judge beside you: evenhand report {looks.run}")
            else:
                listed = [(look.case, look.rubric) for look in looks.cases]
                disclose(
                    store,
                    lambda _: blindness.of_cases(store, looks.run, listed),
                    as_json,
                    rater=rater,
                )
                show(looks, render_worth_a_look, as_json)
            return
        if filled:
            run = _read_workbooks(store, filled)
        else:
            status = spot_checks.spot_check(
                run, size=size, margin=margin, seed=seed, rubric=rubric, workspace=store
            )
            run = status.run
        if grade or to:
            queue = SampleQueue(store, run, _name(store, rater), rubric)
            _write_workbook(queue, to) if to else grade_in_terminal(queue)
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


def _write_workbook(queue: "Queue", file: Path) -> None:
    from evenhand.domain.wording import shell_word
    from evenhand.reports.terminal.grading import render_written
    from evenhand.workflows.grading.workbook import write_workbook

    command = f"evenhand spot-check --from {shell_word(str(file), 'FILE')}"
    _say(render_written([write_workbook(queue, file)], command))


def _read_workbooks(store: "Workspace", files: list[Path]) -> int:
    from evenhand.reports.terminal.grading import render_read
    from evenhand.workflows.grading.sample_queue import SampleQueue
    from evenhand.workflows.grading.workbook import read_workbooks

    read = read_workbooks(store, files, SampleQueue)
    _say(render_read(read.values()))
    return list(read)[-1].number
