"""A kept proposal with all that a user needs to decide on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from statistics import mode

from sqlalchemy import Connection

from evenhand.domain.alignment import Alignment, GradePair, Targets
from evenhand.domain.cost import Cost
from evenhand.domain.proof import Proof, ProofVerdict, is_likely
from evenhand.domain.proposal import Attempt, Basis, Change, Edit, LeftOut, Lever, Proposal, Regrade
from evenhand.domain.rubric import Rubric
from evenhand.domain.rubric_diff import Difference, differences
from evenhand.domain.stopping import LITTLE_TO_GAIN, WORN_AFTER, Advice, worn_message
from evenhand.domain.wording import counted
from evenhand.stats.alignment import measure_alignment
from evenhand.stats.ceiling import human_ceiling
from evenhand.stats.proof import proof_of
from evenhand.store import ratings, rubrics, runs
from evenhand.workflows.refinement.analysis import Analysis

_FEWEST_GROUPS = 5
_KEEP = "Keep the rubric you have."
_NOTHING_FOUND = f"No correction fits people's grades better. {_KEEP}"


@dataclass(frozen=True, slots=True, kw_only=True)
class ProposalSummary:
    proposal: int
    run: int
    rubric: str
    """The version that it would change."""
    by: tuple[Lever, ...]
    by_hand: bool
    verdict: ProofVerdict
    chance_better: float
    proof: Proof
    saved: str | None
    created_at: datetime

    @property
    def means(self) -> list[str]:
        return ["hand"] * self.by_hand + list(self.by)


@dataclass(frozen=True, slots=True, kw_only=True)
class Refinement(ProposalSummary):
    """`before`, `after`, `fixed` and `broken` are of the cases that tested the change."""

    judge: str
    reason: str
    """The verdict, explained."""
    tested: str
    """On which cases, and so what the verdict is about."""
    warnings: tuple[str, ...]
    before: Alignment
    after: Alignment
    changes: list[Difference]
    edits: tuple[Edit, ...]
    attempts: tuple[Attempt, ...]
    left_out: tuple[LeftOut, ...]
    looks: int | None
    """How many changes its cases have tested; None for a correction alone."""
    worn: bool
    ungraded: int
    calls: int
    cost: Cost
    """Those that the cache answered are counted too."""
    proposed: Rubric = field(repr=False)
    fixed: list[Regrade] = field(repr=False)
    broken: list[Regrade] = field(repr=False)
    analysis: Analysis | None = None
    """Only from `refine`."""
    rounds: tuple[ProposalSummary, ...] = ()
    """Every round of `until_done`."""
    advice: Advice | None = None
    """Why `until_done` stopped."""

    @property
    def more_misses(self) -> int:
        """How many more of the responses that people failed would pass."""
        return _more_misses(self.before, self.after)

    @property
    def promising(self) -> bool:
        return is_likely(self.proof) and self.after.linear > self.after.constant_linear


def summary_of(db: Connection, proposal: Proposal) -> ProposalSummary:
    base = rubrics.by_id(db, [proposal.base_version_id])[proposal.base_version_id]
    proof = proof_of(proposal.change)
    return ProposalSummary(
        proposal=proposal.id,
        run=proposal.run_id,
        rubric=base.label,
        by=proposal.change.by,
        by_hand=proposal.change.by_hand,
        verdict=proof.verdict,
        chance_better=proof.chance_better,
        proof=proof,
        saved=proposal.saved,
        created_at=proposal.created_at,
    )


def refinement_of(db: Connection, proposal: Proposal, targets: Targets) -> Refinement:
    summary, change, run = summary_of(db, proposal), proposal.change, runs.get(db, proposal.run_id)
    base = rubrics.by_id(db, [proposal.base_version_id])[proposal.base_version_id].rubric
    changes, cases = differences(base, change.rubric), change.regrades
    blind = ratings.blind_grades(db, base.criterion_key)
    passing = mode(base.passes_from if c.passing_grade is None else c.passing_grade for c in cases)

    def aligned(grades: Sequence[int]) -> tuple[Alignment, bool]:
        """And whether the judge is then as good as a rater."""
        pairs = [
            GradePair(grade, case.human_grade, case.unit, case.passing_grade)
            for grade, case in zip(grades, cases, strict=True)
        ]
        found = measure_alignment(pairs, targets, scale=base.scale, passing_grade=passing)
        judged = {case.response_key: grade for case, grade in zip(cases, grades, strict=True)}
        if ceiling := human_ceiling(blind, judged, base.scale):
            return replace(found, replaces_rater=ceiling.replaces_rater), ceiling.as_good_as_a_rater
        return found, False

    before, at_ceiling = aligned([case.before for case in cases])
    after, _ = aligned([case.after for case in cases])
    warnings = list(_warnings(summary, change, before, after)) if changes else []
    warnings += [LITTLE_TO_GAIN] * (at_ceiling and summary.verdict is not ProofVerdict.BETTER)
    return Refinement(
        **{name: getattr(summary, name) for name in ProposalSummary.__dataclass_fields__},
        judge=run.judge_name,
        reason=_reason(summary.proof, change) if changes else _NOTHING_FOUND,
        tested=_tested(summary.proof, change),
        warnings=tuple(warnings),
        before=before,
        after=after,
        changes=changes,
        edits=change.edits,
        attempts=change.attempts,
        left_out=change.left_out,
        looks=change.looks,
        worn=(change.looks or 0) >= WORN_AFTER,
        ungraded=change.ungraded,
        calls=change.calls,
        cost=Cost(change.usd if change.calls else 0.0),
        proposed=change.rubric,
        fixed=_moved(cases, 1),
        broken=_moved(cases, -1),
    )


def _moved(cases: Sequence[Regrade], sign: int) -> list[Regrade]:
    moved = (case for case in cases if sign * case.closer_by > 0)
    return sorted(moved, key=lambda case: -abs(case.closer_by))


def _more_misses(before: Alignment, after: Alignment) -> int:
    return after.at_passing_grade.missed_failures - before.at_passing_grade.missed_failures


def _warnings(
    summary: ProposalSummary, change: Change, before: Alignment, after: Alignment
) -> Iterator[str]:
    if _more_misses(before, after) > 0:
        was, now = before.at_passing_grade, after.at_passing_grade
        yield (
            f"It lets more failures through. Of the {counted(now.people_failed, 'response')} "
            f"that people failed, the judge would pass {now.missed_failures:,}, up from "
            f"{was.missed_failures:,}."
        )
    if summary.verdict is ProofVerdict.BETTER and after.linear <= after.constant_linear:
        constant = after.scale.show(after.constant_grade)
        yield f"Always saying {constant} would still be at least as close to people."
    if (change.looks or 0) >= WORN_AFTER:
        yield worn_message(change.looks or 0)


def _reason(proof: Proof, change: Change) -> str:
    chance = f"The chance that it is better on new cases is {_in_words(proof.chance_better)}."
    if proof.verdict is ProofVerdict.BETTER:
        return f"It brings the judge closer to people, by more than luck explains. {chance}"
    if proof.verdict is ProofVerdict.WORSE:
        return f"It takes the judge further from people, by more than luck explains. {_KEEP}"
    if change.basis is Basis.SEEN_CASES and change.by_hand:
        return "It was written from these very cases, so only fresh ones can show a gain."
    if change.basis is Basis.SEEN_CASES:
        return f"The final text gained nothing, even on the cases that it came from. {_KEEP}"
    if proof.gain > 0 and not proof.kappa_held:
        one_grade = len({case.after for case in change.regrades}) == 1
        how = "giving every case one grade" if one_grade else "blurring good and bad: kappa falls"
        return f"It comes closer to people, but by {how}. {_KEEP}"
    if proof.more_grades is None:
        return f"It shows no clear gain. {chance} {_KEEP}"
    if proof.groups < _FEWEST_GROUPS:
        return (
            f"It comes closer to people, but {counted(proof.groups, 'group')} can prove nothing: a "
            f"group counts once, and it takes {_FEWEST_GROUPS}. Grade cases from other groups."
        )
    return (
        f"It comes closer to people, but that may be luck. {chance} "
        f"About {proof.more_grades:,} more graded cases may settle it."
        + ("" if is_likely(proof) else f" {_KEEP}")
    )


def _in_words(chance: float) -> str:
    if chance > 0.99 or chance < 0.01:
        return "over 99%" if chance > 0.5 else "under 1%"
    return f"about {chance:.0%}"


def _tested(proof: Proof, change: Change) -> str:
    groups = f" in {counted(proof.groups, 'group')}" * (proof.groups != proof.cases)
    if change.basis is Basis.SEEN_CASES:
        how = " that it was written from, which flatters it."
    elif change.basis is Basis.TEXT:
        how = ". If you wrote it with these cases in mind, it will do less well on others."
    elif change.looks is None:
        how = ", each graded by a correction that was fitted without it."
    elif change.basis is None:
        how = " kept back while the change was made."
    else:
        how = (
            ", each graded by a rubric that was made in the same way without it. That tests the "
            "method. The proposed text was then made from all the cases, and only fresh ones can "
            "test it."
        )
    failed = f" The judge failed on {change.ungraded:,} more." * bool(change.ungraded)
    return f"Tested on {counted(proof.cases, 'case')}{groups}{how}{failed}"
