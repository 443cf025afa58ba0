"""Closing a round, and what the group settles afterwards."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evenhand.cli import options as o
from evenhand.cli.calibrate import options as c

if TYPE_CHECKING:
    from evenhand.workflows.raters.round_overview import RoundOverview
    from evenhand.workflows.rubrics.saving import Saved

Unfinished = Annotated[bool, Option("--unfinished", help="Close before everyone is done.")]
EveryItem = Annotated[bool, Option("--all", help="Show every item, not just the agenda.")]
Case = Annotated[str | None, Option("--case", metavar="ID", help="Record just this case's grade.")]
Grade = Annotated[
    str | None, Option("--grade", metavar="N", help="The agreed grade, such as 3 or pass.")
]
Note = Annotated[str | None, Option("--note", metavar="TEXT", help="Why it is that grade.")]
Replace = Annotated[
    bool, Option("--replace", help="In a newcomer's round, change the team's agreed grade.")
]
Criterion = Annotated[
    str | None, Option("--criterion", metavar="NAME", help="Which, if the round has several.")
]


def close(
    round: c.Round = None,
    unfinished: Unfinished = False,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Reveal a round's grades, with the agenda for the discussion.

    Example: evenhand calibrate close
    """
    from evenhand.workflows.raters.round_result import close_round

    result = close_round(round, unfinished=unfinished, workspace=workspace)
    _show_round(result, False, workspace, as_json)


def show(
    round: c.Round = None,
    every_item: EveryItem = False,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Show who has finished an open round, or a closed round's grades.

    Example: evenhand calibrate show 1 --all
    """
    from evenhand.workflows.raters.round_result import show_round

    _show_round(show_round(round, workspace=workspace), every_item, workspace, as_json)


def agree(
    round: c.Round = None,
    case: Case = None,
    grade: Grade = None,
    note: Note = None,
    criterion: Criterion = None,
    replace: Replace = False,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Record the group's grades: one with --case and --grade, or item by item.

    Example: evenhand calibrate agree --case 007 --grade 3 --note "Right, but generic."
    """
    from evenhand.cli import output
    from evenhand.domain.errors import EvenhandError
    from evenhand.workflows.raters.reference import record_agreed

    if case is not None and grade is not None:
        agreed = record_agreed(
            round, case, grade, note=note, criterion=criterion, replace=replace, workspace=workspace
        )
        output.show(agreed, str, as_json)
    elif as_json or (case, grade, note, criterion) != (None,) * 4:
        raise EvenhandError("Give both --case and --grade, or no option to go item by item.")
    else:
        _walk_the_agenda(round, workspace)


def clarify(
    grade: Annotated[str, Argument(metavar="GRADE", help="Such as 3 or pass.")],
    definition: Annotated[str, Argument(metavar="TEXT", help="What that grade now means.")],
    rubric: c.Rubric = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Reword a grade's definition, which makes a rubric version.

    Example: evenhand calibrate clarify 3 "Right, but names no specific gear."
    """
    from evenhand.workflows.raters.reference import clarify_grade

    _show_saved(clarify_grade(grade, definition, rubric=rubric, workspace=workspace), as_json)


def promote(
    case: Annotated[str, Argument(metavar="CASE", help="A case with an agreed grade.")],
    rubric: c.Rubric = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Make an agreed response the rubric's example of its grade.

    Example: evenhand calibrate promote 007
    """
    from evenhand.workflows.raters.reference import promote_example

    _show_saved(promote_example(case, rubric=rubric, workspace=workspace), as_json)


def _show_round(
    shown: "RoundOverview", every_item: bool, workspace: str | None, as_json: bool
) -> None:
    from evenhand.cli import output
    from evenhand.cli.disclosure import disclose
    from evenhand.reports.terminal.rounds import render_overview, render_result
    from evenhand.workflows.grading import blindness
    from evenhand.workflows.raters.round_result import RoundResult

    if not isinstance(shown, RoundResult):
        output.show(shown, render_overview, as_json)
        return
    disclose(workspace, lambda store: blindness.of_round(store, shown.round), as_json)
    output.show(shown, partial(render_result, every_item=every_item), as_json)


def _walk_the_agenda(round: int | None, workspace: str | None) -> None:
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.grading_loop import answer, ask_grade
    from evenhand.cli.output import console
    from evenhand.domain.criterion import scale_of
    from evenhand.domain.wording import counted
    from evenhand.reports.terminal.rounds import render_compared
    from evenhand.workflows.grading import blindness
    from evenhand.workflows.raters.reference import record_agreed
    from evenhand.workflows.raters.round_result import round_result

    result, recorded = round_result(round, workspace=workspace), 0
    disclose(workspace, lambda store: blindness.of_round(store, result.round))
    unsettled = [item for item in result.compared if item.agreed is None]
    for item in sorted(unsettled, key=lambda item: -item.range):
        console().print(render_compared(item, brief=False))
        grade = ask_grade("Agreed grade", scale_of(item.criterion))
        if grade == "quit":
            break
        if grade != "skip":
            record_agreed(
                result.round,
                item.case,
                grade,
                note=answer("Note: "),
                criterion=item.criterion,
                workspace=workspace,
            )
            recorded += 1
    console().print(
        f"Recorded {counted(recorded, 'agreed grade')}; {len(unsettled) - recorded:,} to go. "
        "To see them: evenhand calibrate reference"
    )


def _show_saved(saved: "Saved", as_json: bool) -> None:
    from evenhand.cli import output
    from evenhand.domain.wording import shell_word

    done = f"Saved {saved.label}." if saved.added else f"{saved.label} already says that."
    export = f"To update its file: evenhand rubric export {shell_word(saved.name)} --to FILE"
    output.show(saved, lambda _: f"{done} {export}", as_json)
