"""The cases most worth a look. They are picked, not drawn, so no estimate uses their grades."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import inf

from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading_rules import correction_for
from evenhand.domain.result import Outcome, Result
from evenhand.store import runs
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.results.by_rubric import Graded, graded_parts
from evenhand.workflows.results.human_pass_rate import load_checks
from evenhand.workflows.trust.spot_checks import Sampled

USUAL_SIZE = 20
_NEAR, _NEAREST_REACH = 1 / 8, 0.3
"""A score is near the passing line within this share of the span, or within this much."""


class Concern(StrEnum):
    """The most pressing first."""

    DISPUTED = "disputed"
    """Raters are far apart for the scale."""
    CONTRADICTED = "contradicted"
    """The judge and people are on opposite sides of the passing grade."""
    UNSTABLE = "unstable"
    """Its repeats got different grades."""
    BORDERLINE = "borderline"
    """It only just passed or failed, and no one has graded it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Look:
    case: str
    rubric: str
    position: int
    utterance: str
    concerns: tuple[Concern, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class WorthALook:
    run: int
    total: int
    cases: tuple[Look, ...]


def worth_a_look(
    run: int | None = None,
    *,
    size: int | None = None,
    rubric: str | None = None,
    workspace: WorkspaceLike = None,
) -> WorthALook:
    """The first `size` of them. It leaves out sampled cases that still await a blind grade."""
    if size is not None and size < 1:
        raise EvenhandError("The size must be 1 or more.")
    looks: list[tuple[Look, float]] = []
    with opened(workspace, create=False) as store, store.reading() as db:
        found = runs.get(db, run)
        for part in graded_parts(db, found, rubric):
            sampled = Sampled.load(db, part)
            graded = load_checks(db, part.criterion, sampled.samples).blind
            awaited = {sampled.frame[key].case for key in sampled.sample_ids if key not in graded}
            looks += _looks(part, awaited)
    looks.sort(key=lambda one: ([concern not in one[0].concerns for concern in Concern], one[1]))
    first = tuple(look for look, _ in looks[: size or USUAL_SIZE])
    return WorthALook(run=found.id, total=len(looks), cases=first)


def _looks(part: Graded, awaited: Collection[str]) -> Iterator[tuple[Look, float]]:
    """Each with its distance from the passing line."""
    by_case: defaultdict[str, list[Result]] = defaultdict(list)
    for result in part.results:
        if result.grade is not None and result.case not in awaited:
            by_case[result.case].append(result)
    for case, repeats in by_case.items():
        first = repeats[0]
        distance = _distance(part, first)
        if concerns := tuple(_concerns(repeats, distance)):
            look = Look(
                case=case,
                rubric=part.name,
                position=first.position,
                utterance=first.utterance,
                concerns=concerns,
            )
            yield look, distance


def _distance(part: Graded, result: Result) -> float:
    """From the passing line. Up to 1 is near it."""
    rubric, passing = part.version.rubric, result.passing_grade
    if passing is None or passing == rubric.scale.lowest:
        return inf
    if result.score is None:
        # On pass/fail every grade is next to the line, which tells nothing.
        next_to_it = result.grade in (passing, passing - 1) and not rubric.scale.pass_fail
        return 1 if next_to_it else inf
    correction = correction_for(rubric, part.run.judge_name)
    line = correction.score_to_earn(passing) if correction else passing - 0.5
    return round(abs(result.score - line) / max(_NEAREST_REACH, _NEAR * rubric.scale.span), 6)


def _concerns(repeats: Sequence[Result], distance: float) -> Iterator[Concern]:
    first = repeats[0]
    human, passed = first.human_grade, first.outcome is Outcome.PASSED
    if first.disputed:
        yield Concern.DISPUTED
    if human is not None and (human >= (first.passing_grade or 0)) != passed:
        yield Concern.CONTRADICTED
    if len({repeat.grade for repeat in repeats}) > 1:
        yield Concern.UNSTABLE
    if human is None and distance <= 1:
        yield Concern.BORDERLINE
