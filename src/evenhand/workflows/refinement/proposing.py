"""One round of refinement: from a run's graded cases to a kept proposal."""

from collections.abc import Sequence
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass, replace

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.proposal import Change, Edit, Lever, Proposal
from evenhand.domain.rubric import Rubric
from evenhand.domain.wording import counted
from evenhand.judges.registry import open_chat_model, open_judge
from evenhand.judges.settings import JudgeSettings
from evenhand.store import proposals, seals
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.event_loop import run_blocking
from evenhand.workflows.refinement.budget import Allowance, allow
from evenhand.workflows.refinement.candidates import Draft
from evenhand.workflows.refinement.correcting import correct
from evenhand.workflows.refinement.evidence import Evidence, units_of
from evenhand.workflows.refinement.examples import ExampleCase, choose_examples, marked_examples
from evenhand.workflows.refinement.rewording import portable
from evenhand.workflows.refinement.split import Split, looks_at, split


@dataclass(frozen=True, slots=True, kw_only=True)
class Brief:
    """What to try, and within what limits."""

    by: frozenset[Lever]
    edited: Rubric | None = None
    """A hand edit, which is then the only candidate."""
    proposer: str | None
    candidates: int
    rounds: int
    budget: int
    settings: JudgeSettings
    first_attempt: int = 0

    @property
    def makes_calls(self) -> bool:
        return self.edited is not None or self.by != {Lever.CORRECTION}


@dataclass(frozen=True, slots=True)
class Setup:
    parts: Split
    marked: list[ExampleCase]
    drafts: list[Draft]
    """The candidates that need no proposer."""
    allowance: Allowance


def set_up(store: Workspace, evidence: Evidence, brief: Brief) -> Setup:
    """Makes no call."""
    with store.writing() as db:
        parts = split(db, evidence, brief.edited)
        marked = marked_examples(db, evidence.criterion)
        if not brief.makes_calls:
            return Setup(parts, marked, [], Allowance(parts, 0, 0))
        _require_both_sides(parts)
        drafts = _drafts(evidence.version.rubric, brief, marked, parts)
        rewordings = brief.candidates * brief.rounds * (Lever.WORDING in brief.by)
        allowance = allow(parts, brief.budget, fixed=len(drafts), rewordings=rewordings)
    return Setup(parts, marked, drafts, allowance)


def propose(
    store: Workspace, evidence: Evidence, brief: Brief, setup: Setup, listener: Listener
) -> Proposal:
    if brief.makes_calls:
        _state_budget(setup, brief, listener)
        change = run_blocking(_search(store, evidence, brief, setup, listener))
    else:
        change = correct(evidence)
    change = replace(
        change,
        rubric=change.rubric.replace(unproven=False, validations=()),
        by_hand=brief.edited is not None,
        known_units=tuple(dict.fromkeys(units_of(evidence.cases))),
    )
    with store.writing() as db:
        if change.looks is not None:
            sealed = setup.allowance.cases.sealed
            candidate = f"{change.rubric.fingerprint} {evidence.run.judge_name}"
            seals.add_look(db, evidence.criterion, (case.key for case in sealed), candidate)
            change = replace(change, looks=looks_at(db, evidence.criterion, sealed))
        return proposals.add(db, evidence.run.id, evidence.version.id, change)


async def _search(
    store: Workspace, evidence: Evidence, brief: Brief, setup: Setup, listener: Listener
) -> Change:
    # Loaded here, since a correction alone needs no client for hosted models.
    from evenhand.workflows.refinement.search import Search

    run = evidence.run
    # New text makes a correction lapse, so a rubric that has one gets it fitted again.
    may_correct = Lever.CORRECTION in brief.by or any(
        rubric.correction and rubric.correction.judge == run.judge_name
        for rubric in filter(None, (evidence.version.rubric, brief.edited))
    )
    async with AsyncExitStack() as stack:
        judge = open_judge(run.plan.judge, brief.settings, listener=listener)
        await stack.enter_async_context(aclosing(judge))
        model = None
        if setup.allowance.rewordings:
            spec = brief.proposer or run.plan.judge
            model = open_chat_model(spec, brief.settings, listener=listener)
            await stack.enter_async_context(aclosing(model))
        search = Search(store, evidence, setup.allowance.cases, judge, may_correct, listener)
        for draft in setup.drafts:
            await search.consider(draft)
        if model:
            attempts = range(brief.first_attempt, brief.first_attempt + setup.allowance.rewordings)
            size = brief.candidates
            rounds = [attempts[start : start + size] for start in range(0, len(attempts), size)]
            await search.reword(model, [one.example for one in setup.marked], rounds)
        alone = Lever.CORRECTION in brief.by and brief.edited is None
        return await search.conclude(or_correction_alone=alone)


def _drafts(base: Rubric, brief: Brief, marked: Sequence[ExampleCase], parts: Split) -> list[Draft]:
    if brief.edited is not None:
        return [Draft("your edit", brief.edited)]
    if Lever.EXAMPLES not in brief.by:
        return []
    chosen = choose_examples(base, marked, parts.open)
    if not chosen and brief.by == {Lever.EXAMPLES}:
        raise EvenhandError(
            "There are no examples to add: the rubric has ten already, or the open cases are "
            "disputed, very long or part of a conversation.",
            Fix("Mark your own", "examples mark"),
        )
    if not chosen:
        return []
    rubric = portable(base.replace(examples=(*base.examples, *(one.example for one in chosen))))
    marks = sum(one.marked for one in chosen)
    origins = {"that you marked": marks, "chosen from across the scale": len(chosen) - marks}
    reason = f"Adds {' and '.join(f'{n} {origin}' for origin, n in origins.items() if n)}."
    return [Draft("examples", rubric, (Lever.EXAMPLES,), (Edit("examples", reason),))]


def _require_both_sides(parts: Split) -> None:
    if not parts.sealed or not parts.open:
        raise EvenhandError(
            f"{'No' if parts.open else 'Every'} graded case is sealed, so a change cannot both "
            "learn from some and be tested on others. A group stays on one side, and an example "
            "unseals its group.",
            Fix("Grade cases from other groups, or fit a correction", by="correction"),
        )


def _state_budget(setup: Setup, brief: Brief, listener: Listener) -> None:
    used, parts = setup.allowance.cases, setup.parts
    candidates = counted(len(setup.drafts) + setup.allowance.rewordings, "candidate")
    listener.notice(
        f"Up to {counted(setup.allowance.most_calls, 'call')}: {candidates} on "
        f"{counted(len(used.open), 'open case')}, then the best on {len(used.sealed):,} sealed."
    )
    wanted = brief.candidates * brief.rounds * (Lever.WORDING in brief.by)
    if used != parts or setup.allowance.rewordings < wanted:
        listener.notice(
            Remark("The budget leaves out some cases or candidates.", Fix("Raise it", budget=True))
        )
