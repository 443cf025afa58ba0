"""How well raters agree, and what they should look at, from their grades alone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.domain.criterion import names_for, scale_of
from evenhand.domain.errors import EvenhandError
from evenhand.domain.names import canonical
from evenhand.domain.rating import FileRating
from evenhand.domain.reading import Reading
from evenhand.domain.scale import Scale
from evenhand.stats.alpha import LEVELS
from evenhand.stats.bands import reading
from evenhand.stats.grade_table import GradeTable, Integers, numbered
from evenhand.stats.proportion import wilson
from evenhand.stats.rater_differences import (
    Confusion,
    Leniency,
    RaterPair,
    confusions,
    leniencies,
    rater_pairs,
)
from evenhand.stats.reliability import ICC_FORMS, STATISTICS, Basis, reliability
from evenhand.stats.shares import CLASSES, TARGET, Shares, aim_in_words, class_counts, shares

NO_CRITERION = "overall"
DIVERGENT_ITEMS_LISTED = 100


@dataclass(frozen=True, slots=True)
class Opinion:
    rater: str
    grade: int
    reason: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class DivergentItem:
    case: str
    range: int
    grades: tuple[Opinion, ...]


@dataclass(frozen=True, kw_only=True)
class CriterionAgreement(Shares):
    scale: Scale
    raters: int
    cohen_kappa: float | None
    weighted_kappa: float | None
    fleiss_kappa: float | None
    alpha: dict[str, float | None]
    icc: dict[str, float | None]

    intervals: dict[str, tuple[float, float] | None]
    """At 95%. This and the next three go by keys such as "alpha.ordinal" and "icc.2,1"."""
    readings: dict[str, str]
    undefined: dict[str, str]
    """Why a figure is None."""
    used: dict[str, Basis]
    suited: str
    """The key of the figure that fits this data best."""
    left_out: int
    """Items with a single grade."""

    divergent_items: tuple[DivergentItem, ...]
    """The widest first."""
    pairs: tuple[RaterPair, ...]
    leniency: tuple[Leniency, ...]
    confusions: tuple[Confusion, ...]

    @property
    def statistics(self) -> tuple[str, ...]:
        """Those worth showing. Two grades leave no near miss for the rest to forgive."""
        return (
            ("cohen_kappa", "fleiss_kappa", "alpha.nominal") if self.scale.span == 1 else STATISTICS
        )

    def value(self, statistic: str) -> float | None:
        family, _, form = statistic.partition(".")
        found: float | None = getattr(self, family)[form] if form else getattr(self, family)
        return found


@dataclass(frozen=True, kw_only=True)
class Agreement:
    overall: Shares
    criteria: dict[str, CriterionAgreement]
    target: float
    not_blind: int = 0
    """Grades left out because the rater had seen the judge's or a colleague's."""
    reading: Reading | None = None
    """How the file was read, where the grades came from one."""

    @property
    def aim(self) -> str:
        """What the target asks of an item's grades, to follow "were"."""
        return aim_in_words(one.scale for one in self.criteria.values())

    @property
    def on_target(self) -> bool:
        """On every criterion. A criterion that could not be measured is not."""
        return bool(self.criteria) and all(one.on_target for one in self.criteria.values())


def measure_agreement(
    ratings: Iterable[FileRating],
    *,
    target: float = TARGET,
    listed: int | None = DIVERGENT_ITEMS_LISTED,
    groups: Mapping[str, str] | None = None,
    scale: Scale | None = None,
) -> Agreement:
    """`listed` caps each criterion's divergent items. `groups` goes by case.

    `scale` is for grades from a file. Without it, each criterion is a key that tells its own.
    """
    criteria = {}
    counts = np.zeros(CLASSES, np.int64)
    for name, own_scale, rows in _by_criterion(ratings, scale):
        items, cases = numbered(row.case for row in rows)
        raters, names = numbered(row.rater for row in rows)
        grades = np.fromiter((row.grade for row in rows), np.int64)
        table = GradeTable(items, raters, grades, own_scale)
        _refuse_faults(table, rows)
        together = numbered(groups.get(case, (case,)) for case in cases)[0] if groups else None
        divergent = _divergent_items(table, rows, cases, listed)
        criteria[name] = _measure(table, names, together, target, divergent)
        counts += class_counts(table)
    two_grades = all(one.scale.span == 1 for one in criteria.values() if one.items)
    overall = shares(counts, target, two_grades=two_grades)
    return Agreement(overall=overall, criteria=criteria, target=target)


