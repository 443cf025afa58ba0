"""How the mean grade and the pass rate moved between two runs: case by case, or as samples."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from evenhand.domain.result import Outcome, Result
from evenhand.domain.run_figures import resampling_group
from evenhand.domain.scale import Scale
from evenhand.stats.change import Change, change
from evenhand.stats.proportion import effective_share
from evenhand.stats.unpaired import mean_difference, share_difference
from evenhand.workflows.results.pairs import Pair

_FEWEST_GROUPS = 6


@dataclass(frozen=True, slots=True, kw_only=True)
class Changes:
    mean_grade: Change | None
    """None without grades, on pass/fail, and across rubrics of different scales."""
    pass_rate: Change


def paired_changes(pairs: Sequence[Pair], scale: Scale | None) -> Changes:
    def of(rows: list[tuple[float, float, str]], span: float) -> Change:
        old, new, groups = zip(*rows, strict=True)
        return change(old, new, groups, span=span)

    grouped = [(pair, resampling_group(pair.after.first)) for pair in pairs]
    grades = [(*both, group) for pair, group in grouped if (both := pair.grades)]
    return Changes(
        mean_grade=of(grades, scale.span) if grades and scale and not scale.pass_fail else None,
        pass_rate=of([(p.before.passed, p.after.passed, group) for p, group in grouped], 1),
    )


def sampled_changes(
    before: Sequence[Result], after: Sequence[Result], scale: Scale | None
) -> Changes:
    """Takes checked results, at least one on each side."""
    passes, grades = zip(*map(_by_group, (before, after)), strict=True)
    old, new = (effective_share(Counter((sum(g), len(g)) for g in side)) for side in passes)
    enough = min(map(len, passes)) >= _FEWEST_GROUPS
    rate = _change(passes, share_difference(old, new) if old and new and enough else None)
    if not (scale and all(grades)) or scale.pass_fail:
        return Changes(mean_grade=None, pass_rate=rate)
    enough = min(map(len, grades)) >= _FEWEST_GROUPS
    mean = _change(grades, mean_difference(*grades) if enough else None)
    return Changes(mean_grade=mean, pass_rate=rate)


def _by_group(results: Sequence[Result]) -> tuple[list[list[float]], list[list[float]]]:
    passes: dict[str, list[float]] = defaultdict(list)
    grades: dict[str, list[float]] = defaultdict(list)
    for result in results:
        group = resampling_group(result)
        passes[group].append(result.outcome is Outcome.PASSED)
        if result.grade is not None:
            grades[group].append(result.grade)
    return list(passes.values()), list(grades.values())


def _change(
    sides: Sequence[list[list[float]]], tested: tuple[tuple[float, float], float] | None
) -> Change:
    before, after = (fmean(value for group in side for value in group) for side in sides)
    interval, p_value = tested or (None, 1.0)
    return Change(
        cases=sum(map(len, sides[1])),
        before=before,
        after=after,
        difference=after - before,
        interval=interval,
        p_value=p_value,
    )
