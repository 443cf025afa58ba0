"""The results of two runs, case beside case."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from statistics import fmean

from sqlalchemy import Connection

from evenhand.domain.result import Outcome, Result
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Run
from evenhand.store import judgements, results, runs
from evenhand.workflows.results.by_rubric import versions_by_name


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Paired:
    pairs: list[Pair]
    unchecked: int
    """In both runs, but with an error or no outcome yet in one of them."""
    unmatched: int
    """In one run only, or skipped."""


def pair_up(before: Side, after: Side) -> Paired:
    by_id = before.run.plan.has_ids and after.run.plan.has_ids
    one_rubric = len(before.versions) == len(after.versions) == 1
    old, new = (_by_case(side, by_id=by_id, one_rubric=one_rubric) for side in (before, after))
    shared = [key for key in new if key in old]
    pairs = [Pair(Repeats(old[key]), Repeats(new[key])) for key in shared if old[key] and new[key]]
    return Paired(
        pairs=pairs,
        unchecked=len(shared) - len(pairs),
        unmatched=len(old) + len(new) - 2 * len(shared),
    )


def _by_case(side: Side, *, by_id: bool, one_rubric: bool) -> dict[Hashable, list[Result]]:
    rubrics = _rubric_keys(side, one_rubric)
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


def _rubric_keys(side: Side, one_rubric: bool) -> dict[str | None, Hashable]:
    """Rubrics meet by criterion, so that a refined copy stands beside its original."""
    keys: dict[str | None, Hashable] = {None: None}
    met: Counter[str] = Counter()
    for name, version in side.versions.items():
        criterion = "" if one_rubric else version.rubric.criterion_key
        met[criterion] += 1
        keys[name] = criterion, met[criterion]
    return keys
