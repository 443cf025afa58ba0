"""From a plan to a kept proposal."""

from contextlib import AsyncExitStack, aclosing
from dataclasses import replace

from evenhand.domain.events import Listener
from evenhand.domain.proposal import Basis, Change, LeftOut, Lever, Proposal
from evenhand.domain.units import trace_of, words_of
from evenhand.judges.registry import is_chat_model, open_chat_model, open_judge
from evenhand.store import looks, proposals
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.event_loop import run_blocking
from evenhand.workflows.refinement.advice import changes_tested
from evenhand.workflows.refinement.candidates import correction_alone
from evenhand.workflows.refinement.choice import choose
from evenhand.workflows.refinement.evidence import units_of
from evenhand.workflows.refinement.plan import Plan


def propose(store: Workspace, plan: Plan, listener: Listener) -> Proposal:
    evidence = plan.evidence
    if plan.allowance.recipes:
        listener.notice(plan.statement)
        change = run_blocking(_compare(store, plan, listener))
    else:
        alone, rubric = correction_alone(plan)
        choice = choose(evidence, plan.brief, evidence.cases, [alone], {})
        change = choice.change(rubric, Basis.PROCEDURE)
    change = replace(
        change,
        rubric=change.rubric.replace(
            unproven=False, validations=(), learned_from=_learned_from(plan, change)
        ),
        by_hand=plan.brief.edited is not None,
        known_units=tuple(dict.fromkeys(units_of(evidence.cases))),
        left_out=_left_out(plan, change),
    )
    with store.writing() as db:
        if plan.allowance.recipes:
            keys = [case.response_key for case in change.regrades]
            candidate = f"{change.rubric.fingerprint} {evidence.run.judge_name}"
            looks.add(db, evidence.criterion, keys, candidate)
            if change.by_hand or change.by != (Lever.CORRECTION,):
                change = replace(change, looks=changes_tested(db, evidence.criterion, keys))
        return proposals.add(db, evidence.run.id, evidence.version.id, change)


async def _compare(store: Workspace, plan: Plan, listener: Listener) -> Change:
    # Loaded here, since a correction alone needs no client for hosted models.
    from evenhand.workflows.refinement.comparison import Comparison
    from evenhand.workflows.refinement.drafting import Models

    spec, brief = plan.evidence.run.plan.judge, plan.brief
    async with AsyncExitStack() as stack:
        judge, proposer = open_judge(spec, brief.settings, listener=listener), None
        await stack.enter_async_context(aclosing(judge))
        if any(Lever.WORDING in recipe.by for recipe in plan.allowance.recipes):
            proposer = open_chat_model(brief.proposer or spec, brief.settings, listener=listener)
            await stack.enter_async_context(aclosing(proposer))
        models = Models(store, plan.evidence, judge, proposer, listener)
        return await Comparison(plan.evidence, plan, models).change()


def _learned_from(plan: Plan, change: Change) -> tuple[str, ...]:
    known = {*plan.evidence.version.rubric.learned_from, *change.rubric.learned_from}
    if set(change.by) - {Lever.CORRECTION}:
        known |= set(map(trace_of, [*units_of(plan.evidence.cases), *(m.unit for m in plan.marks)]))
        known |= {trace_of(words_of(case.response)) for case in plan.evidence.cases}
    return tuple(sorted(known))


def _left_out(plan: Plan, change: Change) -> tuple[LeftOut, ...]:
    held, brief = {example.words for example in change.rubric.examples}, plan.brief
    tried = [one for one in change.attempts if Lever.EXAMPLES in one.name]
    if brief.edited is not None:
        why = "Your edit does not have it."
    elif not is_chat_model(plan.evidence.run.plan.judge):
        why = "This judge does not read examples."
    elif Lever.EXAMPLES not in brief.by:
        why = "Examples were not among the changes asked for."
    elif not tried:
        why = "The budget was too small to test examples."
    elif all(one.rejected for one in tried):
        why = f"The rubric with examples was rejected. {tried[0].rejected}"
    else:
        why = "On unseen cases, the rubric did about as well or better without examples."
    return tuple(LeftOut(m.shown.case, why) for m in plan.marks if m.example.words not in held)
