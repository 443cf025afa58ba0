"""A run's failed cases, under the kinds that they have been sorted into."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection

from evenhand.domain.failure import OTHER
from evenhand.domain.result import Outcome, Result
from evenhand.domain.rubric import Rubric
from evenhand.domain.run import Run
from evenhand.store import failures, results, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.by_rubric import versions_by_name

_OTHERS = "These fit none of the kinds, or came with no reason."


@dataclass(slots=True)
class Failed:
    """One rubric's failed cases, or those of the cases that have no rubric. Each counts once."""

    name: str | None
    rubric: Rubric | None
    results: dict[str, Result] = field(default_factory=dict)
    """By case."""
    checked: set[str] = field(default_factory=set)
    by_judge: set[str] = field(default_factory=set)

    @property
    def criterion(self) -> str:
        return self.rubric.criterion_key if self.rubric else ""


@dataclass(frozen=True, slots=True)
class Earlier:
    run: int
    count: int
    checked: int


@dataclass(frozen=True, slots=True, kw_only=True)
class FailureKind:
    name: str
    description: str
    rubric: str | None
    cases: list[str]
    positions: list[int]
    """Of the cases' results."""
    example: str | None
    """The reason given for the first case."""
    earlier: Earlier | None
    """In the latest earlier run whose failures were all sorted."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FailureCounts:
    rubric: str | None
    checked: int
    failed: int
    """People's grade decides where there is one, and else the judge's."""
    unsorted: int
    """Failed cases that are under no kind yet, not even "other"."""
    passed_by_people: int
    """The judge failed these, so they are left out."""
    failed_by_people: int
    """The judge did not fail these."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Failures:
    run: int
    kinds: list[FailureKind]
    """Rubric by rubric, largest first, and "other" last. One that has gone has no cases."""
    counts: list[FailureCounts]
    not_checked: int
    """Results that are errors, or still to come."""
    calls: int = 0
    """Made just now; in a dry run, about how many it would take."""
    usd: float | None = 0.0
    dry_run: bool = False
    saved_rubric: str | None = None

    @property
    def unsorted(self) -> int:
        return sum(one.unsorted for one in self.counts)


def failed_in(db: Connection, run: Run, every: Iterable[Result]) -> list[Failed]:
    versions = versions_by_name(db, run)
    parts: dict[str | None, Failed] = {}
    for result in every:
        if result.rubric not in parts:
            rubric = versions[result.rubric].rubric if result.rubric else None
            parts[result.rubric] = Failed(result.rubric, rubric)
        part = parts[result.rubric]
        by_judge, by_people = _failed_by(run, part.rubric, result)
        if (failed := by_judge if by_people is None else by_people) is not None:
            part.checked.add(result.case)
        if by_judge:
            part.by_judge.add(result.case)
        if failed:
            part.results.setdefault(result.case, result)
    return [part for part in parts.values() if part.checked]


def _failed_by(run: Run, rubric: Rubric | None, result: Result) -> tuple[bool | None, bool | None]:
    """By the judge, and by people, at the grade where `test` would gate. None for no verdict."""
    checked = result.outcome in (Outcome.PASSED, Outcome.FAILED)
    by_judge = result.outcome is Outcome.FAILED if checked else None
    if rubric is None:
        return by_judge, None
    least = run.plan.gating_grade(rubric, result.passing_grade)
    return (
        by_judge if result.grade is None else result.grade < least,
        None if result.human_grade is None else result.human_grade < least,
    )


def stored_failures(store: Workspace, run: int) -> Failures:
    with store.reading() as db:
        return failures_of(db, runs.get(db, run))


def failures_of(db: Connection, run: Run, every: Iterable[Result] = ()) -> Failures:
    """`every` is the run's results, where they have been loaded already."""
    found = failures.of_run(db, run.id)
    parts = failed_in(db, run, every or results.of_run(db, run, texts=False))
    tally, pending = results.tally(db, run.id)
    return Failures(
        run=run.id,
        kinds=[kind for part in parts for kind in _kinds(db, run, part, found)],
        counts=[
            FailureCounts(
                rubric=part.name,
                checked=len(part.checked),
                failed=len(part.results),
                unsorted=sum(one.position not in found for one in part.results.values()),
                passed_by_people=len(part.by_judge - part.results.keys()),
                failed_by_people=len(part.results.keys() - part.by_judge),
            )
            for part in parts
        ],
        not_checked=tally.error + pending,
    )


def _by_kind(part: Failed, found: dict[int, failures.Sorted]) -> dict[int | None, list[Result]]:
    members = defaultdict(list)
    for result in part.results.values():
        if result.position in found:
            members[found[result.position].kind_id].append(result)
    return members


def _is_whole(part: Failed, found: dict[int, failures.Sorted]) -> bool:
    return all(result.position in found for result in part.results.values())


def _kinds(
    db: Connection, run: Run, part: Failed, found: dict[int, failures.Sorted]
) -> list[FailureKind]:
    members = _by_kind(part, found)
    # Counts of a part would not stand beside counts of a whole.
    before = _before(db, run, part.criterion) if _is_whole(part, found) else {}
    kinds = [(k.id, k.name, k.description) for k in failures.kinds(db, part.criterion)]
    kinds.sort(key=lambda kind: -len(members[kind[0]]))
    return [
        FailureKind(
            name=name,
            description=description,
            rubric=part.name,
            cases=[one.case for one in members[key]],
            positions=[one.position for one in members[key]],
            example=next(filter(None, (found[one.position].reason for one in members[key])), None),
            earlier=before.get(key),
        )
        for key, name, description in [*kinds, (None, OTHER, _OTHERS)]
        if members[key] or (key is not None and key in before)
    ]


def _before(db: Connection, run: Run, criterion: str) -> dict[int | None, Earlier]:
    """For each kind that was met then. Cases of a kind named since may have been under "other"."""
    while (number := failures.run_before(db, run.id, criterion)) is not None:
        run, found = runs.get(db, number), failures.of_run(db, number)
        for part in failed_in(db, run, results.of_run(db, run, texts=False)):
            if part.criterion == criterion and _is_whole(part, found):
                members = _by_kind(part, found).items()
                return {key: Earlier(number, len(own), len(part.checked)) for key, own in members}
    return {}
