"""The ways to make a new text for a rubric, and the folds that let every case test them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from evenhand.domain.proposal import Edit, Lever
from evenhand.domain.rubric import Rubric
from evenhand.workflows.refinement.evidence import GradedCase

FOLDS = 3
"""More would let each text learn from more cases, at one long call to the proposer apiece."""


@dataclass(frozen=True, slots=True)
class Recipe:
    """With neither wording nor examples it is a fixed text: the present one, or a hand edit."""

    wording: int | None = None
    """The number of the attempt at writing it afresh, from 0."""
    examples: bool = False

    @property
    def by(self) -> tuple[Lever, ...]:
        return (Lever.EXAMPLES,) * self.examples + (Lever.WORDING,) * (self.wording is not None)


@dataclass(frozen=True, slots=True)
class Draft:
    """A text that a recipe made, with the reasons for its changes."""

    rubric: Rubric
    edits: tuple[Edit, ...] = ()


def recipes_for(by: frozenset[Lever], attempts: range) -> list[Recipe]:
    """The most promising first, since a small budget drops them from the end."""
    wordings = attempts if Lever.WORDING in by else range(0)
    alone = [Recipe(wording=attempt) for attempt in wordings]
    if Lever.EXAMPLES not in by:
        return alone
    together = [Recipe(wording=attempt, examples=True) for attempt in wordings]
    return [*alone[:1], Recipe(examples=True), *together[:1], *alone[1:], *together[1:]]


def folds_of(cases: Sequence[GradedCase]) -> list[set[str]]:
    """The units of each fold. A group stays whole, and folds get like sizes and like grades."""
    grades = defaultdict(list)
    for case in cases:
        grades[case.unit].append(case.human)
    folds: list[set[str]] = [set() for _ in range(min(FOLDS, len(grades)))]
    sizes = [0] * len(folds)
    for unit in sorted(grades, key=lambda unit: (-len(grades[unit]), fmean(grades[unit]), unit)):
        smallest = sizes.index(min(sizes))
        folds[smallest].add(unit)
        sizes[smallest] += len(grades[unit])
    return folds
