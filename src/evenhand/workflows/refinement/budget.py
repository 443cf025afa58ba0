"""How a refinement's calls are shared among candidates and the proof."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.sealing import SEALED_SHARE
from evenhand.workflows.refinement.evidence import GradedCase
from evenhand.workflows.refinement.split import Split

CALLS_TO_PROPOSE = 2
"""A reply that cannot be used is asked for once more."""
_FEWEST_TO_CHOOSE_ON = 30
_FEWEST_TO_PROVE_ON = 10


class OverBudget(EvenhandError):
    """Too few calls are allowed to try even one candidate."""


@dataclass(frozen=True, slots=True)
class Allowance:
    cases: Split
    """Those that will be judged. All of them, unless the budget is too small."""
    rewordings: int
    most_calls: int


def allow(parts: Split, budget: int, *, fixed: int, rewordings: int) -> Allowance:
    """`fixed` counts the candidates that cost no proposal. The proof is provided for first."""
    sealed = _first(parts.sealed, max(_FEWEST_TO_PROVE_ON, int(budget * SEALED_SHARE)))
    left = budget - len(sealed)
    share = (left - rewordings * CALLS_TO_PROPOSE) // max(1, fixed + rewordings)
    trial = _first(parts.open, max(_FEWEST_TO_CHOOSE_ON, share))
    each = len(trial) + CALLS_TO_PROPOSE
    affordable = min(rewordings, (left - fixed * len(trial)) // each)
    if affordable < min(1, rewordings):
        choosing = min(len(parts.open), _FEWEST_TO_CHOOSE_ON)
        least = fixed * choosing + min(1, rewordings) * (choosing + CALLS_TO_PROPOSE)
        proving = ceil(least * SEALED_SHARE / (1 - SEALED_SHARE))
        least += min(len(parts.sealed), max(_FEWEST_TO_PROVE_ON, proving))
        raise OverBudget(
            f"A budget of {budget:,} calls cannot pay for a candidate and its proof.",
            Fix(f"Raise it to {least:,} or more", budget=least),
            Fix("Or spend no calls, and fit a correction", by="correction"),
        )
    calls = len(sealed) + fixed * len(trial) + affordable * each
    return Allowance(Split(trial, sealed), affordable, calls)


def _first(cases: Sequence[GradedCase], most: int) -> list[GradedCase]:
    """Keys are fingerprints, so this is a random sample, and the same one every time."""
    kept = sorted(range(len(cases)), key=lambda place: cases[place].key)[:most]
    return [cases[place] for place in sorted(kept)]
