"""Figures that follow from a run's results by counting."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from statistics import fmean, median

from evenhand.domain.criterion import name_of
from evenhand.domain.result import Counts, Outcome, Result
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.scale import Scale


@dataclass(frozen=True, slots=True, kw_only=True)
class RubricFigures:
    """How a run went on one rubric."""

    version: str
    criterion: str
    scale: Scale
    passing_grade: int
    """The grade at which `test` would gate most of its cases."""
    corrected: bool
    """Whether the rubric's correction changed the judge's scale."""
    counts: Counts
    mean_grade: float | None
    grades: dict[int, int]
    """How many results got each grade."""
    awaiting_people: int
    """Cases that the judge has graded and no person has."""
    disputed: int
    not_blind: int
    """Cases with a human grade that was given after seeing another."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CaseConsistency:
    """What the repeats of one case gave."""

    case: str
    rubric: str | None
    grades: tuple[int, ...]
    passed: int
    failed: int
    responses: int
    """How many different ones."""
    steady: bool
    """Every repeat that was checked had the same grade and outcome."""


@dataclass(frozen=True, slots=True)
class Latency:
    """Of the agent, in seconds."""

    median: float
    slowest: float


def count(results: Iterable[Result]) -> Counts:
    outcomes = Counter(result.outcome for result in results)
    return Counts(**{outcome.value: outcomes[outcome] for outcome in Outcome})


def distinct_cases(results: Iterable[Result]) -> list[Result]:
    """One graded result for each case of one rubric: the first repeat that people graded too.

    An average of repeats would flatter a judge that is normally asked once.
    """
    chosen: dict[str, Result] = {}
    for result in results:
        first = chosen.get(result.case)
        is_better = first is None or (first.human_grade is None and result.human_grade is not None)
        if result.grade is not None and is_better:
            chosen[result.case] = result
    return list(chosen.values())


def against_people(result: Result) -> str:
    """What counts in a refinement run, of a result that the judge graded."""
    if result.grade is None or result.human_grade is None:
        return "graded"
    gap = result.grade - result.human_grade
    return "lenient" if gap > 0 else "strict" if gap < 0 else "aligned"


def resampling_group(result: Result) -> str:
    return f"case {result.case}" if result.group is None else f"group {result.group}"


def largest_disagreements(results: Iterable[Result], most: int = 3) -> list[Result]:
    """Of the results of one rubric."""

    def gap(result: Result) -> int:
        if result.grade is None or result.human_grade is None:
            return 0
        return abs(result.grade - result.human_grade)

    return nlargest(most, filter(gap, distinct_cases(results)), key=gap)


def rubric_figures(
    results: Sequence[Result], version: RubricVersion, *, passing_grade: int, corrected: bool
) -> RubricFigures:
    grades = [result.grade for result in results if result.grade is not None]
    cases = distinct_cases(results)
    return RubricFigures(
        version=version.label,
        criterion=name_of(version.rubric.criterion_key),
        scale=version.rubric.scale,
        passing_grade=passing_grade,
        corrected=corrected,
        counts=count(results),
        mean_grade=fmean(grades) if grades else None,
        grades=dict(sorted(Counter(grades).items())),
        awaiting_people=sum(case.human_grade is None for case in cases),
        disputed=sum(case.disputed for case in cases),
        not_blind=sum(case.blind is False for case in cases),
    )


def consistency(results: Iterable[Result]) -> list[CaseConsistency]:
    """For each case and rubric that was checked more than once."""
    repeats = defaultdict(list)
    for result in results:
        if result.outcome in (Outcome.PASSED, Outcome.FAILED):
            repeats[result.case, result.rubric].append(result)
    return [
        CaseConsistency(
            case=case,
            rubric=rubric,
            grades=tuple(r.grade for r in checked if r.grade is not None),
            passed=sum(r.outcome is Outcome.PASSED for r in checked),
            failed=sum(r.outcome is Outcome.FAILED for r in checked),
            responses=len({r.response_key for r in checked}),
            steady=len({(r.grade, r.outcome) for r in checked}) == 1,
        )
        for (case, rubric), checked in repeats.items()
        if len(checked) > 1
    ]


def latency(results: Iterable[Result]) -> Latency | None:
    timed = {(r.case, r.repeat): r.agent_seconds for r in results if r.agent_seconds is not None}
    return Latency(median(timed.values()), max(timed.values())) if timed else None
