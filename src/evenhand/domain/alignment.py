"""How well a judge agrees with people, and the verdict on it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from evenhand.domain.scale import ONE_TO_FIVE, Scale

Interval = tuple[float, float]

FEWEST_CASES = 15
LEAST_KAPPA = 0.6
WIDEST_MEAN_GAP = 1 / 12
"""As a share of the scale's span: a third of a grade on 1-5."""
# Figures are ratios of counts, so one that should equal its threshold may miss it by a bit.
_ROUNDING = 1e-9
_BANDS = ((0.9, "excellent"), (0.8, "very good"), (0.75, "good"), (0.6, "fair"), (0.0, "poor"))


class Verdict(StrEnum):
    ALIGNED = "aligned"
    NOT_ALIGNED = "not_aligned"
    TOO_FEW_CASES = "too_few_cases"


@dataclass(frozen=True, slots=True)
class Targets:
    linear: float = 0.8
    exact: float | None = None


class GradePair(NamedTuple):
    """One distinct case with both grades."""

    judge: int
    human: int
    group: str | None
    """None for a case that stands alone."""
    passing_grade: int | None = None
    """The case's own, if it has one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GradeAlignment:
    """The cases to which people gave one grade."""

    cases: int
    exact: float
    linear: float
    judge_mean: float


@dataclass(frozen=True, slots=True, kw_only=True)
class AtPassingGrade:
    """The mistakes that a gate on this judge would make."""

    passing_grade: int
    """The grade at which `test` would gate, for the cases that name none."""
    people_failed: int
    missed_failures: int
    """Of those, the ones that the judge passed."""
    people_passed: int
    false_alarms: int
    """Of those, the ones that the judge failed."""
    intervals: dict[str, Interval | None]
    """95% intervals for the shares `missed_failures` and `false_alarms`. None with no such case."""

    @property
    def missed_share(self) -> float | None:
        return self.missed_failures / self.people_failed if self.people_failed else None

    @property
    def false_alarm_share(self) -> float | None:
        return self.false_alarms / self.people_passed if self.people_passed else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Alignment:
    cases: int
    exact: float
    linear: float
    within_one: float | None
    """None on pass/fail, where every grade is within one of every other."""
    lenient: int
    strict: int
    net_bias: float
    minor: int
    major: int
    weighted_kappa: float | None
    constant_grade: int
    constant_linear: float
    judge_mean: float
    human_mean: float
    intervals: dict[str, Interval | None]
    """95% intervals for `exact`, `linear` and `weighted_kappa`."""
    confusion: tuple[tuple[int, ...], ...]
    """Counts: a row for each human grade, a column for each of the judge's, lowest first."""
    by_human_grade: dict[int, GradeAlignment]
    at_passing_grade: AtPassingGrade
    undefined: dict[str, str]
    """Why a figure is None, by its name."""
    band: str
    targets: Targets
    verdict: Verdict
    reasons: tuple[str, ...]
    """Each test that the judge missed, in words."""
    scale: Scale = ONE_TO_FIVE
    replaces_rater: bool | None = None
    """Whether it is shown to be as good as one of the raters. None without enough of them."""
    scale_doubt: str | None = None
    """Why people's grades seem to come from another scale, which would skew every figure."""

    @property
    def mean_gap(self) -> float:
        """Above 0 the judge is more lenient than people."""
        return self.judge_mean - self.human_mean


def band(linear: float) -> str:
    return next(name for floor, name in _BANDS if linear >= floor - _ROUNDING)


def is_offset(mean_gap: float, scale: Scale = ONE_TO_FIVE) -> bool:
    return abs(mean_gap) > WIDEST_MEAN_GAP * scale.span + _ROUNDING


def shortfalls(
    *,
    exact: float,
    linear: float,
    kappa: float | None,
    constant_grade: int,
    constant_linear: float,
    mean_gap: float,
    targets: Targets,
    scale: Scale = ONE_TO_FIVE,
) -> tuple[str, ...]:
    """The tests of an aligned judge that these figures miss."""
    missed = []
    # On pass/fail, linear and exact alignment are one figure, and kappa has nothing to weigh.
    alignment, name = (
        ("Agreement", "Kappa") if scale.pass_fail else ("Linear alignment", "Weighted kappa")
    )
    if linear <= constant_linear + _ROUNDING:
        verb = "beats" if linear < constant_linear - _ROUNDING else "matches"
        missed.append(
            f"The constant guess ({constant_linear:.1%}) {verb} the judge ({linear:.1%}): "
            f"always saying {scale.show(constant_grade)} is "
            f"{'closer' if verb == 'beats' else 'as close'} to people."
        )
    if linear < targets.linear - _ROUNDING:
        missed.append(f"{alignment} is {linear:.1%}, under the {targets.linear * 100:g}% target.")
    if targets.exact is not None and exact < targets.exact - _ROUNDING:
        missed.append(f"Exact alignment is {exact:.1%}, under the {targets.exact * 100:g}% target.")
    if kappa is None:
        missed.append(f"{name} is undefined, because the grades do not vary.")
    elif kappa < LEAST_KAPPA - _ROUNDING:
        missed.append(f"{name} is {min(kappa, 0.59):.2f}, under the {LEAST_KAPPA} needed.")
    if is_offset(mean_gap, scale):
        missed.append(_offset_in_words(mean_gap, scale))
    return tuple(missed)


def _offset_in_words(mean_gap: float, scale: Scale) -> str:
    side, allowed = "higher" if mean_gap > 0 else "lower", WIDEST_MEAN_GAP * scale.span
    if scale.pass_fail:
        return (
            f"The judge's pass rate is {abs(mean_gap) * 100:.1f} points {side} than people's; "
            f"{allowed * 100:.1f} are allowed."
        )
    part = {3: "a quarter", 4: "a third"}.get(scale.span, f"{allowed:.2f}")
    return (
        f"The judge grades {abs(mean_gap):.2f} {side} than people on average; "
        f"{part} of a grade is allowed."
    )


def verdict(cases: int, missed: tuple[str, ...]) -> Verdict:
    if cases < FEWEST_CASES:
        return Verdict.TOO_FEW_CASES
    return Verdict.NOT_ALIGNED if missed else Verdict.ALIGNED
