"""Two judges on the same responses: how near each comes to people, and at what cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from evenhand.domain.alignment import Alignment, Verdict
from evenhand.domain.judgement import Judgement
from evenhand.domain.result import Result
from evenhand.domain.rubric import Rubric
from evenhand.domain.run import Run
from evenhand.domain.run_figures import resampling_group
from evenhand.stats.change import Change, change
from evenhand.store.results import BothGrades
from evenhand.workflows.rubrics.validations import alignment_in


@dataclass(frozen=True, slots=True, kw_only=True)
class Entrant:
    run: int
    judge: str
    alignment: Alignment | None
    input_tokens: float | None
    """A case, as first paid for, even if this run took it from the cache. So are the next two."""
    output_tokens: float | None
    seconds: float | None
    """The median, since the first calls include loading and connecting."""

    @property
    def tokens(self) -> float | None:
        return None if self.input_tokens is None else self.input_tokens + (self.output_tokens or 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Contest:
    cases: int
    same_grade: float
    before: Entrant
    after: Entrant
    linear_alignment: Change | None
    """Paired, on the cases with a human grade."""
    good_enough: tuple[int, ...]
    """The runs whose judge is aligned, the one with fewer tokens first."""


def contest(
    runs: tuple[Run, Run],
    rubric: Rubric,
    pairs: Sequence[tuple[Result, Result]],
    answers: Sequence[Mapping[int, Judgement]],
) -> Contest:
    """`pairs` are one rubric's graded results. `answers` holds each run's, by position.

    Both judges are held to the second run's targets and passing grades.
    """
    rated = [(old, new) for old, new in pairs if new.human_grade is not None]
    groups, span = [resampling_group(new) for _, new in rated], rubric.scale.span
    entrants, closeness = [], []
    for side, run in enumerate(runs):
        cases = [
            BothGrades(one.case, "", one.group, grade, one.human_grade or 0, one.passing_grade)
            for one, grade in ((pair[1], pair[side].grade or 0) for pair in rated)
        ]
        closeness.append([1 - abs(one.grade - one.human_grade) / span for one in cases])
        paid = [answer for pair in pairs if (answer := answers[side].get(pair[side].position))]
        entrants.append(_entrant(run, alignment_in(runs[1], rubric, cases), paid))
    aligned = [e for e in entrants if e.alignment and e.alignment.verdict is Verdict.ALIGNED]
    old, new = closeness
    return Contest(
        cases=len(pairs),
        same_grade=fmean(first.grade == second.grade for first, second in pairs),
        before=entrants[0],
        after=entrants[1],
        linear_alignment=change(old, new, groups, span=1, step=1 / span) if rated else None,
        good_enough=tuple(e.run for e in sorted(aligned, key=lambda e: e.tokens or 0)),
    )


def _entrant(run: Run, alignment: Alignment | None, paid: Sequence[Judgement]) -> Entrant:
    counted = any(answer.input_tokens for answer in paid)
    return Entrant(
        run=run.id,
        judge=run.judge_name,
        alignment=alignment,
        input_tokens=fmean(answer.input_tokens for answer in paid) if counted else None,
        output_tokens=fmean(answer.output_tokens for answer in paid) if counted else None,
        seconds=median(answer.seconds for answer in paid) if paid else None,
    )
