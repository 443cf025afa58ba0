"""The verbs that start a refinement: refine, analyse and edit_proposal."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from evenhand.domain.cost import Cost
from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.judgement import Prompt
from evenhand.domain.proposal import Lever
from evenhand.domain.rubric import Rubric
from evenhand.domain.scale import Scale
from evenhand.domain.stopping import LITTLE_TO_GAIN, WORN_AFTER, worn_message
from evenhand.domain.units import trace_of
from evenhand.formats.rubric_file import read_rubric
from evenhand.store import proposals, rubrics
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.refinement.advice import ceiling_of, changes_tested
from evenhand.workflows.refinement.analysis import Analysis, analysis_of
from evenhand.workflows.refinement.brief import RefineOptions, brief_for, settings_for
from evenhand.workflows.refinement.estimate import expected_cost
from evenhand.workflows.refinement.evidence import Evidence, gather
from evenhand.workflows.refinement.examples import ExampleCase, choose_examples
from evenhand.workflows.refinement.plan import plan_for
from evenhand.workflows.refinement.proposals import show_proposal
from evenhand.workflows.refinement.report import Refinement
from evenhand.workflows.refinement.rewording import longest_allowed
from evenhand.workflows.refinement.rounds import Saving, one_round, until_advised
from evenhand.workflows.rubrics.saving import checked_name, require_free_name


@dataclass(frozen=True, slots=True, kw_only=True)
class Outlook:
    """What `refine` would start from, and what it could cost."""

    run: int
    rubric: str
    criterion: str
    judge: str
    by: tuple[Lever, ...]
    """The kinds of change that apply to this judge."""
    analysis: Analysis
    examples: list[ExampleCase]
    most_calls: int
    cost: Cost
    """Roughly, and without any hidden reasoning."""
    looks: int
    """How many changes these cases have tested."""
    scale: Scale
    warnings: tuple[str, ...]
    prompt: Prompt | None
    """What the proposer would be sent about the rubric as it stands."""

    @property
    def responses_named(self) -> set[str]:
        """The keys of those whose grades it gives away."""
        lessons = {one.response_key for one in self.analysis.lessons}
        return lessons | {one.response_key for one in self.examples}


def refine(
    run: int | None = None,
    *,
    by: str | Sequence[str] | None = None,
    rubric: str | None = None,
    edit: Rubric | str | Path | None = None,
    save: bool = False,
    save_as: str | None = None,
    unproven: bool = False,
    until_done: bool = False,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
    **options: Unpack[RefineOptions],
) -> Refinement:
    """Propose a change to a run's rubric, test it on cases that it never saw, and keep it.

    `rubric` picks one of a run's several. `edit` tests your own text instead of a proposed one.
    `until_done` saves each proven gain, reruns, and repeats until it is time to stop; the result
    is then the last round that was saved, or the last of all.
    """
    _refuse_conflicts(save, save_as, unproven, until_done, edit is not None)
    with opened(workspace, create=False) as store:
        with store.reading() as db:
            evidence = gather(db, run, rubric)
            if save_as is not None:
                require_free_name(db, checked_name(save_as))
        brief = brief_for(evidence, by, edit, options, listener)
        targets = settings_for(evidence.run, options).targets
        _warn_if_superseded(store, evidence, listener)
        if until_done:
            return until_advised(store, evidence, brief, save_as, targets, listener)
        saving = Saving(save_as, unproven) if save or save_as is not None else None
        return one_round(store, evidence, brief, saving, targets, listener)


def analyse(
    run: int | None = None,
    *,
    by: str | Sequence[str] | None = None,
    rubric: str | None = None,
    edit: Rubric | str | Path | None = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
    **options: Unpack[RefineOptions],
) -> Outlook:
    """Study a run's disagreements, and count the calls that `refine` could make. Makes none."""
    with opened(workspace, create=False) as store:
        with store.reading() as db:
            evidence = gather(db, run, rubric)
        brief = brief_for(evidence, by, edit, options, listener)
        with store.reading() as db:
            plan, ceiling = plan_for(db, evidence, brief), ceiling_of(db, evidence)
            looks = changes_tested(db, evidence.criterion, (case.key for case in evidence.cases))
    base, prompt = evidence.version.rubric, None
    if any(Lever.WORDING in recipe.by for recipe in plan.allowance.recipes):
        from evenhand.workflows.refinement.proposer import ask_for_wording

        marked, most = [mark.example for mark in plan.marks], longest_allowed(base)
        prompt = ask_for_wording(base, evidence.cases, marked, attempt=0, most=most).prompt
    examples = choose_examples(evidence, plan.marks, evidence.cases)
    warnings: list[str] = [LITTLE_TO_GAIN] * bool(ceiling and ceiling.as_good_as_a_rater)
    warnings += [worn_message(looks)] * (looks >= WORN_AFTER)
    return Outlook(
        run=evidence.run.id,
        rubric=evidence.version.label,
        criterion=evidence.criterion,
        judge=evidence.run.judge_name,
        by=tuple(lever for lever in Lever if lever in brief.by),
        analysis=analysis_of(evidence),
        examples=examples if Lever.EXAMPLES in brief.by else [],
        most_calls=plan.allowance.most_calls,
        cost=expected_cost(plan),
        looks=looks,
        scale=evidence.scale,
        warnings=tuple(warnings),
        prompt=prompt,
    )


def edit_proposal(
    proposal: int,
    edit: Rubric | str | Path,
    *,
    budget: int | None = None,
    concurrency: int | None = None,
    rpm: int | None = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> Refinement:
    """Put an edited proposal to the same proof. The result is a new proposal."""
    shown = show_proposal(proposal, workspace=workspace)
    with opened(workspace) as store, store.reading() as db:
        change = proposals.get(db, proposal).change
    # The edit has learned from whatever the proposal's text did, even if its file does not say.
    learned = set(change.rubric.learned_from)
    if set(change.by) - {Lever.CORRECTION}:
        learned |= set(map(trace_of, change.learned_from))
    edited = edit if isinstance(edit, Rubric) else read_rubric(edit)
    return refine(
        shown.run,
        by=[Lever.CORRECTION] if Lever.CORRECTION in shown.by else None,
        rubric=shown.rubric,
        edit=edited.replace(learned_from=tuple(sorted({*learned, *edited.learned_from}))),
        workspace=workspace,
        listener=listener,
        budget=budget,
        concurrency=concurrency,
        rpm=rpm,
    )


def _refuse_conflicts(
    save: bool, save_as: str | None, unproven: bool, until_done: bool, edit: bool
) -> None:
    if save and save_as is not None:
        raise EvenhandError(
            "Save a new version or a new rubric, not both.",
            Fix("Name a new rubric only", save_as="NAME"),
        )
    if until_done and (unproven or edit):
        raise EvenhandError(
            "Refining until done makes its own changes and saves only proven ones.",
            Fix("Do not ask for it together", unproven=True, edit=True),
        )
    if unproven and not save and save_as is None:
        raise EvenhandError(
            "Only a saved change can be marked as unproven.", Fix("Save it", save=True)
        )


def _warn_if_superseded(store: Workspace, evidence: Evidence, listener: Listener) -> None:
    with store.reading() as db:
        latest = rubrics.find(db, evidence.version.rubric.name)
    if latest and latest.id != evidence.version.id:
        listener.notice(
            Remark(
                f"Run {evidence.run.id} used {evidence.version.label}, and that is what gets "
                "refined.",
                Fix(f"To build on {latest.label}, first run it again", "rerun", evidence.run.id),
            )
        )
