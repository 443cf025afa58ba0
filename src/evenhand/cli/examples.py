"""evenhand examples"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from evenhand.cli import options as o
from evenhand.cli.refine import OneRubric

if TYPE_CHECKING:
    from rich.console import RenderableType

    from evenhand.workflows.refinement.marks import Examples

app = typer.Typer(
    no_args_is_help=True,
    help="Choose good and bad examples for a rubric.\n\nExample: evenhand examples suggest",
)

CaseIds = Annotated[list[str], Argument(metavar="CASE...", help="One or more case ids.")]
InRun = Annotated[int | None, Option("--run", metavar="RUN", help="Default: the latest.")]


@app.command()
def suggest(
    run: o.RunNumber = None,
    rubric: OneRubric = None,
    mark: Annotated[bool, Option("--mark", help="Mark them all.")] = False,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Suggest graded cases from across the scale.

    Example: evenhand examples suggest --mark
    """
    from evenhand.reports.terminal.analysis import suggested
    from evenhand.workflows.refinement.marks import suggest_examples

    found = suggest_examples(run, rubric=rubric, mark=mark, workspace=workspace)
    _show(found, suggested, workspace, as_json)


@app.command("list")
def list_(
    run: o.RunNumber = None,
    rubric: OneRubric = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """List the cases that are marked as examples.

    Example: evenhand examples list
    """
    from evenhand.reports.terminal.analysis import marked
    from evenhand.workflows.refinement.marks import list_examples

    _show(list_examples(run, rubric=rubric, workspace=workspace), marked, workspace, as_json)


@app.command()
def mark(
    label: Annotated[str, Argument(metavar="good|bad", help="What they are examples of.")],
    cases: CaseIds,
    run: InRun = None,
    rubric: OneRubric = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Mark cases as examples. The judge is then shown them, so they no longer test it.

    Example: evenhand examples mark good 003 017
    """
    _set(cases, label, run, rubric, workspace, as_json)


@app.command()
def unmark(
    cases: CaseIds,
    run: InRun = None,
    rubric: OneRubric = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Take the mark off cases. A saved rubric keeps the examples that it has.

    Example: evenhand examples unmark 003
    """
    _set(cases, None, run, rubric, workspace, as_json)


def _set(
    cases: list[str],
    label: str | None,
    run: int | None,
    rubric: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    from evenhand.cli.output import listening
    from evenhand.reports.terminal.analysis import marked
    from evenhand.workflows.refinement.marks import mark_examples

    with listening() as listener:
        result = mark_examples(
            cases, label, run=run, rubric=rubric, workspace=workspace, listener=listener
        )
    _show(result, marked, workspace, as_json)


def _show(
    found: "Examples",
    render: "Callable[[Examples], RenderableType]",
    workspace: str | None,
    as_json: bool,
) -> None:
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import show
    from evenhand.workflows.grading import blindness

    keys = [one.response_key for one in found.examples]
    disclose(workspace, lambda _: blindness.of_responses(found.criterion, keys), as_json)
    show(found, render, as_json)
