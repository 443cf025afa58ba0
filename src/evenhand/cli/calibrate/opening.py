"""Opening and changing rounds."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evenhand.cli import options as o
from evenhand.cli.calibrate import options as c

if TYPE_CHECKING:
    from evenhand.workflows.raters.round_overview import RoundOverview

Cases = Annotated[
    Path | None,
    Argument(metavar="[CASES]", help="A file of cases with responses. Default: a run's."),
]
Run = Annotated[
    int | None, Option("--run", metavar="RUN", help="Draw from this run. Default: the latest.")
]
Chosen = Annotated[
    list[str] | None, Option("--case", metavar="ID", help="Use just these cases. May be repeated.")
]
Size = Annotated[int | None, Option("--size", metavar="N", help="How many responses.")]
Add = Annotated[list[str] | None, Option("--add", metavar="ID", help="A case to add.")]
Drop = Annotated[list[str] | None, Option("--drop", metavar="ID", help="A case to take out.")]
DropRater = Annotated[
    list[str] | None, Option("--drop-rater", metavar="NAME", help="A rater to take out.")
]


def start(
    file: Cases = None,
    rater: c.Raters = None,
    rubric: c.Rubrics = None,
    run: Run = None,
    case: Chosen = None,
    size: Size = None,
    columns: o.Map = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Open a calibration round on eight fresh responses that span the scale.

    Example: evenhand calibrate start --rater Ann --rater Bo --rater Cy
    """
    _show(_open(False, file, rater, rubric, run, case, size, columns, workspace), as_json)


def check(
    file: Cases = None,
    rater: c.Raters = None,
    rubric: c.Rubrics = None,
    run: Run = None,
    size: Size = None,
    columns: o.Map = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Open a reliability check on twelve recent responses, drawn at random.

    Example: evenhand calibrate check --rubric relevance --rubric groundedness
    """
    _show(_open(True, file, rater, rubric, run, None, size, columns, workspace), as_json)


def again(
    round: c.Round = None,
    rater: c.Raters = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Open a round on a closed round's responses, with today's rubric.

    Example: evenhand calibrate again 1
    """
    from evenhand.workflows.raters.round_setup import repeat_round

    _show(repeat_round(round, raters=rater or (), workspace=workspace), as_json)


def newcomer(
    name: Annotated[str, Argument(metavar="NAME", help="The rater.")],
    rubric: c.Rubrics = None,
    size: Size = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Open a round in which one rater grades the reference set blind.

    Example: evenhand calibrate newcomer Dee
    """
    from evenhand.workflows.raters.round_setup import start_newcomer

    _show(start_newcomer(name, rubrics=rubric, size=size, workspace=workspace), as_json)


def change(
    round: c.Round = None,
    add: Add = None,
    drop: Drop = None,
    rater: c.Raters = None,
    drop_rater: DropRater = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Add or drop an open round's cases or raters.

    Example: evenhand calibrate change --drop 007 --add 012
    """
    from evenhand.workflows.raters.round_setup import change_round

    changed = change_round(
        round,
        add=add or (),
        drop=drop or (),
        raters=rater or (),
        drop_raters=drop_rater or (),
        workspace=workspace,
    )
    _show(changed, as_json)


def cancel(round: c.Round = None, workspace: o.Workspace = None, as_json: o.Json = False) -> None:
    """Remove a round in which no one has graded.

    Example: evenhand calibrate cancel 2
    """
    from evenhand.cli.output import show
    from evenhand.workflows.raters.round_setup import cancel_round

    show(cancel_round(round, workspace=workspace), lambda r: f"Removed round {r.round}.", as_json)


def _open(
    is_check: bool,
    file: Path | None,
    raters: list[str] | None,
    rubrics: list[str] | None,
    run: int | None,
    cases: list[str] | None,
    size: int | None,
    columns: list[str] | None,
    workspace: str | None,
) -> "RoundOverview":
    from evenhand.cli.output import listening
    from evenhand.domain.errors import EvenhandError
    from evenhand.workflows.raters.round_setup import start_round

    if file and run is not None:
        raise EvenhandError("Give a file of cases or --run, not both.")
    with listening() as listener:
        return start_round(
            raters or (),
            check=is_check,
            source=file or run,
            rubrics=rubrics,
            cases=cases or (),
            size=size,
            map=columns,
            workspace=workspace,
            listener=listener,
        )


def _show(overview: "RoundOverview", as_json: bool) -> None:
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rounds import render_overview

    show(overview, render_overview, as_json)
