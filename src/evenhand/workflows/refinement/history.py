"""A rubric's versions with the alignment of each, and whether to go on refining."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

from sqlalchemy import Connection

from evenhand.domain.alignment import Alignment
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.grading_rules import correction_for
from evenhand.domain.proof import Proof, ProofVerdict
from evenhand.domain.proposal import Proposal, Regrade
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Mode, Run
from evenhand.domain.stopping import Advice, advise, flat_versions
from evenhand.stats.ceiling import Ceiling, human_ceiling
from evenhand.stats.proof import proof_of
from evenhand.store import proposals, ratings, results, rubrics, runs
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.refinement.advice import advice_from
from evenhand.workflows.refinement.evidence import GradedCase, graded_cases
from evenhand.workflows.rubrics.history import PastVersion, rubric_history
from evenhand.workflows.rubrics.validations import alignment_in

GainStatus = Literal["proven", "unproven", "confirmed", "overturned"]
_SAME_CASES = 0.9
_LATER: dict[ProofVerdict, GainStatus] = {
    ProofVerdict.BETTER: "confirmed",
    ProofVerdict.NOT_PROVEN: "unproven",
    ProofVerdict.WORSE: "overturned",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Gain:
    """What a refined version gained over the one that it came from, on unseen cases."""

    over: str
    standing: GainStatus
    proof: Proof
    later_cases: int = 0
    """Those graded since it was proposed. They are pooled with the cases that first tested it."""
    rerun: str | None = None
    """The command that would let further graded cases count."""


@dataclass(frozen=True, slots=True, kw_only=True)
class MeasuredVersion(PastVersion):
    run: int | None
    """The run that measures it."""
    judge: str | None
    alignment: Alignment | None
    """On all of that run's graded cases, including any that the version was refined on."""
    comparable: bool
    """Measured by the same judge, on much the same cases, as the measured version before it."""
    ceiling: Ceiling | None
    gain: Gain | None


@dataclass(frozen=True, slots=True, kw_only=True)
class AlignmentHistory:
    name: str
    archived: bool
    versions: list[MeasuredVersion]
    """Oldest first."""
    advice: Advice


@dataclass(frozen=True, slots=True)
class _Measurement:
    run: Run
    alignment: Alignment
    grades: dict[str, int]
    """The judge's, by response key."""

    def compares_with(self, other: "_Measurement") -> bool:
        shared = len(self.grades.keys() & other.grades.keys())
        alike = shared >= _SAME_CASES * max(len(self.grades), len(other.grades))
        return alike and self.run.judge_name == other.run.judge_name


def alignment_history(name: str, *, workspace: WorkspaceLike = None) -> AlignmentHistory:
    """Uses today's human grades, and makes no calls."""
    plain, measured = rubric_history(name, workspace=workspace), []
    with opened(workspace) as store, store.reading() as db:
        versions = rubrics.history(db, plain.name)
        found, blind = _measurements(db, versions), cache(partial(ratings.blind_grades, db))
        stretch: list[_Measurement] = []
        for past, version, one in zip(plain.versions, versions, found, strict=False):
            rubric = version.rubric
            comparable = bool(one and stretch and one.compares_with(stretch[-1]))
            if one:
                stretch = [*stretch, one] if comparable else [one]
            key, scale = rubric.criterion_key, rubric.scale
            ceiling = human_ceiling(blind(key), one.grades, scale) if one else None
            measured.append(
                MeasuredVersion(
                    **{name: getattr(past, name) for name in PastVersion.__dataclass_fields__},
                    run=one.run.id if one else None,
                    judge=one.run.judge_name if one else None,
                    alignment=one.alignment if one else None,
                    comparable=comparable,
                    ceiling=ceiling,
                    gain=_gain(db, version),
                )
            )
        if found and (last := found[-1]):
            flat = flat_versions([one.alignment.linear for one in stretch])
            criterion, ceiling = versions[-1].rubric.criterion_key, measured[-1].ceiling
            advice = advice_from(db, criterion, last.grades, last.alignment, ceiling, flat)
        else:
            advice = advise(None, at_ceiling=False, looks=0, flat=0)
    if measured and (gain := measured[-1].gain) and gain.standing == "overturned":
        back = Fix("Go back", "rubric restore", gain.over)
        advice = Advice(None, Remark("Later grades show that the latest version is worse.", back))
    return AlignmentHistory(
        name=plain.name, archived=plain.archived, versions=measured, advice=advice
    )


def _measurements(db: Connection, versions: Sequence[RubricVersion]) -> list[_Measurement | None]:
    """Earlier versions go by the latest one's judge where they can, so that they compare."""
    found, judge = [], None
    for version in reversed(versions):
        found.append(one := _measurement(db, version, judge))
        judge = judge or (one.run.judge_name if one else None)
    return found[::-1]


def _measurement(db: Connection, version: RubricVersion, judge: str | None) -> _Measurement | None:
    for run in _runs_of(db, version, judge):
        cases = results.graded_by_both(db, run.id, version.id)
        if alignment := alignment_in(run, version.rubric, cases):
            return _Measurement(run, alignment, {case.response_key: case.grade for case in cases})
    return None


def _runs_of(db: Connection, version: RubricVersion, judge: str | None) -> list[Run]:
    """That judge's first, then refinement runs, then the newest."""
    used = runs.using(db, [version.id])
    return sorted(used, key=lambda r: (r.judge_name != judge, r.plan.mode is Mode.TESTING))


def _gain(db: Connection, version: RubricVersion) -> Gain | None:
    kept = reversed(proposals.on_criterion(db, version.rubric.criterion_key))
    source = next((one for one in kept if one.saved == version.label), None)
    if source is None or source.change.rubric.fingerprint != version.rubric.fingerprint:
        return None
    base = rubrics.by_id(db, [source.base_version_id])[source.base_version_id]
    proof = proof_of(source.change)
    if proof.verdict is ProofVerdict.BETTER:
        return Gain(over=base.label, standing="proven", proof=proof)
    later, rerun = _later_cases(db, source, base, version)
    proof = proof_of(source.change, later)
    standing = _LATER[proof.verdict]
    return Gain(
        over=base.label, standing=standing, proof=proof, later_cases=len(later), rerun=rerun
    )


def _later_cases(
    db: Connection, source: Proposal, base: RubricVersion, version: RubricVersion
) -> tuple[list[Regrade], str | None]:
    """The cases graded since that both versions have met, and how to have the others met."""
    judge, known = runs.get(db, source.run_id).judge_name, set(source.change.known_units)
    # By text, since a correction alone can be applied to, or lifted from, either version's run.
    met: dict[str, dict[str, tuple[int, GradedCase]]] = {}
    for one in (base, version):
        cases = met.setdefault(one.rubric.text_fingerprint, {})
        for run in _runs_of(db, one, judge):
            for case in graded_cases(db, run, one) if run.judge_name == judge else ():
                if case.unit not in known:
                    cases.setdefault(case.key, (run.id, case))
    old, new = (met[one.rubric.text_fingerprint] for one in (base, version))
    was, now = (correction_for(one.rubric, judge) for one in (base, version))
    regrades = [
        replace(case, grade=case.under(was)).regraded(new[key][1].under(now))
        for key, (_, case) in old.items()
        if key in new
    ]
    reruns = (
        Fix("Run it", "rerun", run, rubric=lacking.label).command
        for lacking, has, other in ((base, old, new), (version, new, old))
        for key, (run, _) in other.items()
        if key not in has
    )
    return regrades, next(reruns, None)
