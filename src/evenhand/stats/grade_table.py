"""Who gave which item which grade, in arrays whose size follows the number of grades alone."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from evenhand.domain.scale import ONE_TO_FIVE, Scale

Integers = NDArray[np.int64]
Label = TypeVar("Label", bound=Hashable)


@dataclass(frozen=True)
class GradeTable:
    """One entry for each grade. Items and raters are numbered from 0, without gaps."""

    item: Integers
    rater: Integers
    grade: Integers
    scale: Scale = ONE_TO_FIVE

    @classmethod
    def of(cls, items: Iterable[Hashable], raters: Iterable[str], grades: Iterable[int]) -> Self:
        return cls(numbered(items)[0], numbered(raters)[0], np.fromiter(grades, np.int64))

    @cached_property
    def tallies(self) -> Integers:
        """How often each item (row) got each grade (column)."""
        size, column = len(self.scale.grades), self.grade - self.scale.lowest
        cells = np.bincount(self.item * size + column, minlength=len(self.sizes) * size)
        return cells.reshape(-1, size)

    @cached_property
    def sizes(self) -> Integers:
        """How many grades each item has."""
        return np.bincount(self.item)

    @cached_property
    def ranges(self) -> Integers:
        """Each item's highest grade minus its lowest."""
        given = self.tallies > 0
        return np.asarray(self.scale.span - given[:, ::-1].argmax(axis=1) - given.argmax(axis=1))

    def entries_of(self, items: Integers) -> list[Integers]:
        """For each of these items, the places of its entries."""
        starts = self._starts[items]
        return [self._order[a:b] for a, b in zip(starts, starts + self.sizes[items], strict=True)]

    def matrix(self, items: Integers) -> tuple[Integers, Integers]:
        """The raters and the grades of items of one size: a row for each item, sorted by rater."""
        entries = self._order[self._starts[items, None] + np.arange(self.sizes[items[0]])]
        return self.rater[entries], self.grade[entries]

    def repeats(self) -> Integers:
        """The places of the entries whose rater had graded that item before."""
        same = (np.diff(self.item[self._order]) == 0) & (np.diff(self.rater[self._order]) == 0)
        return np.sort(self._order[1:][same])

    def even_items(self) -> Integers:
        """The items with one same number of grades: the number that gives most pairs to compare."""
        counts = np.bincount(self.sizes)
        sizes = np.arange(len(counts))
        pairs = counts * sizes * (sizes - 1)
        best = np.flatnonzero(pairs == pairs.max())[-1]
        return np.flatnonzero((self.sizes == best) & (self.sizes > 1))

    def panel_items(self) -> Integers:
        """Two or more items with the very same raters: the panel that gives the most pairs."""
        # A set of raters is known by the sum of a random 64-bit number for each of them.
        marks = np.random.default_rng(0).integers(2**63, size=int(self.rater.max()) + 1)
        panels = np.add.reduceat(marks[self.rater[self._order]], self._starts)
        _, first, counts = np.unique(panels, return_index=True, return_counts=True)
        pairs = np.where(counts > 1, counts * self.sizes[first] * (self.sizes[first] - 1), 0)
        if not pairs.any():
            return np.empty(0, np.int64)
        members = np.split(np.argsort(panels, kind="stable"), counts.cumsum()[:-1])
        tied: list[Integers] = [members[panel] for panel in np.flatnonzero(pairs == pairs.max())]
        return max(tied, key=self._nameless_rank)

    def _nameless_rank(self, items: Integers) -> list[int]:
        """Breaks ties by the grades alone, so that renaming raters changes no figure."""
        grades = self.matrix(items)[1]
        sums = (grades, grades.sum(axis=0), grades.sum(axis=1))
        return [grades.shape[1], int(grades.sum()), *(int((part**2).sum()) for part in sums)]

    @cached_property
    def _order(self) -> Integers:
        return np.asarray(np.lexsort((self.rater, self.item)))

    @cached_property
    def _starts(self) -> Integers:
        return np.asarray(self.sizes.cumsum() - self.sizes)


def numbered(labels: Iterable[Label]) -> tuple[Integers, list[Label]]:
    """A number for each label, and the distinct labels in the order of their numbers."""
    numbers: dict[Label, int] = {}
    column = np.fromiter((numbers.setdefault(label, len(numbers)) for label in labels), np.int64)
    return column, list(numbers)
