"""Whether the team is calibrated, how it got there, and whether a check is due."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from statistics import fmean

from sqlalchemy import Connection

from evenhand.domain.criterion import names_for, scale_of
from evenhand.domain.rating import UNNAMED_RATER
from evenhand.domain.round import Kind, Round
from evenhand.domain.scale import Scale
from evenhand.domain.wording import listed
from evenhand.stats.shares import aim_in_words
from evenhand.store import grading, rounds, rubrics
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.raters.due_checks import DAYS_BETWEEN_CHECKS, DueCheck, due_checks
from evenhand.workflows.raters.pool import in_use
from evenhand.workflows.raters.round_overview import RoundOverview, overview_of
from evenhand.workflows.raters.round_result import LeftOut, left_out, round_agreement
from evenhand.workflows.raters.team import active

FEWEST_FRESH_ITEMS = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class TrendPoint:
    """One round on one criterion. A round with fresh and discussed responses gives two."""

    round: int
    kind: Kind
    repeat_of: int | None
    closed_at: datetime
    fresh: bool
    items: int
    exact: float
    within_one: float | None
    """None on pass/fail, where the target is for `exact`."""
    on_target: bool
    alpha: float | None
    """Ordinal."""
    alpha_interval: tuple[float, float] | None

    @property
    def agreeing(self) -> float:
        return self.exact if self.within_one is None else self.within_one


@dataclass(frozen=True, slots=True, kw_only=True)
class CarryOver:
    """Ordinal alpha before a discussion, on the same responses after it, and on new ones."""

    before: float
    discussed: float
    fresh: float


@dataclass(frozen=True, slots=True, kw_only=True)
class CriterionStanding:
    scale: Scale
    calibrated: bool
    decided_by: int | None
    """The latest round with enough fresh responses."""
    trend: tuple[TrendPoint, ...]
    carry_over: CarryOver | None
    left_out: tuple[LeftOut, ...]
    """That round's raters who did not grade all its fresh responses blind."""
    absent: tuple[str, ...]
    """Those who grade on this criterion, and were not in that round."""

    @property
    def cause(self) -> str | None:
        """Why it is not calibrated."""
        if self.decided_by is None:
            return f"no round has had {FEWEST_FRESH_ITEMS} fresh responses"
        if not next(p for p in self.trend if p.fresh and p.round == self.decided_by).on_target:
            return f"round {self.decided_by} fell below the target"
        if untested := [str(one) for one in self.left_out if one.graded < FEWEST_FRESH_ITEMS]:
            return f"round {self.decided_by} has too few blind grades from {listed(untested)}"
        return None

    @property
    def omissions(self) -> str | None:
        """Whom the verdict does not fully speak for."""
        names = [*map(str, self.left_out), *(f"{name} (not in it)" for name in self.absent)]
        return f"Round {self.decided_by} leaves out {listed(names, 12)}." if names else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    calibrated: bool
    """On target on every criterion, on responses that the team had not discussed."""
    criteria: dict[str, CriterionStanding]
    carry_over: CarryOver | None
    """The mean of the criteria's."""
    due: tuple[DueCheck, ...]
    rounds: tuple[RoundOverview, ...]

    @property
    def aim(self) -> str:
        return aim_in_words(one.scale for one in self.criteria.values())


def team_standing(*, days: int = DAYS_BETWEEN_CHECKS, workspace: WorkspaceLike = None) -> Standing:
    """A check falls due after `days`. Criteria whose rubrics are archived no longer count."""
    with opened(workspace, create=False) as store, store.reading() as db:
        every = rounds.every(db)
        trends: defaultdict[str, list[TrendPoint]] = defaultdict(list)
        closed = [one for one in every if one.closed_at and one.kind is not Kind.NEWCOMER]
        for round in sorted(closed, key=lambda one: (one.closed_at, one.id)):
            for criterion, points in _points(db, round):
                trends[criterion] += points
        criteria = {
            name: _standing(db, key, trends[key]) for key, name in names_for(sorted(trends)).items()
        }
        carried = [one.carry_over for one in criteria.values() if one.carry_over]
        return Standing(
            calibrated=bool(criteria) and all(one.calibrated for one in criteria.values()),
            criteria=criteria,
            carry_over=_mean(carried) if carried else None,
            due=due_checks(db, datetime.now(UTC), days),
            rounds=tuple(overview_of(db, round) for round in every),
        )


def _points(db: Connection, round: Round) -> Iterator[tuple[str, list[TrendPoint]]]:
    items, grades = rounds.items(db, round.id), rounds.grades(db, round.id)
    for version in rubrics.by_id(db, (item.rubric_version_id for item in items)).values():
        if not in_use(db, version):
            continue
        own = [item for item in items if item.rubric_version_id == version.id]
        yield (
            own[0].criterion,
            [
                TrendPoint(
                    round=round.id,
                    kind=round.kind,
                    repeat_of=round.repeat_of,
                    closed_at=round.closed_at,
                    fresh=not discussed,
                    items=one.items,
                    exact=one.exact,
                    within_one=one.within_one,
                    on_target=bool(one.on_target),
                    alpha=one.alpha["ordinal"],
                    alpha_interval=one.intervals["alpha.ordinal"],
                )
                for discussed in (True, False)
                for one in round_agreement(db, own, grades, discussed=discussed).criteria.values()
                if round.closed_at and one.exact is not None
            ],
        )


def _standing(db: Connection, criterion: str, trend: Sequence[TrendPoint]) -> CriterionStanding:
    tests = [point for point in trend if point.fresh and point.items >= FEWEST_FRESH_ITEMS]
    standing = CriterionStanding(
        scale=scale_of(criterion),
        calibrated=False,
        decided_by=tests[-1].round if tests else None,
        trend=tuple(trend),
        carry_over=_carry_over(trend, tests),
        left_out=(),
        absent=(),
    )
    if not tests:
        return standing
    round = rounds.get(db, tests[-1].round)
    items = [item for item in rounds.items(db, round.id) if item.criterion == criterion]
    present = replace(round, raters=tuple(active(db, round.raters)))
    others = grading.raters_by_criterion(db)[criterion] - {UNNAMED_RATER, *round.raters}
    standing = replace(
        standing,
        left_out=left_out(present, items, rounds.grades(db, round.id)),
        absent=tuple(active(db, sorted(others))),
    )
    return replace(standing, calibrated=standing.cause is None)


def _carry_over(trend: Sequence[TrendPoint], tests: Sequence[TrendPoint]) -> CarryOver | None:
    """Around the latest regrading that a fresh round has followed."""
    first = {point.round: point for point in trend if point.fresh}
    for again in reversed([point for point in trend if point.repeat_of in first]):
        later = next((point for point in tests if point.closed_at > again.closed_at), None)
        before = first[again.repeat_of or 0].alpha
        if later and before is not None and again.alpha is not None and later.alpha is not None:
            return CarryOver(before=before, discussed=again.alpha, fresh=later.alpha)
    return None


def _mean(carried: Sequence[CarryOver]) -> CarryOver:
    return CarryOver(
        before=fmean(one.before for one in carried),
        discussed=fmean(one.discussed for one in carried),
        fresh=fmean(one.fresh for one in carried),
    )
