"""The results of two runs, case beside case."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from statistics import fmean

from sqlalchemy import Connection

from evenhand.domain.result import Outcome, Result
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Run
from evenhand.domain.scale import Scale
from evenhand.store import judgements, results, runs
from evenhand.workflows.results.by_rubric import versions_by_name

_MOST_REWORDED = 0.1
"""A few questions may have been mended between runs. Past this share, the ids were reused."""


@dataclass(frozen=True, slots=True)
class Side:
    """One of the two runs."""

    run: Run
    versions: dict[str, RubricVersion]
    models: tuple[str, ...]
    results: list[Result]

    @classmethod
    def load(cls, db: Connection, run_id: int) -> "Side":
        run = runs.get(db, run_id)
        found = list(results.of_run(db, run))
        used = {result.rubric for result in found}
        versions = {name: v for name, v in versions_by_name(db, run).items() if name in used}
        return cls(run, versions, judgements.usage(db, run.id).models, found)

    def checked(self, rubrics: Collection[str | None]) -> list[Result]:
        return [
            result
            for result in self.results
            if result.rubric in rubrics and result.outcome in (Outcome.PASSED, Outcome.FAILED)
        ]

    @property
    def unchecked(self) -> int:
        return sum(result.outcome in (Outcome.ERROR, None) for result in self.results)

    def scale_of(self, rubrics: Iterable[str]) -> Scale | None:
        """The one that they all share."""
        scales = {self.versions[name].rubric.scale for name in rubrics}
        return scales.pop() if len(scales) == 1 else None


@dataclass(frozen=True, slots=True)
class Repeats:
    """The checked results of one case on one rubric. There is at least one."""

    results: list[Result]

    @property
    def first(self) -> Result:
        return self.results[0]

    @property
    def passed(self) -> float:
        return fmean(result.outcome is Outcome.PASSED for result in self.results)

    @property
    def grade(self) -> float | None:
        grades = [result.grade for result in self.results if result.grade is not None]
        return fmean(grades) if grades else None


@dataclass(frozen=True, slots=True)
class Pair:
    before: Repeats
    after: Repeats

    @property
    def same_response(self) -> bool:
        return self.before.first.response_key == self.after.first.response_key

    @property
    def grades(self) -> tuple[float, float] | None:
        old, new = self.before.grade, self.after.grade
        return None if old is None or new is None else (old, new)

    @property
    def reworded(self) -> bool:
        old, new = self.before.first.utterance, self.after.first.utterance
        return old != new and old.casefold().split() != new.casefold().split()


@dataclass(frozen=True, slots=True, kw_only=True)
class Paired:
    pairs: list[Pair]
    unchecked: int
    """In both runs, but with an error or no outcome yet in one of them."""
    unmatched: int
    """In one run only, or skipped."""
    strangers: int
    """Of those, the ones that share an id and ask something else."""


def pair_up(before: Side, after: Side) -> Paired:
    by_id = before.run.plan.has_ids and after.run.plan.has_ids
    old, new = (_by_case(side, by_id=by_id) for side in (before, after))
    shared = [key for key in new if key in old]
    pairs = [Pair(Repeats(old[key]), Repeats(new[key])) for key in shared if old[key] and new[key]]
    alike = [pair for pair in pairs if not pair.reworded]
    kept = pairs if len(pairs) - len(alike) <= _MOST_REWORDED * len(pairs) else alike
    strangers = len(pairs) - len(kept)
    return Paired(
        pairs=kept,
        unchecked=len(shared) - len(pairs),
        unmatched=len(old) + len(new) - 2 * (len(shared) - strangers),
        strangers=strangers,
    )


def shared_rubrics(before: Side, after: Side) -> dict[str, str]:
    """The first run's name for each of the second's rubrics that is on the same criterion."""
    old = {key: name for name, key in _rubric_keys(before).items() if name}
    return {name: old[key] for name, key in _rubric_keys(after).items() if name and key in old}


def _by_case(side: Side, *, by_id: bool) -> dict[Hashable, list[Result]]:
    rubrics = _rubric_keys(side)
    cases: dict[str, Hashable] = {}
    asked: Counter[str] = Counter()
    checked: dict[Hashable, list[Result]] = {}
    for result in side.results:
        if result.case not in cases:
            # Where ids are only positions, a sorted or shortened file would pair strangers.
            asked[result.utterance] += 1
            cases[result.case] = (
                result.case if by_id else (result.utterance, asked[result.utterance])
            )
        if result.outcome is not Outcome.SKIPPED:
            repeats = checked.setdefault((cases[result.case], rubrics[result.rubric]), [])
            if result.outcome in (Outcome.PASSED, Outcome.FAILED):
                repeats.append(result)
    return checked


def _rubric_keys(side: Side) -> dict[str | None, Hashable]:
    """Rubrics meet by criterion, so that a refined copy stands beside its original."""
    keys: dict[str | None, Hashable] = {None: None}
    met: Counter[str] = Counter()
    for name, version in side.versions.items():
        criterion = version.rubric.criterion_key
        met[criterion] += 1
        keys[name] = criterion, met[criterion]
    return keys
