"""Each rater over time, against the agreed grades and the other raters."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean

from sqlalchemy import Connection

from evenhand.domain.criterion import names_for, scale_of
from evenhand.domain.rating import UNNAMED_RATER, Occasion
from evenhand.domain.round import Kind
from evenhand.domain.scale import Scale
from evenhand.stats.drift import FALSE_ALARM_RATE, RECENT_ITEMS, Graded, Shift, shifts
from evenhand.store import grading, ratings, rounds
from evenhand.workflows.project.opening import WorkspaceLike, opened

_History = list[tuple[int, int | None, Graded]]
"""A rater's grades, each after its id and the round that it was given in."""
_MOST_PERIODS = 40


@dataclass(frozen=True, slots=True, kw_only=True)
class Period:
    """Up to 15 grades in a row, or a fortieth of a long history. Offsets above 0 are lenient."""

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
        periods = {
            (criterion, rater): _periods(db, history)
            for criterion, team in histories.items()
            for rater, history in team.items()
        }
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
            periods=periods[criterion, rater],
        )
        for criterion, team in current.items()
        for rater, shift in shifts(team, rate).items()
    ]
    return DriftReport(tuple(sorted(found, key=lambda d: (not d.flagged, d.rater, d.criterion))))


def _histories(db: Connection, criterion: str) -> dict[str, _History]:
    """Each rater's grades that have something to be measured against, oldest first."""
    agreed: dict[str, int] = {}
    grades: defaultdict[str, dict[str, int]] = defaultdict(dict)
    latest: defaultdict[str, dict[str, tuple[int, int | None]]] = defaultdict(dict)
    settled, in_round = Occasion.AGREED.value, Occasion.ROUND.value
    for number, key, rater, grade, blind, occasion, held in ratings.bare_grades(db, criterion):
        if occasion == settled:
            agreed[key] = grade
        # In a round even a known response is graded alone, which is what a refresher relies on.
        if (blind or occasion == in_round) and rater != UNNAMED_RATER:
            grades[key][rater] = grade
            latest[rater][key] = number, held if occasion == in_round else None
    found: defaultdict[str, _History] = defaultdict(list)
    for rater, own in latest.items():
        for key, (number, held) in own.items():
            others = grades[key].copy()
            grade = others.pop(rater)
            if others or key in agreed:
                found[rater].append((number, held, Graded(grade, agreed.get(key), others)))
    return {rater: sorted(history) for rater, history in found.items()}


def _since_calibration(history: _History, calibrations: set[int]) -> list[Graded]:
    """Calibration is meant to move people, so it starts the count anew."""
    held = [round for _, round, _ in history]
    last = next((round for round in reversed(held) if round in calibrations), None)
    return [graded for _, _, graded in history[held.index(last) if last else 0 :]]


def _periods(db: Connection, history: _History) -> tuple[Period, ...]:
    size = max(RECENT_ITEMS, math.ceil(len(history) / _MOST_PERIODS))
    parts = [history[max(0, end - size) : end] for end in range(len(history), 0, -size)][::-1]
    times = ratings.times(db, (part[-1][0] for part in parts))
    return tuple(_period([one for _, _, one in part], times[part[-1][0]]) for part in parts)


def _period(graded: Sequence[Graded], until: datetime) -> Period:
    return Period(
        until=until,
        items=len(graded),
        against_agreed=_mean(grade - agreed for grade, agreed, _ in graded if agreed is not None),
        against_others=_mean(
            grade - sum(others.values()) / len(others) for grade, _, others in graded if others
        ),
    )


def _mean(offsets: Iterable[float]) -> float | None:
    every = list(offsets)
    return fmean(every) if every else None
