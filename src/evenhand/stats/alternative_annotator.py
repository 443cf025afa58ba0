"""The alternative annotator test (Calderon, Reichart and Dror 2025): can a judge replace a rater?

Each rater is left out in turn. On each of their cases, whichever of the rater and the judge is
nearer the other raters wins, and both win a tie. The judge beats that rater if a t-test shows that
the rater's lead in wins is under an allowance, and passes if it beats half of the raters.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

FEWEST_RATERS, FEWEST_CASES_EACH = 3, 30
ALLOWANCE = 0.15
"""The lead that a rater may have, since a judge is cheaper. The authors' for skilled ones."""
_FALSE_DISCOVERIES = 0.05

Pattern = tuple[int, tuple[tuple[str, int], ...]]
"""The judge's grade of a case, and each rater's."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AlternativeAnnotator:
    winning_rate: float
    """The share of the raters that the judge beats."""
    advantage: float
    """The chance that the judge is at least as near as a rater, on a case."""

    @property
    def passed(self) -> bool:
        return self.winning_rate >= 0.5


def alternative_annotator(
    cases: Mapping[Pattern, int], allowance: float = ALLOWANCE
) -> AlternativeAnnotator | None:
    """Takes how many cases have each pattern. None without three raters of 30 shared cases each."""
    leads: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for (judged, given), times in cases.items():
        for rater, own in given:
            if others := [grade for name, grade in given if name != rater]:
                lead = sum((judged - other) ** 2 - (own - other) ** 2 for other in others)
                leads[rater][(lead > 0) - (lead < 0)] += times
    tested = [counts for counts in leads.values() if counts.total() >= FEWEST_CASES_EACH]
    if len(tested) < FEWEST_RATERS:
        return None
    return AlternativeAnnotator(
        winning_rate=_discoveries([_p_value(counts, allowance) for counts in tested]) / len(tested),
        advantage=fmean(1 - counts[1] / counts.total() for counts in tested),
    )


def _p_value(leads: Counter[int], allowance: float) -> float:
    """Of a one-sided t-test that the mean lead is under the allowance."""
    cases = leads.total()
    mean = (leads[1] - leads[-1]) / cases
    error = math.sqrt(((leads[1] + leads[-1]) / cases - mean**2) / (cases - 1))
    if not error:
        return float(mean >= allowance)
    from scipy.special import stdtr  # Loading it would slow the start of every run.

    return float(stdtr(cases - 1, (mean - allowance) / error))


def _discoveries(p_values: list[float]) -> int:
    """Benjamini and Yekutieli's (2001) count, which holds although raters share cases."""
    tests = len(p_values)
    step = _FALSE_DISCOVERIES / tests / sum(1 / rank for rank in range(1, tests + 1))
    ranked = enumerate(sorted(p_values), 1)
    return max((rank for rank, p in ranked if p <= rank * step), default=0)
