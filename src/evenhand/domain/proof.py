"""The verdict on a change to a rubric."""

from dataclasses import dataclass
from enum import StrEnum

_LIKELY = 0.75


class ProofVerdict(StrEnum):
    BETTER = "better"
    NOT_PROVEN = "not_proven"
    WORSE = "worse"


@dataclass(frozen=True, slots=True, kw_only=True)
class Proof:
    verdict: ProofVerdict
    cases: int
    groups: int
    gain: float
    """In linear alignment."""
    p_value: float
    """The chance of such a gain, were the change only noise."""
    chance_better: float
    """That it is closer to people on new cases, going by these cases alone."""
    kappa_held: bool
    """False when kappa really fell, or when every case now gets one grade."""
    more_grades: int | None
    """About how many more cases would prove this gain. None when more would not help."""


def is_likely(proof: Proof) -> bool:
    """Not proven, but likely enough to be worth using while more grades come in."""
    return proof.more_grades is not None and proof.chance_better >= _LIKELY
