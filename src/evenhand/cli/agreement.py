"""evenhand agreement"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options as o

if TYPE_CHECKING:
    from evenhand.stats.agreement import Agreement

app = typer.Typer()

RatingsFile = Annotated[
    Path | None,
    typer.Argument(metavar="[RATINGS]", help="A ratings file. Default: the workspace's grades."),
]
Run = Annotated[int | None, typer.Option("--run", metavar="RUN", help="Only this run's responses.")]
Full = Annotated[
    bool,
    typer.Option("--full", help="Every statistic and divergent item.", rich_help_panel=o.OUTPUT),
]
Scale = Annotated[
    str | None,
    typer.Option(
        "--scale", metavar="SCALE", help="The file's: pass/fail, 1-4, 0-10. Default: 1-5."
    ),
]
Target = Annotated[
    str | None,
    typer.Option(
        "--target",
        metavar="P",
        help="The share of items that should be within one grade or, on pass/fail, the same. "
        "Default: 80%.",
        rich_help_panel=o.GATE,
    ),
]
RequireTarget = Annotated[
    bool,
    typer.Option(
        "--require-target", help="Fail unless every criterion meets it.", rich_help_panel=o.GATE
    ),
]


@app.command()
def agreement(
    ratings: RatingsFile = None,
    column_map: Annotated[
        list[str] | None,
        typer.Option(
            "--map",
            metavar="FIELD=COLUMN",
            help="Which column is the case, rater, criterion, grade or reason, or is unused. "
            "May be repeated.",
        ),
    ] = None,
    run: Run = None,
    scale: Scale = None,
    workspace: o.Workspace = None,
    target: Target = None,
    require_target: RequireTarget = False,
    full: Full = False,
    as_json: o.Json = False,
) -> None:
    """Measure how well people agree with each other.

    Example: evenhand agreement ratings.xlsx --require-target
    """
    from evenhand.cli.output import listening, show
    from evenhand.reports.terminal.agreement import render_agreement
    from evenhand.reports.terminal.disagreements import ITEMS_ON_A_SCREEN
    from evenhand.stats.agreement import DIVERGENT_ITEMS_LISTED
    from evenhand.workflows.raters.agreement import agreement

    listed = None if full else DIVERGENT_ITEMS_LISTED if as_json else ITEMS_ON_A_SCREEN
    if ratings or as_json or scale or column_map:
        with listening() as listener:
            result = agreement(
                ratings,
                run=run,
                target=_target(target),
                listed=listed,
                scale=scale,
                map=column_map,
                workspace=workspace,
                listener=listener,
            )
    else:
        result = _shown_from_workspace(run, _target(target), listed, workspace)
    show(result, partial(render_agreement, full=full), as_json)
    if require_target and not result.on_target:
        raise typer.Exit(1)


def _target(typed: str | None) -> float:
    from evenhand.stats.shares import TARGET

    if typed is None:
        return TARGET
    from evenhand.workflows.project.settings import Settings

    return Settings().overridden(target=typed).target


def _shown_from_workspace(
    run: int | None, target: float, listed: int | None, workspace: str | None
) -> "Agreement":
    """Divergent items show colleagues' grades."""
    from evenhand.cli.disclosure import disclose
    from evenhand.domain.criterion import criterion_key, name_of
    from evenhand.workflows.grading.agreement import stored_agreement

    result, keys = stored_agreement(run, target, listed, workspace)
    shown = {
        (keys[item.case], criterion_key(name_of(criterion), one.scale))
        for criterion, one in result.criteria.items()
        for item in one.divergent_items
    }
    disclose(workspace, lambda _: shown)
    return result
