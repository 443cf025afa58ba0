"""The alignment figures, all computed from a table of human against judge's grades."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from evenhand.domain import alignment as rules
from evenhand.domain.alignment import (
    Alignment,
    AtPassingGrade,
    GradeAlignment,
    GradePair,
    Interval,
    Targets,
)
from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.domain.scale_doubt import scale_doubt
from evenhand.stats.bootstrap import percentile_interval, resampled_kinds
from evenhand.stats.kappa import weighted_kappa
from evenhand.stats.proportion import grouped_wilson, wilson

_DEFAULT_TARGETS = Targets()

_Kind = tuple[tuple[int, int, int], ...]
"""A group's cases, as people's grade, the judge's and the passing grade. Equal groups are one."""


def measure_alignment(
    pairs: Iterable[GradePair],
    targets: Targets = _DEFAULT_TARGETS,
    *,
    scale: Scale = ONE_TO_FIVE,
    passing_grade: int | None = None,
) -> Alignment:
    """Every figure, with its interval and the verdict. Needs at least one pair."""
    if passing_grade is None:
        passing_grade = scale.usual_passing_grade
    grades, (gap, closeness) = np.array(scale.grades), _weights(scale)
    groups = _kinds(pairs, passing_grade)
    tables: Counter[tuple[int, ...]] = Counter()
    for kind, count in groups.items():
        tables[_flat_table(kind, scale)] += count
    # Sorted, so that the order of the cases does not change the resamples.
    kinds, frequency = map(np.array, zip(*sorted(tables.items()), strict=True))
    kinds = kinds.reshape(-1, *gap.shape)
    table = np.tensordot(frequency, kinds, 1)
    cases = int(table.sum())
    exact, linear = float(_share(table, gap == 0)), float(_share(table, closeness))
    lenient, strict = int(table[gap > 0].sum()), int(table[gap < 0].sum())
    kappa = float(weighted_kappa(table))
    defined_kappa = None if np.isnan(kappa) else kappa
    constants = table.sum(axis=1) @ closeness / cases
    constant_grade, constant_linear = scale.grades[int(constants.argmax())], float(constants.max())
    judge_mean, human_mean = (float(table.sum(axis=axis) @ grades / cases) for axis in (0, 1))
    missed = rules.shortfalls(
        exact=exact,
        linear=linear,
        kappa=defined_kappa,
        constant_grade=constant_grade,
        constant_linear=constant_linear,
        mean_gap=judge_mean - human_mean,
        targets=targets,
        scale=scale,
    )
    is_major = np.abs(gap) >= scale.major_gap
    doubt = scale_doubt(grades.repeat(table.sum(axis=1)).tolist(), scale)
    return Alignment(
        scale=scale,
        scale_doubt=doubt and f"{doubt.cause} If so, set `scale: {doubt.likely}` in the rubric.",
        cases=cases,
        exact=exact,
        linear=linear,
        within_one=float(_share(table, np.abs(gap) <= 1)) if scale.span > 1 else None,
        lenient=lenient,
        strict=strict,
        net_bias=(lenient - strict) / (lenient + strict) if lenient + strict else 0.0,
        minor=int(table[(gap != 0) & ~is_major].sum()),
        major=int(table[is_major].sum()),
        weighted_kappa=defined_kappa,
        constant_grade=constant_grade,
        constant_linear=constant_linear,
        judge_mean=judge_mean,
        human_mean=human_mean,
        intervals=_intervals(table, kinds, frequency, scale),
        confusion=tuple(map(tuple, table.tolist())),
        by_human_grade=_by_human_grade(table, scale),
        at_passing_grade=_at_passing_grade(groups, passing_grade),
        undefined={"weighted_kappa": "grades do not vary"} if defined_kappa is None else {},
        band=rules.band(linear),
        targets=targets,
        verdict=rules.verdict(cases, missed),
        reasons=missed,
    )


def _weights(scale: Scale) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """For each cell of a table: the judge's grade minus people's, and its linear alignment."""
    gap = -np.subtract.outer(scale.grades, scale.grades)
    return gap, 1 - np.abs(gap) / scale.span


