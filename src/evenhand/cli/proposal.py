"""evenhand proposal"""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from evenhand.cli import options as o
from evenhand.cli.refine import Budget, Details, NoMoreMisses, show_refinement
from evenhand.domain.fix import Fix

app = typer.Typer(
    no_args_is_help=True,
    help="Read, edit, save or drop what `refine` proposed.\n\nExample: evenhand proposal save",
)

Number = Annotated[int, Argument(metavar="PROPOSAL", help="A proposal's number.")]
Latest = Annotated[
    int | None, Argument(metavar="[PROPOSAL]", help="A proposal's number. Default: the latest.")
]


@app.command("list")
def list_(workspace: o.Workspace = None, as_json: o.Json = False) -> None:
    """List the kept proposals, newest first.

    Example: evenhand proposal list
    """
    from evenhand.cli.output import show
    from evenhand.reports.terminal.refinement import proposals
    from evenhand.workflows.refinement.proposals import list_proposals

    show(list_proposals(workspace=workspace), proposals, as_json)


@app.command("show")
def show_(
    proposal: Latest = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
    details: Details = False,
) -> None:
    """Show a proposal's change and its proof.

    Example: evenhand proposal show 2
    """
    from evenhand.workflows.refinement.proposals import show_proposal

    show_refinement(
        show_proposal(proposal, workspace=workspace), workspace, as_json, details=details
    )


@app.command()
def save(
    proposal: Latest = None,
    save_as: Annotated[
        str | None, Option("--as", "--save-as", metavar="NAME", help="Start a new rubric.")
    ] = None,
    unproven: Annotated[
        bool, Option("--unproven", help="Save it although its gain is not proven.")
    ] = False,
    no_more_misses: NoMoreMisses = False,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Save a proposal as the rubric's next version, or as a new rubric.

    Example: evenhand proposal save 2 --unproven
    """
    from evenhand.cli.output import listening, show
    from evenhand.reports.terminal.refinement import saved
    from evenhand.workflows.refinement.proposals import save_proposal

    with listening() as listener:
        result = save_proposal(
            proposal,
            save_as=save_as,
            unproven=unproven,
            no_more_misses=no_more_misses,
            workspace=workspace,
            listener=listener,
        )
    show(result, saved, as_json)


@app.command()
def export(
    proposal: Latest = None,
    to: Annotated[
        Path | None, Option(metavar="FILE", help="A new .yaml file. Default: print it.")
    ] = None,
    workspace: o.Workspace = None,
    as_json: o.Json = False,
) -> None:
    """Write the proposed rubric to a file, to read whole or to edit.

    Example: evenhand proposal export 2 --to draft.yaml
    """
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import show
    from evenhand.workflows.grading.blindness import of_examples
    from evenhand.workflows.refinement.proposals import export_proposal, show_proposal

    shown = show_proposal(proposal, workspace=workspace)
    disclose(workspace, lambda store: of_examples(store, shown.proposed), as_json and not to)
    written = export_proposal(proposal, to=to, workspace=workspace)
    if to is None and not as_json:
        sys.stdout.write(written.yaml)
    else:
        step = Fix("Once it is edited, test it", "proposal edit", shown.proposal, to)
        show(written, lambda done: f"Wrote {done.rubric} to {to}. {step}", as_json)


@app.command()
def edit(
    proposal: Number,
    file: Annotated[Path, Argument(metavar="FILE", help="Your edit of the proposed rubric.")],
    workspace: o.Workspace = None,
    budget: Budget = None,
    concurrency: o.Concurrency = None,
    rpm: o.Rpm = None,
    as_json: o.Json = False,
) -> None:
    """Put your edit of a proposal to the same proof, and keep it as a new proposal.

    Example: evenhand proposal edit 2 draft.yaml
    """
    from evenhand.cli.output import listening
    from evenhand.workflows.refinement.verbs import edit_proposal

    with listening() as listener:
        result = edit_proposal(
            proposal,
            file,
            workspace=workspace,
            listener=listener,
            budget=budget,
            concurrency=concurrency,
            rpm=rpm,
        )
    show_refinement(result, workspace, as_json)


@app.command()
def drop(proposal: Number, workspace: o.Workspace = None, as_json: o.Json = False) -> None:
    """Forget a proposal. A version saved from it stays.

    Example: evenhand proposal drop 2
    """
    from evenhand.cli.output import show
    from evenhand.workflows.refinement.proposals import drop_proposal

    dropped = drop_proposal(proposal, workspace=workspace)
    show(dropped, lambda done: f"Dropped proposal {done.proposal}.", as_json)
