"""Where a run fails: its figures for each value of a column, or for each period of its dates."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

from sqlalchemy import Connection

from evenhand.domain.alignment import FEWEST_CASES, Alignment, Interval, Targets
from evenhand.domain.result import Outcome, Result
from evenhand.domain.run import Mode
from evenhand.domain.run_figures import distinct_cases, resampling_group
from evenhand.domain.spot_check import HumanPassRate, frame_fingerprint, frame_of
from evenhand.stats.proportion import effective_share, wilson
from evenhand.stats.unpaired import LEVEL, Share, beyond_chance, chance_of_so_few, falls
from evenhand.store import results as stored_results
from evenhand.store import runs, samples
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.by_rubric import Graded, parts_of
from evenhand.workflows.results.columns import BLANK, Column, read_column
from evenhand.workflows.results.human_pass_rate import estimate, load_checks
from evenhand.workflows.rubrics.validations import targets_of

NO_RUBRIC = "(no rubric)"
_CHECKED = (Outcome.PASSED, Outcome.FAILED)
_Members = Mapping[str, list[Result]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Slice:
    cases: int
    """Those that passed or failed."""
    errors: int
    pass_rate: float | None
    """In a refinement run, at the grade at which `test` would gate."""
    interval: Interval | None
    worse: bool
    """Lower than the rest of the run or, for a period, than those before it, by more than chance
    would explain among so many slices."""
    human: HumanPassRate | None = None
    """What people would give, where enough of the run's spot checks fell here."""
    alignment: Alignment | None = None
    """Where enough cases have a human grade for a verdict."""
    judge_worse: bool = False
    """The judge is further from people than in the rest, by more than chance would explain."""
    case_ids: tuple[str, ...] = ()
    """Only of a slice so small that its rate gives their grades away."""


@dataclass(frozen=True, slots=True)
class SlicedRun:
    """What a page of slices needs, at half the cost of a whole report."""

    by: str
    slices: dict[str, dict[str, Slice]]
    pending: int
    awaiting_people: bool


def sliced_run(store: Workspace, run_id: int, by: str) -> SlicedRun:
    with store.reading() as db:
        run = runs.get(db, run_id)
        column = read_column(db, run, by)
        results = list(stored_results.of_run(db, run, texts=False))
        parts = parts_of(db, run, results)
        return SlicedRun(
            by,
            slices_of(db, column, parts, results, targets_of(run)),
            sum(result.outcome is None for result in results),
            any(one.human_grade is None for part in parts for one in distinct_cases(part.results)),
        )


def slices_of(
    db: Connection,
    column: Column,
    parts: Sequence[Graded],
    results: Sequence[Result],
    targets: Targets,
) -> dict[str, dict[str, Slice]]:
    """By rubric and value: the worst first or, for periods, the earliest."""
    found = {part.name: _of_rubric(db, column, part, targets) for part in parts}
    others = [r for r in results if r.rubric is None and r.outcome is not Outcome.SKIPPED]
    if others:
        found[NO_RUBRIC] = _rates(column, others, _members(column, others), _passed)

    def place(item: tuple[str, Slice]) -> tuple[object, ...]:
        value, one = item
        if column.period:
            return value == BLANK, value
        return one.pass_rate is None, one.pass_rate or 0, -one.cases, value

    return {name: dict(sorted(own.items(), key=place)) for name, own in found.items()}


def given_away(slices: Mapping[str, Mapping[str, Slice]]) -> set[tuple[str, str]]:
    """The case ids, each with its rubric, whose grades those slices all but show."""
    return {(case, n) for n, own in slices.items() for one in own.values() for case in one.case_ids}


def _passed(result: Result) -> float:
    return result.outcome is Outcome.PASSED


def _members(column: Column, results: Sequence[Result]) -> _Members:
    members = defaultdict(list)
    for result in results:
        for value in column.values[result.case]:
            members[value].append(result)
    return members


