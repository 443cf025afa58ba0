"""How a refinement's calls are shared among its recipes."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.workflows.refinement.evidence import GradedCase
from evenhand.workflows.refinement.recipes import FOLDS, Recipe

CALLS_TO_PROPOSE = 2
"""A reply that cannot be used is asked for once more."""
_FEWEST_TO_COMPARE_ON = 30


class OverBudget(EvenhandError):
    """Too few calls are allowed to try even one recipe."""


@dataclass(frozen=True, slots=True)
class Allowance:
    cases: list[GradedCase]
    """Those that will be judged. All of them, unless the budget is too small."""
    recipes: list[Recipe]
    most_calls: int
    proposer_calls: int = 0
    """Those of them that go to the proposer."""


def allow(
    cases: Sequence[GradedCase], recipes: Sequence[Recipe], rounds: int, budget: int
) -> Allowance:
    """Too small a budget first shrinks the sample of cases, and then drops recipes."""
    if not recipes:
        return Allowance(list(cases), [], 0)
    fewest = min(len(cases), _FEWEST_TO_COMPARE_ON)
    for count in range(len(recipes), 0, -1):
        fixed, each = _cost(recipes[:count], rounds)
        if (size := min(len(cases), (budget - fixed) // each)) >= fewest:
            return Allowance(_first(cases, size), list(recipes[:count]), fixed + each * size, fixed)
    fixed, each = _cost(recipes[:1], rounds)
    least = fixed + each * fewest
    raise OverBudget(
        f"A budget of {budget:,} calls cannot pay for one change and its test.",
        Fix(f"Raise it to {least:,} or more", budget=least),
        Fix("Or spend no calls, and fit a correction", by="correction"),
    )


def _cost(recipes: Sequence[Recipe], rounds: int) -> tuple[int, int]:
    """The calls to the proposer, and those to the judge for each case."""
    wordings = len({recipe.wording for recipe in recipes} - {None})
    # A further round first grades the cases that a text learned from, in each fold and for all.
    redrafting = wordings * (rounds - 1) * FOLDS
    final_text = any(recipe.by for recipe in recipes)
    proposing = wordings * rounds * (FOLDS + 1) * CALLS_TO_PROPOSE
    return proposing, len(recipes) + redrafting + final_text


def _first(cases: Sequence[GradedCase], most: int) -> list[GradedCase]:
    """Keys are fingerprints, so this is a random sample, and the same one every time."""
    kept = sorted(range(len(cases)), key=lambda place: cases[place].key)[:most]
    return [cases[place] for place in sorted(kept)]
