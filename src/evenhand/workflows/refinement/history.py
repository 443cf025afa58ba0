"""A rubric's versions with the alignment of each, and whether to go on refining."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import Connection

from evenhand.domain.alignment import Alignment, Targets
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.grading_rules import correction_for
from evenhand.domain.proof import Proof, ProofVerdict
from evenhand.domain.proposal import Proposal, Regrade
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Mode
from evenhand.domain.stopping import Advice, advise, flat_versions
from evenhand.stats.ceiling import Ceiling
from evenhand.store import proposals, rubrics, runs
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.project.settings import load_settings
from evenhand.workflows.refinement.advice import advice_on, alignment_of, ceiling_of
from evenhand.workflows.refinement.candidates import proof_of
from evenhand.workflows.refinement.evidence import Evidence, GradedCase, graded_cases
from evenhand.workflows.rubrics.history import PastVersion, rubric_history

Standing = Literal["proven", "unproven", "confirmed", "overturned"]
_LATER: dict[ProofVerdict, Standing] = {
    ProofVerdict.BETTER: "confirmed",
    ProofVerdict.NOT_PROVEN: "unproven",
    ProofVerdict.WORSE: "overturned",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Gain:
    """What a refined version gained over the one that it came from, on unseen cases."""

    over: str
    standing: Standing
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
    ceiling: Ceiling | None
    gain: Gain | None


@dataclass(frozen=True, slots=True, kw_only=True)
class AlignmentHistory:
    name: str
    archived: bool
    versions: list[MeasuredVersion]
    """Oldest first."""
    advice: Advice


def alignment_history(name: str, *, workspace: WorkspaceLike = None) -> AlignmentHistory:
    """Uses today's human grades, and makes no calls."""
    plain, targets = rubric_history(name, workspace=workspace), load_settings().targets
    with opened(workspace) as store, store.reading() as db:
        versions = rubrics.history(db, plain.name)
        found = _best_evidence(db, versions)
        measured = [
            _measured(db, past, one, _gain(db, version), targets)
            for past, version, one in zip(plain.versions, versions, found, strict=False)
        ]
        evidence = found[-1] if found else None
        if evidence is None:
            advice = advise(None, at_ceiling=False, looks=0, flat=0)
        else:
            alike = (one.alignment for one in measured if one.judge == evidence.run.judge_name)
            flat = flat_versions([alignment.linear for alignment in alike if alignment])
            advice = advice_on(db, evidence, targets, flat)
    if (gain := measured[-1].gain) and gain.standing == "overturned":
        back = Fix("Go back", "rubric restore", gain.over)
        advice = Advice(None, Remark("Later grades show that the latest version is worse.", back))
    return AlignmentHistory(
        name=plain.name, archived=plain.archived, versions=measured, advice=advice
    )


def _measured(
    db: Connection,
    past: PastVersion,
    evidence: Evidence | None,
    gain: Gain | None,
    targets: Targets,
) -> MeasuredVersion:
    return MeasuredVersion(
        **{name: getattr(past, name) for name in PastVersion.__dataclass_fields__},
        run=evidence.run.id if evidence else None,
        judge=evidence.run.judge_name if evidence else None,
        alignment=alignment_of(evidence, targets) if evidence else None,
        ceiling=ceiling_of(db, evidence) if evidence else None,
        gain=gain,
    )


def _best_evidence(db: Connection, versions: Sequence[RubricVersion]) -> list[Evidence | None]:
    """Earlier versions go by the latest one's judge where they can, so that they compare."""
    found, judge = [], None
    for version in reversed(versions):
        found.append(evidence := next(_evidence(db, version, judge), None))
        judge = judge or (evidence.run.judge_name if evidence else None)
    return found[::-1]


def _evidence(db: Connection, version: RubricVersion, judge: str | None) -> Iterator[Evidence]:
    """From each of its runs that has human grades: that judge's first, then refinement runs."""
    used = runs.using(db, [version.id])
    for run in sorted(used, key=lambda r: (r.judge_name != judge, r.plan.mode is Mode.TESTING)):
        if cases := graded_cases(db, run, version):
            yield Evidence(run, version, cases)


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
        for evidence in _evidence(db, one, judge):
            for case in evidence.cases if evidence.run.judge_name == judge else ():
                if case.unit not in known:
                    cases.setdefault(case.key, (evidence.run.id, case))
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