def _of_rubric(db: Connection, column: Column, part: Graded, targets: Targets) -> dict[str, Slice]:
    def would_pass(result: Result) -> float:
        return result.grade is not None and result.grade >= part.passing_grade_of(result)

    members, testing = _members(column, part.results), part.run.plan.mode is Mode.TESTING
    found = _rates(column, part.results, members, _passed if testing else would_pass)
    for value, rate in _by_people(db, part, members).items() if testing else ():
        found[value] = replace(found[value], human=rate)

    def closeness(result: Result) -> float:
        gap = (result.grade or 0) - (result.human_grade or 0)
        return 1 - abs(gap) / part.version.rubric.scale.span

    rated = distinct_cases(r for r in part.results if r.human_grade is not None)
    enough = {v: own for v, own in _members(column, rated).items() if len(own) >= FEWEST_CASES}
    further = beyond_chance(_shares(rated, enough, closeness)[1])
    for value, own in enough.items():
        alignment = replace(part, results=own).alignment(targets)
        found[value] = replace(found[value], alignment=alignment, judge_worse=value in further)
    return found


def _rates(
    column: Column, results: Sequence[Result], members: _Members, passed: Callable[[Result], float]
) -> dict[str, Slice]:
    checked = {v: [r for r in own if r.outcome in _CHECKED] for v, own in members.items()}
    shares, chances = _shares([r for r in results if r.outcome in _CHECKED], checked, passed)
    worse = _worse_periods(shares, chances) if column.period else beyond_chance(chances)
    found = {}
    for value, own in checked.items():
        share, cases = shares.get(value), dict.fromkeys(result.case for result in own)
        found[value] = Slice(
            cases=len(cases),
            errors=sum(result.outcome is Outcome.ERROR for result in members[value]),
            pass_rate=share[0] if share else None,
            interval=wilson(*share) if share else None,
            worse=value in worse,
            case_ids=tuple(cases) if len(cases) < FEWEST_CASES else (),
        )
    return found


def _worse_periods(shares: Mapping[str, Share], chances: Mapping[str, float]) -> set[str]:
    """After a lasting fall the rest is low too, so each also meets those before it alone."""
    periods = sorted(shares.keys() - {BLANK})
    fallen = falls([shares[period] for period in periods], level=LEVEL / 2)
    return beyond_chance(chances, LEVEL / 2) | set(compress(periods, fallen))


def _shares(
    every: Sequence[Result], members: _Members, score: Callable[[Result], float]
) -> tuple[dict[str, Share], dict[str, float]]:
    """Each slice's mean score, and the chance of one so far under the rest's."""
    whole = _share(every, score)
    shares = {value: share for value, own in members.items() if (share := _share(own, score))}
    chances = {}
    for value, share in shares.items():
        inside = len(members[value])
        if whole and (outside := len(every) - inside):
            mean = (whole[0] * len(every) - share[0] * inside) / outside
            chances[value] = chance_of_so_few(share, (mean, whole[1] * outside / len(every)))
    return shares, chances


def _share(results: Sequence[Result], score: Callable[[Result], float]) -> Share | None:
    if len({result.case for result in results if result.group is None}) == len(results):
        alone = Counter(map(score, results))
        return effective_share({(hits, 1): times for hits, times in alone.items()})
    groups: dict[str, tuple[float, int]] = {}
    for result in results:
        group = resampling_group(result)
        hits, size = groups.get(group, (0, 0))
        groups[group] = hits + score(result), size + 1
    return effective_share(Counter(groups.values()))


def _by_people(db: Connection, part: Graded, members: _Members) -> dict[str, HumanPassRate]:
    """A random sample of the run is a random sample of each slice too."""
    if not samples.exist(db, part.criterion):
        return {}
    drawn = samples.of_frame(db, part.criterion, frame_fingerprint(frame_of(part.results)))
    checks = load_checks(db, part.criterion, drawn)
    estimates = {
        value: estimate(db, part.criterion, frame_of(own), checks) for value, own in members.items()
    }
    return {value: found.rate for value, found in estimates.items() if found.rate}
