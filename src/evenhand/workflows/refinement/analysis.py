"""Where a judge and people part ways."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import fmean

from evenhand.domain.alignment import is_offset
from evenhand.domain.rubric import Rubric
from evenhand.domain.scale import Scale
from evenhand.domain.wording import counted
from evenhand.workflows.refinement.evidence import Evidence, GradedCase

_LESSONS = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Boundary:
    """The line between two neighbouring grades, and the errors that cross it."""

    below: int
    lenient: int
    strict: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    case: str
    response_key: str
    utterance: str
    response: str
    grade: int
    rationale: str | None
    human_grade: int
    human_reason: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    cases: int
    sealed: int = 0
    """No case is kept back for good: each takes its turn at testing a change."""
    lenient: int
    strict: int
    major: int
    mean_gap: float
    """Above 0 the judge is more lenient than people."""
    boundaries: tuple[Boundary, ...]
    summary: str
    lessons: tuple[Lesson, ...]
    """The disagreements that teach most."""


def analysis_of(evidence: Evidence) -> Analysis:
    cases, scale, rubric = evidence.cases, evidence.scale, evidence.version.rubric
    lenient = sum(case.grade > case.human for case in cases)
    strict = sum(case.grade < case.human for case in cases)
    major = sum(case.gap >= scale.major_gap for case in cases)
    mean_gap = fmean(case.grade - case.human for case in cases)
    boundaries = tuple(_boundary(below, cases) for below in scale.grades[:-1])
    errors = (
        f"passes {lenient:,} that people failed, and fails {strict:,} that they passed."
        if scale.pass_fail
        else f"grades {lenient:,} higher than people and {strict:,} lower; {major:,} by "
        f"{scale.major_gap_in_words} grades or more. "
        f"{' '.join(_patterns(mean_gap, boundaries, scale))}"
    )
    return Analysis(
        cases=len(cases),
        lenient=lenient,
        strict=strict,
        major=major,
        mean_gap=mean_gap,
        boundaries=boundaries,
        summary=f"Of {counted(len(cases), 'case')}, the judge {errors}".strip(),
        lessons=tuple(_lesson(case, rubric) for case in _most_instructive(cases)[:_LESSONS]),
    )


def _most_instructive(cases: Iterable[GradedCase]) -> list[GradedCase]:
    """The disagreements, taking turns among kinds of error, the costliest kind first."""
    kinds = defaultdict(list)
    for case in sorted(cases, key=lambda c: (c.disputed, not c.reason, -c.gap, c.key)):
        if case.gap:
            kinds[case.human, case.grade > case.human].append(case)
    ranked = sorted(kinds.values(), key=lambda kind: -sum(case.gap for case in kind))
    in_turn = [case for turn in zip_longest(*ranked) for case in turn if case]
    # Where raters split, the fault may not be the judge's.
    return sorted(in_turn, key=lambda case: case.disputed)


def _boundary(below: int, cases: Sequence[GradedCase]) -> Boundary:
    return Boundary(
        below=below,
        lenient=sum(case.human <= below < case.grade for case in cases),
        strict=sum(case.grade <= below < case.human for case in cases),
    )


def _patterns(mean_gap: float, boundaries: Sequence[Boundary], scale: Scale) -> Iterable[str]:
    if is_offset(mean_gap, scale):
        direction = "lenient" if mean_gap > 0 else "strict"
        yield f"On average it is too {direction}, by {abs(mean_gap):.2f} of a grade."
    worst = max(boundaries, key=lambda line: line.lenient + line.strict)
    if worst.lenient or worst.strict:
        yield (
            f"The line between {worst.below} and {worst.below + 1} is crossed most: "
            f"{worst.lenient:,} upwards and {worst.strict:,} downwards."
        )


def _lesson(case: GradedCase, rubric: Rubric) -> Lesson:
    return Lesson(
        case=case.response.case,
        response_key=case.key,
        utterance=rubric.asked_in(case.response),
        response=case.response.text,
        grade=case.grade,
        rationale=case.rationale,
        human_grade=case.human,
        human_reason=case.reason,
    )