def _by_criterion(
    ratings: Iterable[FileRating], scale: Scale | None
) -> list[tuple[str, Scale, list[FileRating]]]:
    as_typed: defaultdict[str, list[FileRating]] = defaultdict(list)
    for rating in ratings:
        as_typed[rating.criterion or NO_CRITERION].append(rating)
    merged: dict[str, tuple[str, list[FileRating]]] = {}
    for name in sorted(as_typed, key=lambda name: (-len(as_typed[name]), name)):
        merged.setdefault(canonical(name), (name, []))[1].extend(as_typed[name])
    found = [merged[key] for key in sorted(merged)]
    if scale:
        return [(name, scale, rows) for name, rows in found]
    names = names_for(key for key, _ in found)
    return [(names[key], scale_of(key), rows) for key, rows in found]


def _refuse_faults(table: GradeTable, rows: Sequence[FileRating]) -> None:
    if len(off_scale := np.flatnonzero(~np.isin(table.grade, table.scale.grades))):
        row = rows[off_scale[0]]
        raise EvenhandError(
            f"{row.rater!r} gave case {row.case!r} the grade {row.grade}; use {table.scale.choices}"
        )
    if len(repeats := table.repeats()):
        row = rows[repeats[0]]
        raise EvenhandError(
            f"{row.rater!r} graded case {row.case!r} more than once; keep one of those grades"
        )


def _measure(
    table: GradeTable,
    names: Sequence[str],
    groups: Integers | None,
    target: float,
    divergent_items: tuple[DivergentItem, ...],
) -> CriterionAgreement:
    counts = class_counts(table)
    figures = reliability(table, names, groups)
    two_grades = table.scale.span == 1
    return CriterionAgreement(
        **vars(shares(counts, target, two_grades=two_grades)),
        scale=table.scale,
        raters=len(names),
        cohen_kappa=figures["cohen_kappa"].value,
        weighted_kappa=figures["weighted_kappa"].value,
        fleiss_kappa=figures["fleiss_kappa"].value,
        alpha={level: figures[f"alpha.{level}"].value for level in LEVELS},
        icc={form: figures[f"icc.{form}"].value for form in ICC_FORMS},
        intervals=_share_intervals(counts, two_grades)
        | {key: one.interval for key, one in figures.items()},
        readings={
            key: reading(key, one.value, one.interval)
            for key, one in figures.items()
            if one.value is not None
        },
        undefined={key: one.undefined for key, one in figures.items() if one.undefined},
        used={key: one.basis for key, one in figures.items() if one.basis},
        suited=_suited(len(names), two_grades),
        left_out=int((table.sizes == 1).sum()),
        divergent_items=divergent_items,
        pairs=rater_pairs(table, names),
        leniency=leniencies(table, names),
        confusions=confusions(table),
    )


def _suited(raters: int, two_grades: bool) -> str:
    if two_grades:
        return "cohen_kappa" if raters == 2 else "alpha.nominal"
    return "weighted_kappa" if raters == 2 else "alpha.ordinal"


def _share_intervals(counts: Integers, two_grades: bool) -> dict[str, tuple[float, float] | None]:
    exact, adjacent, divergent = counts.tolist()
    items = exact + adjacent + divergent
    return {
        "exact": wilson(exact / items, items) if items else None,
        "within_one": wilson((exact + adjacent) / items, items)
        if items and not two_grades
        else None,
    }


def _divergent_items(
    table: GradeTable, rows: Sequence[FileRating], cases: Sequence[str], listed: int | None
) -> tuple[DivergentItem, ...]:
    divergent = np.flatnonzero(table.ranges >= table.scale.divergent_range)
    by_case = sorted(divergent.tolist(), key=cases.__getitem__)
    items = np.array(by_case, np.int64)
    items = items[np.argsort(-table.ranges[items], kind="stable")][:listed]
    return tuple(
        DivergentItem(
            case=cases[item],
            range=int(table.ranges[item]),
            grades=opinions(Opinion(rows[e].rater, rows[e].grade, rows[e].reason) for e in entries),
        )
        for item, entries in zip(items, table.entries_of(items), strict=True)
    )


def opinions(given: Iterable[Opinion]) -> tuple[Opinion, ...]:
    """In the order that they are shown: the highest grade first."""
    return tuple(sorted(given, key=lambda opinion: (-opinion.grade, opinion.rater)))