def _kinds(pairs: Iterable[GradePair], passing_grade: int) -> Counter[_Kind]:
    kinds = Counter[_Kind]()
    members: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for (judge, human, group, passing), times in Counter(pairs).items():
        case = human, judge, passing_grade if passing is None else passing
        if group is None:
            kinds[(case,)] += times
        else:
            members[group] += [case] * times
    return kinds + Counter(tuple(sorted(cases)) for cases in members.values())


def _flat_table(kind: _Kind, scale: Scale) -> tuple[int, ...]:
    counts = Counter((human, judge) for human, judge, _ in kind)
    table = tuple(counts[human, judge] for human in scale.grades for judge in scale.grades)
    if sum(table) != len(kind):
        raise ValueError(f"Some of the grades {list(counts)} are not on the scale {scale}.")
    return table


def _at_passing_grade(groups: Counter[_Kind], passing_grade: int) -> AtPassingGrade:
    missed: Counter[tuple[float, int]] = Counter()
    alarms: Counter[tuple[float, int]] = Counter()
    for kind, count in groups.items():
        let_through = [judge >= passing for human, judge, passing in kind if human < passing]
        held_back = [judge < passing for human, judge, passing in kind if human >= passing]
        missed[sum(let_through), len(let_through)] += count
        alarms[sum(held_back), len(held_back)] += count
    return AtPassingGrade(
        passing_grade=passing_grade,
        people_failed=sum(cases * count for (_, cases), count in missed.items()),
        missed_failures=sum(int(wrong) * count for (wrong, _), count in missed.items()),
        people_passed=sum(cases * count for (_, cases), count in alarms.items()),
        false_alarms=sum(int(wrong) * count for (wrong, _), count in alarms.items()),
        intervals={
            "missed_failures": grouped_wilson(missed),
            "false_alarms": grouped_wilson(alarms),
        },
    )


def _share(tables: NDArray[np.number], weights: NDArray[np.generic]) -> NDArray[np.float64]:
    weighted = (tables * weights.astype(np.float64)).sum(axis=(-2, -1))
    return np.asarray(weighted / tables.sum(axis=(-2, -1)))


def _intervals(
    table: NDArray[np.integer],
    kinds: NDArray[np.integer],
    frequency: NDArray[np.integer],
    scale: Scale,
) -> dict[str, Interval | None]:
    groups, (gap, closeness) = int(frequency.sum()), _weights(scale)
    draws = resampled_kinds(kinds.reshape(len(kinds), -1), frequency).reshape(-1, *gap.shape)
    cases = int(table.sum())

    # The bootstrap alone gives no width when every case agrees, so the shares use Wilson's.
    exact = float(_share(table, gap == 0))
    variance = float(_share(draws, gap == 0).var())
    effective = min(cases, exact * (1 - exact) / variance) if variance > 1e-12 else groups

    linear = float(_share(table, closeness))
    low, high = np.quantile(_share(draws, closeness), [0.025, 0.975]).tolist()
    # The same blind spot: gaps that were never seen could still occur this often.
    unseen = wilson(0.0, groups)[1] / scale.span if high - low < 1e-12 else 0.0

    kappas = percentile_interval(weighted_kappa(draws)) if groups > 1 else None
    of_exact = wilson(exact, effective)
    of_linear = max(0.0, min(low, linear) - unseen), min(1.0, max(high, linear) + unseen)
    return {
        "exact": of_exact,
        # With two grades they are one figure.
        "linear": of_linear if scale.span > 1 else of_exact,
        "weighted_kappa": kappas,
    }


def _by_human_grade(table: NDArray[np.integer], scale: Scale) -> dict[int, GradeAlignment]:
    closeness = _weights(scale)[1]
    return {
        grade: GradeAlignment(
            cases=int(row.sum()),
            exact=float(row[grade - scale.lowest] / row.sum()),
            linear=float(row @ closeness[grade - scale.lowest] / row.sum()),
            judge_mean=float(row @ scale.grades / row.sum()),
        )
        for grade, row in zip(scale.grades, table, strict=True)
        if row.any()
    }
