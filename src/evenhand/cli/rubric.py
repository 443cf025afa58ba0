"""`evenhand rubric ...`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from evenhand.cli import options

app = typer.Typer(
    no_args_is_help=True,
    help="Write, store and compare rubrics.\n\nExample: evenhand rubric show intent-resolution",
)

Reference = Annotated[
    str,
    typer.Argument(metavar="R", help="A YAML file, a stored or built-in name, or name@version."),
]
StoredName = Annotated[str, typer.Argument(metavar="NAME", help="A stored rubric's name.")]
NewName = Annotated[str, typer.Argument(metavar="NAME", help="The new rubric's name.")]


@app.command("list")
def list_(
    archived: Annotated[bool, typer.Option("--archived", help="List archived ones too.")] = False,
    workspace: options.Workspace = None,
    as_json: options.Json = False,
) -> None:
    """List the stored and the built-in rubrics.

    Example: evenhand rubric list
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubrics import listing
    from evenhand.workflows.rubrics.browsing import list_rubrics

    show(list_rubrics(archived=archived, workspace=workspace), listing, as_json)


@app.command("show")
def show_(
    rubric: Reference, workspace: options.Workspace = None, as_json: options.Json = False
) -> None:
    """Show a rubric's description, themes, grades and examples.

    Example: evenhand rubric show groundedness
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubric_text import whole_rubric
    from evenhand.workflows.rubrics.browsing import show_rubric

    shown = show_rubric(rubric, workspace=workspace)
    _disclose([rubric], workspace, as_json)
    show(shown, whole_rubric, as_json)


@app.command()
def new(
    name: NewName,
    to: Annotated[
        Path | None, typer.Option("--to", metavar="FILE", help="Default: NAME.yaml")
    ] = None,
    scale: Annotated[
        str,
        typer.Option("--scale", metavar="SCALE", help="pass/fail, or a run such as 1-4 or 0-10."),
    ] = "1-5",
    as_json: options.Json = False,
) -> None:
    """Write a commented rubric file to fill in.

    Example: evenhand rubric new support-tone
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubrics import starter
    from evenhand.workflows.rubrics.files import new_rubric

    show(new_rubric(name, to=to, scale=scale), starter, as_json)


@app.command()
def add(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="YAML rubrics, or the Copilot Studio Kit's rubric and example tables.",
        ),
    ],
    note: Annotated[
        str | None, typer.Option("--note", metavar="TEXT", help="Why, for the history.")
    ] = None,
    workspace: options.Workspace = None,
    as_json: options.Json = False,
) -> None:
    """Store rubrics from files. Changed text becomes a new version.

    Example: evenhand rubric add support-tone.yaml --note "Stricter on jargon"
    """
    from evenhand.cli.output import listening, show
    from evenhand.reports.terminal.rubrics import added
    from evenhand.workflows.rubrics.adding import add_rubrics

    with listening() as listener:
        result = add_rubrics(*files, note=note, workspace=workspace, listener=listener)
    show(result, added, as_json)


@app.command()
def duplicate(
    rubric: Reference,
    name: NewName,
    workspace: options.Workspace = None,
    as_json: options.Json = False,
) -> None:
    """Store a copy under a new name. It shares the original's human grades.

    Example: evenhand rubric duplicate status-report weekly-update
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubrics import duplicated
    from evenhand.workflows.rubrics.saving import duplicate_rubric

    show(duplicate_rubric(rubric, name, workspace=workspace), duplicated, as_json)


@app.command()
def diff(
    rubric: Reference,
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="The rubric that it became.")
    ] = None,
    workspace: options.Workspace = None,
    as_json: options.Json = False,
) -> None:
    """Show what differs between two rubrics.

    Given one, a version is set against the one before it, and a file against the latest version.

    Example: evenhand rubric diff trail-guide@1 trail-guide@3
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubric_text import changes
    from evenhand.workflows.rubrics.browsing import diff_rubrics

    found = diff_rubrics(rubric, other, workspace=workspace)
    _disclose([found.before, found.after], workspace, as_json)
    show(found, changes, as_json)


@app.command()
def history(
    name: StoredName, workspace: options.Workspace = None, as_json: options.Json = False
) -> None:
    """List a rubric's versions, what each changed and its alignment, with advice on stopping.

    Example: evenhand rubric history trail-guide
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubric_history import versions
    from evenhand.workflows.refinement.history import alignment_history

    show(alignment_history(name, workspace=workspace), versions, as_json)


@app.command()
def export(
    rubric: Reference,
    to: Annotated[
        Path | None, typer.Option("--to", metavar="FILE", help="Default: standard output.")
    ] = None,
    as_: Annotated[
        Literal["yaml", "prompt"],
        typer.Option("--as", help="A prompt is the judge's, with its schema, for another tool."),
    ] = "yaml",
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file even if what it holds is not stored.")
    ] = False,
    workspace: options.Workspace = None,
    as_json: options.Json = False,
) -> None:
    """Write a rubric as YAML, with its correction and its validations, or as a prompt.

    Example: evenhand rubric export trail-guide --to trail-guide.yaml
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubrics import exported
    from evenhand.workflows.judging.prompt_export import export_rubric

    _disclose([rubric], workspace, as_json and not to)
    result = export_rubric(rubric, to=to, as_=as_, force=force, workspace=workspace)
    if to or as_json:
        show(result, exported, as_json)
    else:
        # As bytes, so that neither wrapping nor a console's encoding changes a redirected file.
        sys.stdout.buffer.write((result.prompt or result.yaml).encode())


@app.command()
def delete(
    name: StoredName, workspace: options.Workspace = None, as_json: options.Json = False
) -> None:
    """Delete a rubric, or archive it if runs or human grades used it.

    Example: evenhand rubric delete weekly-update
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubrics import deleted
    from evenhand.workflows.rubrics.saving import delete_rubric

    show(delete_rubric(name, workspace=workspace), deleted, as_json)


@app.command()
def restore(
    rubric: Annotated[
        str, typer.Argument(metavar="NAME[@N]", help="An archived rubric, or an earlier version.")
    ],
    workspace: options.Workspace = None,
    as_json: options.Json = False,
) -> None:
    """Bring back an archived rubric, or make an earlier version the latest.

    Example: evenhand rubric restore trail-guide@2
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubrics import restored
    from evenhand.workflows.rubrics.saving import restore_rubric

    show(restore_rubric(rubric, workspace=workspace), restored, as_json)


@app.command()
def themes(
    name: Annotated[
        str | None, typer.Argument(metavar="[THEME]", help="Show this one in full.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the themes that a rubric can use by name.

    Example: evenhand rubric themes groundedness
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubric_text import catalogue
    from evenhand.workflows.rubrics.browsing import list_themes

    show(list_themes(name), catalogue, as_json)


@app.command()
def check(
    rubric: Reference, workspace: options.Workspace = None, as_json: options.Json = False
) -> None:
    """Find a rubric's errors, and advise on its grades, themes and examples.

    Advice alone does not change the exit status.

    Example: evenhand rubric check support-tone.yaml
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.rubrics import advice
    from evenhand.workflows.rubrics.browsing import check_rubric

    show(check_rubric(rubric, workspace=workspace), advice, as_json)


def _disclose(references: list[str], workspace: str | None, as_json: bool) -> None:
    from evenhand.cli.disclosure import disclose
    from evenhand.workflows.grading.blindness import of_examples
    from evenhand.workflows.rubrics.browsing import show_rubric

    rubrics = (show_rubric(one, workspace=workspace).rubric for one in references)
    disclose(workspace, lambda store: of_examples(store, *rubrics), as_json)
