"""The alignment figures, all computed from a 5 by 5 table of human against judge's grades."""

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
from evenhand.domain.grade import GRADES, WIDEST_GAP
from evenhand.stats.bootstrap import percentile_interval, resampled_kinds
from evenhand.stats.kappa import weighted_kappa
from evenhand.stats.proportion import grouped_wilson, wilson

_GRADES = np.array(GRADES)
_SIZE = len(GRADES)
GAP = _GRADES[None, :] - _GRADES[:, None]
"""The judge's grade minus people's, for each cell of a table."""
CLOSENESS = 1 - np.abs(GAP) / WIDEST_GAP
_DEFAULT_TARGETS = Targets()

_Kind = tuple[tuple[int, int, int], ...]
"""A group's cases, as people's grade, the judge's and the passing grade. Equal groups are one."""


def measure_alignment(
    pairs: Iterable[GradePair], targets: Targets = _DEFAULT_TARGETS, *, passing_grade: int = 4
) -> Alignment:
    """Every figure, with its interval and the verdict. Needs at least one pair."""
    groups = _kinds(pairs, passing_grade)
    tables: Counter[tuple[int, ...]] = Counter()
    for kind, count in groups.items():
        tables[_flat_table(kind)] += count
    # Sorted, so that the order of the cases does not change the resamples.
    kinds, frequency = map(np.array, zip(*sorted(tables.items()), strict=True))
    kinds = kinds.reshape(-1, _SIZE, _SIZE)
    table = np.tensordot(frequency, kinds, 1)
    cases = int(table.sum())
    exact, linear = float(_share(table, GAP == 0)), float(_share(table, CLOSENESS))
    lenient, strict = int(table[GAP > 0].sum()), int(table[GAP < 0].sum())
    kappa = float(weighted_kappa(table))
    defined_kappa = None if np.isnan(kappa) else kappa
    constants = table.sum(axis=1) @ CLOSENESS / cases
    constant_grade, constant_linear = GRADES[int(constants.argmax())], float(constants.max())
    judge_mean, human_mean = (float(table.sum(axis=axis) @ _GRADES / cases) for axis in (0, 1))
    missed = rules.shortfalls(
        exact=exact,
        linear=linear,
        kappa=defined_kappa,
        constant_grade=constant_grade,
        constant_linear=constant_linear,
        mean_gap=judge_mean - human_mean,
        targets=targets,
    )
    return Alignment(
        cases=cases,
        exact=exact,
        linear=linear,
        within_one=float(_share(table, np.abs(GAP) <= 1)),
        lenient=lenient,
        strict=strict,
        net_bias=(lenient - strict) / (lenient + strict) if lenient + strict else 0.0,
        minor=int(table[np.abs(GAP) == 1].sum()),
        major=int(table[np.abs(GAP) > 1].sum()),
        weighted_kappa=defined_kappa,
        constant_grade=constant_grade,
        constant_linear=constant_linear,
        judge_mean=judge_mean,
        human_mean=human_mean,
        intervals=_intervals(table, kinds, frequency),
        confusion=tuple(map(tuple, table.tolist())),
        by_human_grade=_by_human_grade(table),
        at_passing_grade=_at_passing_grade(groups, passing_grade),
        undefined={"weighted_kappa": "grades do not vary"} if defined_kappa is None else {},
        band=rules.band(linear),
        targets=targets,
        verdict=rules.verdict(cases, missed),
        reasons=missed,
    )


def _kinds(pairs: Iterable[GradePair], passing_grade: int) -> Counter[_Kind]:
    members = defaultdict(list)
    for place, pair in enumerate(pairs):
        passing = passing_grade if pair.passing_grade is None else pair.passing_grade
        members[place if pair.group is None else pair.group].append(
            (pair.human, pair.judge, passing)
        )
    return Counter(tuple(sorted(cases)) for cases in members.values())


def _flat_table(kind: _Kind) -> tuple[int, ...]:
    counts = Counter((human, judge) for human, judge, _ in kind)
    return tuple(counts[human, judge] for human in GRADES for judge in GRADES)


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
    table: NDArray[np.integer], kinds: NDArray[np.integer], frequency: NDArray[np.integer]
) -> dict[str, Interval | None]:
    groups = int(frequency.sum())
    draws = resampled_kinds(kinds.reshape(len(kinds), -1), frequency).reshape(-1, _SIZE, _SIZE)
    cases = int(table.sum())

    # The bootstrap alone gives no width when every case agrees, so the shares use Wilson's.
    exact = float(_share(table, GAP == 0))
    variance = float(_share(draws, GAP == 0).var())
    effective = min(cases, exact * (1 - exact) / variance) if variance > 1e-12 else groups

    linear = float(_share(table, CLOSENESS))
    low, high = np.quantile(_share(draws, CLOSENESS), [0.025, 0.975]).tolist()
    # The same blind spot: gaps that were never seen could still occur this often.
    unseen = wilson(0.0, groups)[1] / WIDEST_GAP if high - low < 1e-12 else 0.0

    kappas = percentile_interval(weighted_kappa(draws)) if groups > 1 else None
    return {
        "exact": wilson(exact, effective),
        "linear": (max(0.0, min(low, linear) - unseen), min(1.0, max(high, linear) + unseen)),
        "weighted_kappa": kappas,
    }


def _by_human_grade(table: NDArray[np.integer]) -> dict[int, GradeAlignment]:
    return {
        grade: GradeAlignment(
            cases=int(row.sum()),
            exact=float(row[grade - 1] / row.sum()),
            linear=float(row @ CLOSENESS[grade - 1] / row.sum()),
            judge_mean=float(row @ _GRADES / row.sum()),
        )
        for grade, row in zip(GRADES, table, strict=True)
        if row.any()
    }
