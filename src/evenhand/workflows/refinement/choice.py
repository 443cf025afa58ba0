"""Which of the candidates becomes the proposal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evenhand.domain.proposal import Attempt, Basis, Change, Lever
from evenhand.domain.rubric import Rubric
from evenhand.domain.wording import counted
from evenhand.stats.proof import gains_of, merits_with_noise
from evenhand.stats.shrinkage import shrunk
from evenhand.workflows.refinement.brief import Brief
from evenhand.workflows.refinement.candidates import Candidate
from evenhand.workflows.refinement.evidence import Evidence, GradedCase, units_of

_AS_GOOD = 0.01
"""In merit: a point of linear alignment, or 0.02 of kappa. A simpler change may give up this."""
_USUAL_MERITS = {Lever.WORDING: 0.06, Lever.CORRECTION: 0.03, Lever.EXAMPLES: 0.01}
_OWN_SPREAD, _SHARED_SPREAD = 0.02, 0.03
"""From the six tasks that docs/measurements/refinement.md settles the design on."""


@dataclass(frozen=True, slots=True)
class Choice:
    cases: Sequence[GradedCase]
    """Those that every candidate graded."""
    chosen: Candidate
    rivals: Sequence[Candidate]
    attempts: tuple[Attempt, ...]

    def change(self, rubric: Rubric, basis: Basis) -> Change:
        recipe, cases = self.chosen.recipe, self.cases
        corrected = recipe is None or rubric.correction is not None
        return Change(
            rubric=rubric,
            by=(*(recipe.by if recipe else ()), *[Lever.CORRECTION] * corrected),
            attempts=self.attempts,
            regrades=tuple(map(GradedCase.regraded, cases, self.chosen.grades_of(cases))),
            rivals=tuple(tuple(rival.grades_of(cases)) for rival in self.rivals),
            basis=basis,
        )


def choose(
    evidence: Evidence,
    brief: Brief,
    cases: Sequence[GradedCase],
    candidates: Sequence[Candidate],
    rejected: Mapping[str, str],
) -> Choice:
    """The simplest that is about as good as the best. Even a poor one: the user asked to see."""
    refused = {
        one.name: f"It lets {counted(more, 'more failure')} through."
        for one in candidates
        if brief.no_more_misses and (more := _more_misses(cases, one)) > 0
    }
    allowed = [one for one in candidates if one.name not in refused] or candidates
    merits = _likely_merits(evidence, cases, allowed)
    best = max(merits.values())
    least = best - min(_AS_GOOD, abs(best) / 2)
    good = (one for one in allowed if one.name in merits and merits[one.name] >= least)
    chosen = min(good, key=lambda one: (one.complexity, -merits[one.name]))
    human, before, attempts = [c.human for c in cases], [c.grade for c in cases], []
    for one in candidates:
        gain, kappa_gain = gains_of(human, before, one.grades_of(cases), evidence.scale)
        attempts.append(
            Attempt(
                name=one.name,
                gain=gain,
                kappa_gain=kappa_gain,
                rejected=refused.get(one.name),
                chosen=one is chosen,
            )
        )
    attempts += (Attempt(name=name, rejected=fault) for name, fault in rejected.items())
    return Choice(cases, chosen, [one for one in candidates if one is not chosen], tuple(attempts))


def _likely_merits(
    evidence: Evidence, cases: Sequence[GradedCase], candidates: Sequence[Candidate]
) -> dict[str, float]:
    """By name, of those that gained here, or of all if none did.

    On 50 cases, luck parts two candidates by more than their true merits do. So what each kind of
    change usually gains counts too, and less the more clearly the cases speak.
    """
    human, before = [case.human for case in cases], [case.grade for case in cases]
    grades = [one.grades_of(cases) for one in candidates]
    found, noise = merits_with_noise(human, before, grades, units_of(cases), evidence.scale)
    usual = list(map(_usual_merit, candidates))
    likely = shrunk(found, noise, usual, own_spread=_OWN_SPREAD, shared_spread=_SHARED_SPREAD)
    return {
        one.name: round(float(merit), 9)
        for one, merit, seen in zip(candidates, likely, found, strict=True)
        if seen > 0 or found.max() <= 0
    }


def _usual_merit(candidate: Candidate) -> float:
    by = candidate.recipe.by if candidate.recipe else ()
    # New wording leaves a correction nothing to add.
    corrects = candidate.corrected and Lever.WORDING not in by
    return sum(_USUAL_MERITS[one] for one in (*by, *[Lever.CORRECTION] * corrects))


def _more_misses(cases: Sequence[GradedCase], candidate: Candidate) -> int:
    return sum(
        (candidate.grades[case.key] >= case.passing_grade) - (case.grade >= case.passing_grade)
        for case in cases
        if case.human < case.passing_grade
    )
