"""A round with its decision, and rounds repeated until it is time to stop."""

from dataclasses import dataclass, replace

from evenhand.domain.alignment import Targets
from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.proposal import Lever
from evenhand.domain.run import Mode
from evenhand.domain.stopping import FLAT_ROUNDS, Advice
from evenhand.store import proposals, results
from evenhand.store.workspace import Workspace
from evenhand.workflows.refinement.advice import advice_on
from evenhand.workflows.refinement.analysis import analysis_of
from evenhand.workflows.refinement.brief import Brief
from evenhand.workflows.refinement.budget import OverBudget
from evenhand.workflows.refinement.evidence import Evidence, gather
from evenhand.workflows.refinement.plan import plan_for
from evenhand.workflows.refinement.proposals import save_kept, why_not_saved
from evenhand.workflows.refinement.proposing import propose
from evenhand.workflows.refinement.report import Refinement, refinement_of, summary_of
from evenhand.workflows.runs.verbs import rerun

_SPENT = Advice(
    "budget", Remark("The budget of calls is spent.", Fix("To go on, start again", "refine"))
)
_NOTHING_NEW = Advice(
    "flat", "The last round showed no gain, and another would try the same. Grade more cases."
)


@dataclass(frozen=True, slots=True)
class Saving:
    name: str | None
    unproven: bool


def one_round(
    store: Workspace,
    evidence: Evidence,
    brief: Brief,
    saving: Saving | None,
    targets: Targets,
    listener: Listener,
) -> Refinement:
    with store.reading() as db:
        plan = plan_for(db, evidence, brief)
    kept = propose(store, plan, listener)
    with store.reading() as db:
        shown = replace(refinement_of(db, kept, targets), analysis=analysis_of(evidence))
    if saving is None:
        return shown
    if refusal := why_not_saved(
        shown, unproven=saving.unproven, no_more_misses=brief.no_more_misses
    ):
        listener.notice(refusal)
        return shown
    with store.writing() as db:
        return save_kept(db, kept, shown, saving.name, listener)


def until_advised(
    store: Workspace,
    evidence: Evidence,
    brief: Brief,
    save_as: str | None,
    targets: Targets,
    listener: Listener,
) -> Refinement:
    """The budget covers all rounds, and the reruns between them."""
    if evidence.run.plan.mode is not Mode.REFINEMENT:
        raise EvenhandError(
            f"Refining until done reruns every case on one rubric, and run {evidence.run.id} is a "
            "test.",
            Fix(
                "First run it again in refinement mode",
                "rerun",
                evidence.run.id,
                mode="refinement",
                rubric="NAME",
            ),
        )
    done: list[Refinement] = []
    advice, flat = Advice(None, ""), 0
    while advice.stop is None:
        try:
            shown = one_round(store, evidence, brief, Saving(save_as, False), targets, listener)
        except OverBudget:
            if not done:
                raise
            advice = _SPENT
            break
        done.append(shown)
        tried = brief.first_attempt + brief.candidates
        brief = replace(brief, budget=brief.budget - shown.calls, first_attempt=tried)
        flat = 0 if shown.saved else flat + 1
        if shown.saved:
            if _rerun_cost(store, evidence, shown) > brief.budget:
                advice = _SPENT
                break
            evidence, paid = _rerun(store, evidence, shown.saved, brief, listener)
            brief, save_as = replace(brief, budget=brief.budget - paid), None
        with store.reading() as db:
            advice = advice_on(db, evidence, targets, flat)
        if advice.stop is None and flat >= (FLAT_ROUNDS if Lever.WORDING in brief.by else 1):
            advice = _NOTHING_NEW
    with store.reading() as db:
        rounds = tuple(summary_of(db, proposals.get(db, one.proposal)) for one in done)
    last = next((one for one in reversed(done) if one.saved), done[-1])
    return replace(last, rounds=rounds, advice=advice)


def _rerun_cost(store: Workspace, evidence: Evidence, shown: Refinement) -> int:
    """At most. With the text unchanged, every judgement is cached."""
    if shown.proposed.text_fingerprint == evidence.version.rubric.text_fingerprint:
        return 0
    with store.reading() as db:
        counts, pending = results.tally(db, evidence.run.id)
    # The final text has graded the cases that tested it, but for those among its examples.
    return counts.total + pending - shown.proof.cases * (not shown.proposed.examples)


def _rerun(
    store: Workspace, evidence: Evidence, saved: str, brief: Brief, listener: Listener
) -> tuple[Evidence, int]:
    limits = brief.settings.model_dump(include={"concurrency", "rpm", "max_tokens", "timeout"})
    report = rerun(evidence.run.id, saved, workspace=store, listener=listener, cache=True, **limits)
    with store.reading() as db:
        return gather(db, report.run, saved), report.usage.judged
