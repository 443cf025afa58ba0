"""How well the team agrees, drift, and the reference set."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from evenhand.cli import options as o
from evenhand.cli.calibrate import options as c

Days = Annotated[
    int | None,
    Option("--days", metavar="N", min=0, help="A check is due after this long. Default: 30."),
]
RequireCalibrated = Annotated[
    bool,
    Option("--require-calibrated", help="Fail unless the team is.", rich_help_panel=o.GATE),
]
Guide = Annotated[
    Path | None, Option("--to", metavar="FILE", help="Write it as a Markdown guide for raters.")
]


def status(
    days: Days = None,
    require_calibrated: RequireCalibrated = False,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Say whether the team is calibrated and whether a check is due, with the trend.

    Example: evenhand calibrate status --days 14
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.standing import render_standing
    from evenhand.workflows.raters.calibration import team_standing
    from evenhand.workflows.raters.due_checks import DAYS_BETWEEN_CHECKS

    standing = team_standing(
        days=DAYS_BETWEEN_CHECKS if days is None else days, workspace=workspace
    )
    show(standing, render_standing, as_json)
    if require_calibrated and not standing.calibrated:
        raise Exit(1)


def drift(workspace: o.Workspace = None, as_json: o.Json = False) -> None:
    """Find raters who have moved against the agreed grades or their colleagues.

    Example: evenhand calibrate drift
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.standing import render_drift
    from evenhand.workflows.raters.drift import rater_drift

    show(rater_drift(workspace=workspace), render_drift, as_json)


def reference(
    rubric: c.Rubric = None,
    to: Guide = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """List a rubric's agreed examples, or write them as a guide.

    Example: evenhand calibrate reference --to grading-guide.md
    """
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import show
    from evenhand.domain.wording import counted
    from evenhand.reports.reference_guide import write_reference_guide
    from evenhand.reports.terminal.rounds import render_reference
    from evenhand.workflows.grading import blindness
    from evenhand.workflows.raters.reference import reference_set

    found = reference_set(rubric, workspace=workspace)
    disclose(
        workspace,
        lambda store: (
            blindness.of_reference(store, found.rubric.criterion_key)
            | blindness.of_examples(store, found.rubric)
        ),
        as_json and to is None,
    )
    if to is None:
        show(found, render_reference, as_json)
    else:
        write_reference_guide(to, found)
        show(
            found, lambda _: f"Wrote {to}, with {counted(len(found.examples), 'example')}.", as_json
        )
