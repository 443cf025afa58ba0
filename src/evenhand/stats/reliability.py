"""Every chance-corrected figure for one criterion, each on the items that it can use."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.alpha import LEVELS, coincidences, krippendorff_alpha
from evenhand.stats.bootstrap import percentile_interval, resampled_kinds
from evenhand.stats.grade_table import GradeTable, Integers
from evenhand.stats.icc import Correlation, one_way_icc, two_way_icc
from evenhand.stats.kappa import cohen_kappa, fleiss_kappa, weighted_kappa

ICC_FORMS = ("1,1", "2,1", "3,1", "1,k", "2,k", "3,k")
STATISTICS = (
    "cohen_kappa",
    "weighted_kappa",
    "fleiss_kappa",
    *(f"alpha.{level}" for level in LEVELS),
    *(f"icc.{form}" for form in ICC_FORMS),
)
_Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True, kw_only=True)
class Basis:
    """The items that a statistic used."""

    items: int
    which: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Figure:
    """A value, or the reason why there is none."""

    value: float | None = None
    interval: tuple[float, float] | None = None
    basis: Basis | None = None
    undefined: str | None = None


_Figures = Iterator[tuple[str, Figure]]
_NO_VARIATION = "grades do not vary"


def reliability(
    table: GradeTable, names: Sequence[str], groups: Integers | None = None
) -> dict[str, Figure]:
    """A figure for each of `STATISTICS`. `groups` numbers the items that are resampled together."""
    shared = np.flatnonzero(table.sizes > 1)
    if len(shared) < 2:
        return dict.fromkeys(STATISTICS, Figure(undefined=_too_little(len(names), len(shared))))
    found = {
        **dict(_cohen(table, len(names), shared, groups)),
        **dict(_alpha(table, shared, groups)),
        **dict(_even(table, groups)),
        **dict(_panel(table, names)),
    }
    return {statistic: found[statistic] for statistic in STATISTICS}


def _too_little(raters: int, shared_items: int) -> str:
    if raters == 1:
        return "there is only one rater"
    return f"{'only one item' if shared_items else 'no item'} has two or more grades"


def _cohen(table: GradeTable, raters: int, shared: Integers, groups: Integers | None) -> _Figures:
    statistics = {"cohen_kappa": cohen_kappa, "weighted_kappa": weighted_kappa}
    if raters != 2:
        reason = f"it is for two raters, and there are {raters:,}"
        yield from dict.fromkeys(statistics, Figure(undefined=reason)).items()
        return
    size = len(table.scale.grades)
    first, second = table.matrix(shared)[1].T - table.scale.lowest
    # Which rater comes first follows the order of the rows, and must not steer the resampling.
    cells = min(
        first * size + second,
        second * size + first,
        key=lambda cells: np.bincount(cells, minlength=size**2).tolist(),
    )
    tables = _with_resamples(np.eye(size**2), cells, shared, groups)
    yield from _figures(statistics, tables, Basis(items=len(shared), which="graded by both raters"))


def _alpha(table: GradeTable, shared: Integers, groups: Integers | None) -> _Figures:
    statistics = {f"alpha.{level}": partial(krippendorff_alpha, level=level) for level in LEVELS}
    basis = Basis(items=len(shared), which="with two or more grades")
    return _figures(statistics, _coincidences(table, shared, groups), basis)


def _even(table: GradeTable, groups: Integers | None) -> _Figures:
    items = table.even_items()
    if len(items) < 2:
        figure = Figure(undefined="no two items have the same number of grades")
        yield from dict.fromkeys(("fleiss_kappa", "icc.1,1", "icc.1,k"), figure).items()
        return
    basis = Basis(items=len(items), which=f"with {table.sizes[items[0]]} grades")
    yield from _figures({"fleiss_kappa": fleiss_kappa}, _coincidences(table, items, groups), basis)
    yield from _correlations(one_way_icc, table.matrix(items)[1], basis)


def _panel(table: GradeTable, names: Sequence[str]) -> _Figures:
    items = table.panel_items()
    if not len(items):
        figure = Figure(undefined="no two items have the same raters")
        yield from ((f"icc.{form}", figure) for form in ICC_FORMS if not form.startswith("1"))
        return
    raters, grades = table.matrix(items)
    panel = sorted(names[rater] for rater in raters[0])
    who = "every rater" if len(panel) == len(names) else f"just {', '.join(panel)}"
    yield from _correlations(two_way_icc, grades, Basis(items=len(items), which=f"graded by {who}"))


def _correlations(
    icc: Callable[[Integers], dict[str, Correlation]], grades: Integers, basis: Basis
) -> _Figures:
    reason = "the items' mean grades vary too little" if np.ptp(grades) else _NO_VARIATION
    for form, (value, low, high) in icc(grades).items():
        yield f"icc.{form}", _figure(value, (low, high), basis, reason)


def _coincidences(table: GradeTable, items: Integers, groups: Integers | None) -> _Floats:
    # Rows compared as bytes, which is many times faster than numpy's `unique` along an axis.
    tallies = np.ascontiguousarray(table.tallies[items], dtype=np.int32)
    size = len(table.scale.grades)
    rows = tallies.view(f"V{tallies.itemsize * size}").ravel()
    _, first, patterns = np.unique(rows, return_index=True, return_inverse=True)
    vectors = coincidences(tallies[first]).reshape(-1, size**2)
    return _with_resamples(vectors, patterns, items, groups)


def _with_resamples(
    vectors: _Floats, patterns: Integers, items: Integers, groups: Integers | None
) -> _Floats:
    """The items' square table, then resampled ones. An item adds the vector of its pattern."""
    if groups is None:
        weights = np.bincount(patterns, minlength=len(vectors))
    else:
        labels, members = np.unique(groups[items], return_inverse=True)
        sums = np.zeros((len(labels), vectors.shape[1]))
        np.add.at(sums, members, vectors[patterns])
        vectors, weights = np.unique(sums.round(9), axis=0, return_counts=True)
    tables = np.vstack([weights @ vectors, resampled_kinds(vectors, weights)])
    size = math.isqrt(tables.shape[1])
    return tables.reshape(-1, size, size)


def _figures(
    statistics: Mapping[str, Callable[[_Floats], _Floats]], tables: _Floats, basis: Basis
) -> _Figures:
    for name, statistic in statistics.items():
        values = statistic(tables)
        yield name, _figure(float(values[0]), percentile_interval(values[1:]), basis, _NO_VARIATION)


def _figure(
    value: float, interval: tuple[float, float] | None, basis: Basis, reason: str
) -> Figure:
    if math.isnan(value):
        return Figure(undefined=reason, basis=basis)
    # An interval without width would claim a certainty that no sample can give.
    usable = interval is not None and interval[1] - interval[0] > 1e-9
    return Figure(value=value, interval=interval if usable else None, basis=basis)
