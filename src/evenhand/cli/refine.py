"""evenhand refine"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from evenhand.cli import options as o

if TYPE_CHECKING:
    from evenhand.workflows.refinement.report import Refinement

app = typer.Typer()

SEARCH, SAVING = "Search", "Saving"

OneRubric = Annotated[
    str | None, Option("--rubric", metavar="NAME", help="Which one, if the run used several.")
]
Budget = Annotated[
    int | None,
    Option(metavar="N", help="The most calls to make. Default: 1000.", rich_help_panel=SEARCH),
]
Unproven = Annotated[
    bool,
    Option("--unproven", help="Also save a change that is not proven.", rich_help_panel=SAVING),
]
Details = Annotated[
    bool,
    Option(
        "--details",
        help="Add the cases that moved, and the other changes that were tried.",
        rich_help_panel="Output",
    ),
]
NoMoreMisses = Annotated[
    bool,
    Option(
        "--no-more-misses",
        help="Refuse a change that passes more of the responses that people failed.",
        rich_help_panel=SAVING,
    ),
]


@app.command()
def refine(
    run: o.RunNumber = None,
    by: Annotated[
        list[str] | None,
        Option(
            metavar="CHANGES",
            help="Any of examples, wording and correction, joined by commas. Default: all.",
        ),
    ] = None,
    rubric: OneRubric = None,
    edit: Annotated[
        Path | None, Option(metavar="FILE", help="Test your own edit of the rubric instead.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the analysis and count the calls, but make none.")
    ] = False,
    show_prompt: Annotated[
        bool, Option("--show-prompt", help="Print the proposer's prompt, and make no call.")
    ] = False,
    workspace: o.Workspace = None,
    proposer: Annotated[
        str | None,
        Option(
            metavar="J", help="The model that writes. Default: the judge.", rich_help_panel=SEARCH
        ),
    ] = None,
    candidates: Annotated[
        int | None,
        Option(metavar="N", help="Wordings to compare. Default: 1.", rich_help_panel=SEARCH),
    ] = None,
    rounds: Annotated[
        int | None,
        Option(metavar="N", help="Drafts of each wording. Default: 1.", rich_help_panel=SEARCH),
    ] = None,
    budget: Budget = None,
    save: Annotated[
        bool,
        Option("--save", help="Save a proven change as a new version.", rich_help_panel=SAVING),
    ] = False,
    save_as: Annotated[
        str | None,
        Option(
            metavar="NAME", help="Save a proven change as a new rubric.", rich_help_panel=SAVING
        ),
    ] = None,
    unproven: Unproven = False,
    no_more_misses: NoMoreMisses = False,
    until_done: Annotated[
        bool,
        Option(
            "--until-done",
            help="Save each proven change, rerun and repeat, until it is time to stop.",
            rich_help_panel=SAVING,
        ),
    ] = False,
    target: o.Target = None,
    exact_target: o.ExactTarget = None,
    concurrency: o.Concurrency = None,
    rpm: o.Rpm = None,
    max_tokens: o.MaxTokens = None,
    timeout: o.Timeout = None,
    as_json: o.Json = False,
    details: Details = False,
) -> None:
    """Improve the rubric, so that the judge comes closer to people.

    The change is made from a run's human grades, and tested on cases that it never saw.

    The proposal is kept either way: see `evenhand proposal`.

    Example: evenhand refine --save
    """
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import listening, show
    from evenhand.reports.terminal import analysis
    from evenhand.workflows.grading import blindness
    from evenhand.workflows.refinement import verbs
    from evenhand.workflows.refinement.brief import RefineOptions

    options = RefineOptions(
        proposer=proposer,
        candidates=candidates,
        rounds=rounds,
        budget=budget,
        no_more_misses=no_more_misses,
        target=target,
        exact_target=exact_target,
        concurrency=concurrency,
        rpm=rpm,
        max_tokens=max_tokens,
        timeout=timeout,
    )
    if dry_run or show_prompt:
        with listening() as listener:
            outlook = verbs.analyse(
                run,
                by=by,
                rubric=rubric,
                edit=edit,
                workspace=workspace,
                listener=listener,
                **options,
            )
        named = blindness.of_responses(outlook.criterion, outlook.responses_named)
        disclose(
            workspace,
            lambda store: (
                named
                | (
                    blindness.of_graded(store, outlook.run, outlook.criterion)
                    if show_prompt
                    else set()
                )
            ),
            as_json,
        )
        show(outlook, analysis.prompt if show_prompt else analysis.outlook, as_json)
        return
    with listening() as listener:
        result = verbs.refine(
            run,
            by=by,
            rubric=rubric,
            edit=edit,
            save=save,
            save_as=save_as,
            unproven=unproven,
            until_done=until_done,
            workspace=workspace,
            listener=listener,
            **options,
        )
    show_refinement(result, workspace, as_json, details=details)


def show_refinement(
    shown: "Refinement", workspace: str | None, as_json: bool, *, details: bool = False
) -> None:
    from evenhand.cli.disclosure import disclose
    from evenhand.cli.output import show
    from evenhand.reports.terminal.refinement import refinement, responses_named
    from evenhand.workflows.grading import blindness

    # Even without the names, the counts can give these cases' grades away.
    named = blindness.of_responses(shown.proposed.criterion_key, responses_named(shown))
    disclose(workspace, lambda store: named | blindness.of_examples(store, shown.proposed), as_json)
    show(shown, partial(refinement, details=details), as_json)
