"""The one rule for what to do next about a run. `reports/advice.py` words its answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from sqlalchemy import Connection

from evenhand.domain.alignment import FEWEST_CASES, Alignment, Verdict, is_offset
from evenhand.domain.proof import ProofVerdict, is_likely
from evenhand.domain.proposal import Change
from evenhand.domain.result import Counts
from evenhand.domain.run import Mode, Run, Status
from evenhand.domain.run_figures import RubricFigures
from evenhand.domain.validation import Trust, TrustStatus
from evenhand.judges.registry import is_chat_model
from evenhand.stats.proof import proof_of
from evenhand.store import proposals, rubrics
from evenhand.workflows.results.by_rubric import Graded

ENOUGH_GRADES = 30
"""A large run need not be graded to its end before the loop goes on."""
ENOUGH_MARKS = 6
MANY_MISSING = 0.1
"""Past this share of errors, the rest may not stand for the run."""


class Stage(StrEnum):
    START = "start"
    FINISH = "finish"
    REVIEW = "review"
    GRADE = "grade"
    ADD_CASES = "add_cases"
    MARK = "mark"
    ANALYSE = "analyse"
    AGREE = "agree"
    CHECK_SCALE = "check_scale"
    CORRECT = "correct"
    REFINE = "refine"
    CHANGE_JUDGE = "change_judge"
    SAVE = "save"
    RERUN = "rerun"
    REPEAT = "repeat"
    CONFIRM = "confirm"
    GATE = "gate"
    READ_FAILURES = "read_failures"
    VALIDATE = "validate"
    SPOT_CHECK = "spot_check"


@dataclass(frozen=True, slots=True, kw_only=True)
class NextStep:
    stage: Stage
    rubric: str | None = None
    """The name by which the run knows it. None for a step that concerns the whole run."""
    cases: int = 0
    """How many more it takes or, for `agree`, how many are disputed."""
    proposal: int | None = None


def next_steps(
    db: Connection,
    run: Run,
    parts: Sequence[Graded],
    counts: Counts,
    figures: Mapping[str, RubricFigures],
    alignment: Mapping[str, Alignment],
    trust: Mapping[str, Trust],
    unchecked: Sequence[str],
) -> tuple[NextStep, ...]:
    """One for each rubric of a refinement run; else one at most.

    `unchecked` names the rubrics on which people's pass rate is not known.
    """
    whole = run.status is Status.FINISHED and not run.stopped_by
    if not whole or counts.error > MANY_MISSING * counts.total:
        return (NextStep(stage=Stage.FINISH),)
    if run.plan.mode is Mode.TESTING:
        return tuple(_after_testing(counts, trust, unchecked))[:1]
    return tuple(
        _in_the_loop(db, part, figures[part.name], alignment.get(part.name), trust[part.name])
        for part in parts
    )


def for_a_rater(step: NextStep, *, could_mark: bool, has_analysed: bool) -> NextStep:
    """Someone who grades on a sheet marks examples and reads the disagreements before refining."""
    if has_analysed or step.stage not in (Stage.CORRECT, Stage.REFINE):
        return step
    return replace(step, stage=Stage.MARK if could_mark else Stage.ANALYSE)


def _after_testing(
    counts: Counts, trust: Mapping[str, Trust], unchecked: Sequence[str]
) -> Iterator[NextStep]:
    if counts.failed:
        yield NextStep(stage=Stage.READ_FAILURES)
    if counts.error:
        yield NextStep(stage=Stage.FINISH)
    if counts.checked:
        unmeasured = (name for name, own in trust.items() if not (own.holds or own.found_wanting))
        yield from (NextStep(stage=Stage.VALIDATE, rubric=name) for name in unmeasured)
        yield from (NextStep(stage=Stage.SPOT_CHECK, rubric=name) for name in unchecked)


def _in_the_loop(
    db: Connection, part: Graded, figures: RubricFigures, alignment: Alignment | None, trust: Trust
) -> NextStep:
    def step(stage: Stage, cases: int = 0, proposal: int | None = None) -> NextStep:
        return NextStep(stage=stage, rubric=part.name, cases=cases, proposal=proposal)

    run, used, graded = part.run, part.version, alignment.cases if alignment else 0
    if figures.awaiting_people and graded < ENOUGH_GRADES:
        more = min(ENOUGH_GRADES - graded, figures.awaiting_people)
        return step(Stage.GRADE if graded else Stage.REVIEW, more)
    latest = rubrics.find(db, used.rubric.name) or used
    if latest.rubric.fingerprint != used.rubric.fingerprint:
        return step(Stage.RERUN)
    if alignment is None or alignment.verdict is Verdict.TOO_FEW_CASES:
        return step(Stage.ADD_CASES, FEWEST_CASES - graded)
    if alignment.verdict is Verdict.ALIGNED and trust.status is not TrustStatus.NOT_ALIGNED:
        if trust.holds:
            return step(Stage.GATE)
        return step(
            Stage.CONFIRM, (trust.validation and trust.validation.fresh_needed) or FEWEST_CASES
        )
    proposed = [one for one in proposals.kept(db, run.id) if one.base_version_id == used.id]
    if alignment.scale_doubt and not proposed:
        return step(Stage.CHECK_SCALE)
    if proposed and not proposed[0].saved and _may_gain(proposed[0].change):
        return step(Stage.SAVE, proposal=proposed[0].id)
    if figures.disputed * 3 > graded:
        return step(Stage.AGREE, figures.disputed)
    if (figures.corrected or proposed) and not is_chat_model(run.plan.judge):
        return step(Stage.CHANGE_JUDGE)
    if run.rerun_of or proposed:
        return step(Stage.REPEAT)
    offset = is_offset(alignment.mean_gap, alignment.scale) and not figures.corrected
    unwritten = is_chat_model(run.plan.judge) and not used.rubric.grades
    return step(Stage.CORRECT if offset and not unwritten else Stage.REFINE)


def _may_gain(change: Change) -> bool:
    """Where the advice was to keep the rubric, nothing is left to decide."""
    proof = proof_of(change)
    return change.by_hand or proof.verdict is ProofVerdict.BETTER or is_likely(proof)
