"""Each rater over time, against the agreed grades and the other raters."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean

from sqlalchemy import Connection

from evenhand.domain.criterion import names_for, scale_of
from evenhand.domain.rating import UNNAMED_RATER, Occasion, Rating
from evenhand.domain.round import Kind
from evenhand.domain.scale import Scale
from evenhand.stats.drift import FALSE_ALARM_RATE, RECENT_ITEMS, Graded, Shift, shifts
from evenhand.store import grading, ratings, rounds
from evenhand.workflows.project.opening import WorkspaceLike, opened

_History = list[tuple[Rating, Graded]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Period:
    """Up to 15 grades in a row. Offsets above 0 are lenient."""

    until: datetime | None
    items: int
    against_agreed: float | None
    against_others: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class RaterDrift:
    rater: str
    criterion: str
    scale: Scale
    flagged: bool
    shift: Shift
    """Since the rater's last calibration round."""
    periods: tuple[Period, ...]


@dataclass(frozen=True, slots=True)
class DriftReport:
    raters: tuple[RaterDrift, ...]
    """Those flagged first."""


def rater_drift(*, workspace: WorkspaceLike = None) -> DriftReport:
    with opened(workspace, create=False) as store, store.reading() as db:
        calibrations = {one.id for one in rounds.every(db) if one.kind is Kind.CALIBRATION}
        histories = {c: _histories(db, c) for c in grading.raters_by_criterion(db)}
    current = {
        criterion: {rater: _since_calibration(one, calibrations) for rater, one in team.items()}
        for criterion, team in histories.items()
    }
    # A rater's tests on several criteria share one allowance for false alarms.
    tests = Counter(
        rater
        for team in current.values()
        for rater, shift in shifts(team).items()
        if shift.p_value is not None
    )
    rate = FALSE_ALARM_RATE / max(tests.values(), default=1)
    names = names_for(current)
    found = [
        RaterDrift(
            rater=rater,
            criterion=names[criterion],
            scale=scale_of(criterion),
            flagged=shift.flagged,
            shift=shift,
            periods=_periods(histories[criterion][rater]),
        )
        for criterion, team in current.items()
        for rater, shift in shifts(team, rate).items()
    ]
    return DriftReport(tuple(sorted(found, key=lambda d: (not d.flagged, d.rater, d.criterion))))


def _histories(db: Connection, criterion: str) -> dict[str, _History]:
    """Each rater's grades that have something to be measured against, oldest first."""
    found: defaultdict[str, _History] = defaultdict(list)
    for history in ratings.histories(db, criterion).values():
        agreed = [one.grade for one in history if one.occasion is Occasion.AGREED]
        # In a round even a known response is graded alone, which is what a refresher relies on.
        own = {one.rater: one for one in history if one.blind or one.occasion is Occasion.ROUND}
        own.pop(UNNAMED_RATER, None)
        for rater, rating in own.items():
            others = {name: other.grade for name, other in own.items() if name != rater}
            if agreed or others:
                graded = Graded(rating.grade, agreed[-1] if agreed else None, others)
                found[rater].append((rating, graded))
    return {rater: sorted(one, key=lambda pair: pair[0].id or 0) for rater, one in found.items()}


def _since_calibration(history: _History, calibrations: set[int]) -> list[Graded]:
    """Calibration is meant to move people, so it starts the count anew."""
    held = [r.occasion_id if r.occasion is Occasion.ROUND else None for r, _ in history]
    last = next((round for round in reversed(held) if round in calibrations), None)
    return [graded for _, graded in history[held.index(last) if last else 0 :]]


def _periods(history: _History) -> tuple[Period, ...]:
    ends = reversed(range(len(history), 0, -RECENT_ITEMS))
    return tuple(_period(history[max(0, end - RECENT_ITEMS) : end]) for end in ends)


def _period(history: _History) -> Period:
    graded: Sequence[Graded] = [one for _, one in history]
    return Period(
        until=history[-1][0].created_at,
        items=len(graded),
        against_agreed=_mean(one.grade - one.agreed for one in graded if one.agreed is not None),
        against_others=_mean(
            one.grade - fmean(one.others.values()) for one in graded if one.others
        ),
    )


def _mean(offsets: Iterable[float]) -> float | None:
    every = list(offsets)
    return fmean(every) if every else None
