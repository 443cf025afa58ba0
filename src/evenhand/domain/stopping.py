"""When to stop refining."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.domain.alignment import Alignment, Verdict
from evenhand.domain.fix import Fix, Remark

FLAT_ROUNDS = 3
WORN_AFTER = 5
"""Changes tested on the same cases. By five, the chance that noise has passed is up to 23%."""
LITTLE_TO_GAIN = Remark(
    "The judge is already about as close to the raters as they are to each other, so refining may "
    "have little left to gain.",
    Fix("To go further, bring the raters together", "calibrate start"),
)
_LEAST_RISE = 0.01
_NOT_MEASURED = Remark(
    "The latest version has not been measured against people.",
    Fix("Try it on a run that they have graded", "rerun"),
)

Stop = Literal["target", "ceiling", "worn", "flat", "budget"]


@dataclass(frozen=True, slots=True)
class Advice:
    stop: Stop | None
    """Why to stop; None to go on."""
    message: str


def advise(alignment: Alignment | None, *, at_ceiling: bool, looks: int, flat: int) -> Advice:
    """`alignment` is the latest version's. `flat` counts the last rounds that gained nothing."""
    if alignment is None:
        return Advice(None, _NOT_MEASURED)
    if alignment.verdict is Verdict.TOO_FEW_CASES:
        return Advice(
            None, Remark("Too few cases are graded to tell.", Fix("Grade 30 to 50", "grade"))
        )
    if alignment.verdict is Verdict.ALIGNED:
        return Advice(
            "target",
            "The judge has reached the target. Stop, and check it on 10 to 20 fresh cases.",
        )
    if at_ceiling:
        return Advice("ceiling", LITTLE_TO_GAIN)
    if looks >= WORN_AFTER:
        return Advice("worn", worn_message(looks))
    if flat >= FLAT_ROUNDS:
        return Advice(
            "flat",
            f"The last {flat} rounds showed no gain. Stop refining on these cases: grade more, "
            "try another judge, or rethink what the rubric asks.",
        )
    return Advice(
        None, Remark(alignment.reasons[0], Fix("Another round may help: refine again", "refine"))
    )


def worn_message(looks: int) -> str:
    return (
        f"These cases have tested {looks} changes, so one may pass by luck. "
        "Grade at least as many fresh cases as you have now before trusting another verdict."
    )


def flat_versions(linear: Sequence[float]) -> int:
    """How many of the last versions failed to beat the best before them by a point."""
    flat = 0
    for place in range(1, len(linear)):
        flat = 0 if linear[place] >= max(linear[:place]) + _LEAST_RISE else flat + 1
    return flat
