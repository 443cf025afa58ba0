"""A stored run with today's human grades, and all that follows from them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection

from evenhand.domain import run_figures
from evenhand.domain.alignment import Alignment, Targets
from evenhand.domain.grading_rules import correction_for
from evenhand.domain.result import Counts, Result
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Mode, Run, Status
from evenhand.domain.run_figures import CaseConsistency, Latency, RubricFigures
from evenhand.domain.spot_check import HumanPassRate
from evenhand.domain.validation import Trust
from evenhand.stats.alignment import measure_alignment
from evenhand.stats.ceiling import Ceiling, human_ceiling
from evenhand.store import judgements, ratings, runs
from evenhand.store import results as stored_results
from evenhand.store.judgements import Usage
from evenhand.store.workspace import Workspace, WorkspaceError
from evenhand.workflows.results import gate, human_pass_rate, validation
from evenhand.workflows.results.gate import Demands, Gate

_NO_DEMANDS = Demands()
_DEFAULT_TARGETS = Targets()


@dataclass(frozen=True, slots=True)
class PassRate:
    judge: float | None
    human: HumanPassRate | None
    """What people would give, from spot checks."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RunReport:
    """The dictionaries go by rubric name."""

    run: int
    mode: Mode
    name: str
    """Of the set."""
    status: Status
    created_at: datetime
    judge: str
    agent: str | None
    passing_grade: int
    """Of the cases that name none."""
    repeat: int
    counts: Counts
    pending: int
    """Results that have no outcome yet."""
    gate: Gate
    stopped_by: str | None
    """The fault that ended the run early."""
    rubrics: dict[str, RubricFigures]
    pass_rate: dict[str, PassRate]
    alignment: dict[str, Alignment]
    """Where there are human grades."""
    ceiling: dict[str, Ceiling]
    """Where several people graded the same responses."""
    trust: dict[str, Trust]
    """Whether this judge has been measured against people on this rubric."""
    usage: Usage
    agent_seconds: Latency | None
    notices: tuple[str, ...]
    consistency: list[CaseConsistency] = field(repr=False)
    results: list[Result] = field(repr=False)
    """In the file's order."""


def build_report(
    store: Workspace,
    run_id: int | None,
    targets: Targets = _DEFAULT_TARGETS,
    demands: Demands = _NO_DEMANDS,
) -> RunReport:
    with store.reading() as db:
        run = runs.get(db, run_id)
        results = list(stored_results.of_run(db, run))
        names = stored_results.rubric_names(db, run)
        versions = {names[key]: v for key, v in runs.rubric_versions(db, run).items()}
        by_rubric = _by_rubric(results, versions)
        ceilings = {
            name: ceiling
            for name, graded in by_rubric.items()
            if (ceiling := _ceiling(db, versions[name], graded))
        }
        usage = judgements.usage(db, run.id)
    rubrics = {name: _figures(run, versions[name], graded) for name, graded in by_rubric.items()}
    alignment = {
        name: measure_alignment(run_figures.grade_pairs(graded), targets)
        for name, graded in by_rubric.items()
        if any(result.grade and result.human_grade for result in graded)
    }
    with suppress(WorkspaceError):  # a read-only workspace can still be reported on
        validation.record_validations(store, run, alignment, usage.models)
    with store.reading() as db:
        by_people = {
            name: human_pass_rate.human_pass_rate(db, versions[name], graded)
            for name, graded in by_rubric.items()
        }
        trust = {
            name: validation.trust_of(db, run, versions[name], graded, usage.models)
            for name, graded in by_rubric.items()
        }
    counts = run_figures.count(results)
    pending = len(results) - counts.total
    failures = [
        *gate.pass_rate_failures(demands, counts),
        *gate.alignment_failures(demands, rubrics, alignment),
        *human_pass_rate.human_pass_rate_failures(demands.min_human_pass_rate, by_people),
        *validation.validation_failures(demands.validated, trust),
    ]
    return RunReport(
        run=run.id,
        mode=run.plan.mode,
        name=run.name,
        status=run.status,
        created_at=run.created_at,
        judge=run.judge_name,
        agent=run.plan.agent,
        passing_grade=run.plan.passing_grade,
        repeat=run.plan.repeat,
        counts=counts,
        pending=pending,
        gate=gate.decide(demands, counts, pending, failures),
        stopped_by=run.stopped_by,
        rubrics=rubrics,
        pass_rate={
            name: PassRate(rubrics[name].counts.pass_rate, by_people[name]) for name in rubrics
        },
        alignment=alignment,
        ceiling=ceilings,
        trust=trust,
        usage=usage,
        agent_seconds=run_figures.latency(results),
        notices=(),
        consistency=run_figures.consistency(results) if run.plan.repeat > 1 else [],
        results=results,
    )


def _by_rubric(
    results: Sequence[Result], versions: Mapping[str, RubricVersion]
) -> dict[str, list[Result]]:
    """Leaves out a rubric that no case met."""
    grouped: dict[str, list[Result]] = {name: [] for name in versions}
    for result in results:
        if result.rubric is not None:
            grouped[result.rubric].append(result)
    return {name: graded for name, graded in grouped.items() if graded}


def _figures(run: Run, version: RubricVersion, results: Sequence[Result]) -> RubricFigures:
    return run_figures.rubric_figures(
        results,
        version=version.label,
        criterion=version.rubric.criterion_key,
        corrected=correction_for(version.rubric, run.judge_name) is not None,
    )


def _ceiling(db: Connection, version: RubricVersion, results: Sequence[Result]) -> Ceiling | None:
    shared = {
        result.response_key: result.grade
        for result in run_figures.distinct_cases(results)
        if result.raters > 1 and result.response_key and result.grade
    }
    rubric = version.rubric
    if not shared:
        return None
    return human_ceiling(ratings.blind_grades(db, rubric.criterion_key), shared, rubric.scale)
