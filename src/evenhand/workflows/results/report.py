"""A stored run with today's human grades, and all that follows from them."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from evenhand.domain import run_figures
from evenhand.domain.alignment import Alignment
from evenhand.domain.cost import Cost
from evenhand.domain.grading_rules import correction_for
from evenhand.domain.reading import Reading
from evenhand.domain.reasons import account
from evenhand.domain.result import Counts, Outcome, Result
from evenhand.domain.run import Draw, Mode, Status
from evenhand.domain.run_figures import CaseConsistency, Latency, RubricFigures
from evenhand.domain.spot_check import HumanPassRate
from evenhand.domain.validation import Trust
from evenhand.stats.ceiling import Ceiling, human_ceiling
from evenhand.store import judgements, ratings, runs
from evenhand.store import results as stored_results
from evenhand.store.judgements import Usage
from evenhand.store.workspace import Workspace
from evenhand.workflows.judging.cost import cost_of_run
from evenhand.workflows.results import gate, human_pass_rate
from evenhand.workflows.results.by_rubric import Graded, parts_of, versions_by_name
from evenhand.workflows.results.columns import read_column
from evenhand.workflows.results.data_frame import data_frame
from evenhand.workflows.results.gate import Demands, Gate
from evenhand.workflows.results.next_step import NextStep, next_steps
from evenhand.workflows.results.slices import Slice, slices_of
from evenhand.workflows.results.trust_status import on_record, trust_of
from evenhand.workflows.rubrics.validations import alignment_in, targets_of

if TYPE_CHECKING:
    from pandas import DataFrame

_NO_DEMANDS = Demands()
_MOST_TOLD = 20


@dataclass(frozen=True, slots=True)
class PassRate:
    judge: float | None
    human: HumanPassRate | None
    """What people would give, from spot checks."""


@dataclass(frozen=True, kw_only=True)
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
    sample: Draw | None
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
    rerun_of: int | None
    earlier_alignment: dict[str, Alignment]
    """In the run that this one repeats."""
    ceiling: dict[str, Ceiling]
    """Where several people graded the same responses."""
    trust: dict[str, Trust]
    """Whether this judge has been measured against people on this rubric."""
    by: str | None
    slices: dict[str, dict[str, Slice]]
    """For each value of the column `by`."""
    next_steps: tuple[NextStep, ...]
    usage: Usage
    cost: Cost
    """What this run paid. Answers from the cache cost it nothing."""
    agent_seconds: Latency | None
    notices: tuple[str, ...]
    reading: Reading | None = None
    """How the cases were read."""
    ratings_reading: Reading | None = None
    """Likewise, for a file of ratings that was read just now."""
    consistency: list[CaseConsistency] = field(repr=False)
    results: list[Result] = field(repr=False)
    """In the file's order."""
    _workspace: InitVar[str] = ""
    """No field, since it may hold a password."""

    def __post_init__(self, _workspace: str) -> None:
        object.__setattr__(self, "_workspace", _workspace)

    def assert_passed(self) -> None:
        """For a test: unless the gate holds, fail with what was asked, answered and why."""
        __tracebackhide__ = True  # pytest then points at the caller's line.
        if self.gate.passed and not self.gate.asked:
            raise AssertionError(f"Run {self.run} was held to no demand, so it could not fail.")
        if self.gate.passed:
            return
        faults = [r for r in self.results if r.outcome not in (Outcome.PASSED, Outcome.SKIPPED)]
        # In a run that measures the judge, a low grade is no fault.
        faults = [r for r in faults if self.mode is Mode.TESTING or r.grade is None]
        told = [account(result, self.stopped_by) for result in faults[:_MOST_TOLD]]
        if len(faults) > _MOST_TOLD:
            told.append(f"And {len(faults) - _MOST_TOLD:,} more.")
        raise AssertionError("\n\n".join([" ".join(self.gate.reasons), *told]))

    def to_pandas(self) -> "DataFrame":
        """A row for each result, with your file's own columns. It needs pandas."""
        return data_frame(vars(self)["_workspace"], self.run, self.results)


