"""Whether the team is calibrated, how it got there, and whether a check is due."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import fmean

from sqlalchemy import Connection

from evenhand.domain.criterion import names_for, scale_of
from evenhand.domain.round import Kind, Round
from evenhand.domain.scale import Scale
from evenhand.stats.shares import aim_in_words
from evenhand.store import rounds, rubrics
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.raters.due_checks import DAYS_BETWEEN_CHECKS, DueCheck, due_checks
from evenhand.workflows.raters.pool import in_use
from evenhand.workflows.raters.round_overview import RoundOverview, overview_of
from evenhand.workflows.raters.round_result import round_agreement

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
            name: _standing(trends[key], scale_of(key))
            for key, name in names_for(sorted(trends)).items()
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


def _standing(trend: Sequence[TrendPoint], scale: Scale) -> CriterionStanding:
    tests = [point for point in trend if point.fresh and point.items >= FEWEST_FRESH_ITEMS]
    return CriterionStanding(
        scale=scale,
        calibrated=bool(tests) and tests[-1].on_target,
        decided_by=tests[-1].round if tests else None,
        trend=tuple(trend),
        carry_over=_carry_over(trend, tests),
    )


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
