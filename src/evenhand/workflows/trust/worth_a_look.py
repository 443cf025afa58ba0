"""The cases most worth a look. They are picked, not drawn, so no estimate uses their grades."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from evenhand.domain.errors import EvenhandError
from evenhand.domain.result import Outcome, Result
from evenhand.store import runs
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.results.by_rubric import graded_parts
from evenhand.workflows.results.human_pass_rate import load_checks
from evenhand.workflows.trust.spot_checks import Sampled

USUAL_SIZE = 20


class Concern(StrEnum):
    """The most pressing first."""

    DISPUTED = "disputed"
    """Raters are two or more grades apart."""
    CONTRADICTED = "contradicted"
    """The judge and people are on opposite sides of the passing grade."""
    UNSTABLE = "unstable"
    """Its repeats got different grades."""
    BORDERLINE = "borderline"
    """One grade would change the outcome, and no one has graded it."""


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
    looks: list[Look] = []
    with opened(workspace, create=False) as store, store.reading() as db:
        found = runs.get(db, run)
        for part in graded_parts(db, found, rubric):
            sampled = Sampled.load(db, part)
            graded = load_checks(db, part.criterion, sampled.samples).blind
            awaited = {sampled.frame[key].case for key in sampled.sample_ids if key not in graded}
            looks += _looks(part.name, part.results, awaited)
    looks.sort(key=lambda look: [concern not in look.concerns for concern in Concern])
    return WorthALook(run=found.id, total=len(looks), cases=tuple(looks[: size or USUAL_SIZE]))


def _looks(rubric: str, results: Sequence[Result], awaited: Collection[str]) -> Iterator[Look]:
    by_case: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.grade is not None and result.case not in awaited:
            by_case[result.case].append(result)
    for case, repeats in by_case.items():
        if concerns := tuple(_concerns(repeats)):
            first = repeats[0]
            yield Look(
                case=case,
                rubric=rubric,
                position=first.position,
                utterance=first.utterance,
                concerns=concerns,
            )


def _concerns(repeats: Sequence[Result]) -> Iterator[Concern]:
    first = repeats[0]
    passing = first.passing_grade or 0
    if first.disputed:
        yield Concern.DISPUTED
    if first.human_grade and (first.human_grade >= passing) != (first.outcome is Outcome.PASSED):
        yield Concern.CONTRADICTED
    if len({repeat.grade for repeat in repeats}) > 1:
        yield Concern.UNSTABLE
    if first.human_grade is None and passing > 1 and first.grade in (passing, passing - 1):
        yield Concern.BORDERLINE