def build_report(
    store: Workspace,
    run_id: int | None,
    demands: Demands = _NO_DEMANDS,
    targets: Mapping[str, float] | None = None,
    *,
    by: str | None = None,
    texts: bool = True,
) -> RunReport:
    """`targets` stand in for the run's own, by the fields of `Targets`, in this report alone."""
    with store.reading() as db:
        run = runs.get(db, run_id)
        column = None if by is None else read_column(db, run, by)
        usage = judgements.usage(db, run.id)
        # Before the results, or a large run's grades would be in memory twice.
        recorded = {
            name: on_record(db, run, version.rubric, usage.models)
            for name, version in versions_by_name(db, run).items()
        }
        results = list(stored_results.of_run(db, run, texts=texts))
        parts = parts_of(db, run, results)
        cost = cost_of_run(db, run)
        aimed_at = replace(targets_of(run), **targets or {})
        rubrics = {part.name: _figures(part) for part in parts}
        alignment = {part.name: one for part in parts if (one := part.alignment(aimed_at))}
        ceilings = {part.name: ceiling for part in parts if (ceiling := _ceiling(db, part))}
        for name in ceilings.keys() & alignment.keys():
            alignment[name] = replace(alignment[name], replaces_rater=ceilings[name].replaces_rater)
        earlier = {part.name: one for part in parts if (one := _earlier_alignment(db, part))}
        by_people = {
            part.name: human_pass_rate.human_pass_rate(db, part.version, part.results)
            for part in parts
        }
        trust = {p.name: trust_of(db, p, recorded[p.name], alignment.get(p.name)) for p in parts}
        slices = slices_of(db, column, parts, results, aimed_at) if column else {}
        counts = run_figures.count(results)
        unchecked = [name for name, rate in by_people.items() if rate is None]
        steps = next_steps(db, run, parts, counts, rubrics, alignment, trust, unchecked)
    pending = len(results) - counts.total
    failures = [
        *gate.pass_rate_failures(demands, rubrics, results),
        *gate.alignment_failures(demands, rubrics, alignment),
        *human_pass_rate.human_pass_rate_failures(demands.min_human_pass_rate, by_people),
        *gate.validation_failures(demands, trust),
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
        sample=run.plan.sample,
        counts=counts,
        pending=pending,
        gate=gate.decide(demands, counts, pending, failures, stopped=bool(run.stopped_by)),
        stopped_by=run.stopped_by,
        rubrics=rubrics,
        pass_rate={
            name: PassRate(rubrics[name].counts.pass_rate, by_people[name]) for name in rubrics
        },
        alignment=alignment,
        rerun_of=run.rerun_of,
        earlier_alignment=earlier,
        ceiling=ceilings,
        trust=trust,
        by=by,
        slices=slices,
        next_steps=steps,
        usage=usage,
        cost=cost,
        agent_seconds=run_figures.latency(results),
        notices=(),
        reading=run.plan.reading,
        consistency=run_figures.consistency(results) if run.plan.repeat > 1 else [],
        results=results,
        _workspace=store.backend.location,
    )


def _figures(part: Graded) -> RubricFigures:
    corrected = correction_for(part.version.rubric, part.run.judge_name) is not None
    return run_figures.rubric_figures(
        part.results, part.version, passing_grade=part.passing_grade, corrected=corrected
    )


def _ceiling(db: Connection, part: Graded) -> Ceiling | None:
    shared = {
        result.response_key: result.grade
        for result in run_figures.distinct_cases(part.results)
        if result.raters > 1 and result.response_key and result.grade is not None
    }
    if not shared:
        return None
    blind = ratings.blind_grades(db, part.criterion)
    return human_ceiling(blind, shared, part.version.rubric.scale)


def _earlier_alignment(db: Connection, part: Graded) -> Alignment | None:
    """On the same criterion, and the same cases, by this run's targets and passing grades."""
    if part.run.rerun_of is None:
        return None
    earlier = runs.get(db, part.run.rerun_of)
    versions = runs.rubric_versions(db, earlier).values()
    alike = [version for version in versions if version.rubric.criterion_key == part.criterion]
    if not alike:
        return None
    version = max(alike, key=lambda one: one.rubric.name == part.version.rubric.name)
    passing = {r.case: r.passing_grade for r in part.results if r.grade is not None}
    cases = [
        case._replace(passing_grade=passing[case.case])
        for case in stored_results.graded_by_both(db, earlier.id, version.id)
        if case.case in passing
    ]
    return alignment_in(part.run, version.rubric, cases)
