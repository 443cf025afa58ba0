"""What anyone may know of a round at any time: its responses, and who has finished."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from evenhand.domain.conversation import Scope
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.round import Kind, Round
from evenhand.store import responses, rounds, rubrics
from evenhand.workflows.accounts.rater_names import spelled_as_in
from evenhand.workflows.project.opening import WorkspaceLike, opened


@dataclass(frozen=True, slots=True, kw_only=True)
class ChosenResponse:
    case: str
    utterance: str
    response: str
    scope: Scope = Scope.RESPONSE


@dataclass(frozen=True, kw_only=True)
class RoundOverview:
    round: int
    kind: Kind
    repeat_of: int | None
    opened_at: datetime
    closed_at: datetime | None
    rubrics: tuple[str, ...]
    responses: tuple[ChosenResponse, ...]
    items: int
    graded: dict[str, int]
    """How many items each rater has graded."""

    @property
    def waiting_for(self) -> list[str]:
        return [rater for rater, count in self.graded.items() if count < self.items]


def round_overview(round: int | None = None, *, workspace: WorkspaceLike = None) -> RoundOverview:
    """Of that round, or the latest. It holds no grade."""
    with opened(workspace, create=False) as store, store.reading() as db:
        return overview_of(db, rounds.get(db, round))


def overview_of(db: Connection, round: Round) -> RoundOverview:
    items = rounds.items(db, round.id)
    keys = {item.response_key: item.rubric_version_id for item in items}
    texts = responses.load(db, keys)
    versions = rubrics.by_id(db, (item.rubric_version_id for item in items))
    graded = Counter(grade.rater for grade in rounds.grades(db, round.id))
    return RoundOverview(
        round=round.id,
        kind=round.kind,
        repeat_of=round.repeat_of,
        opened_at=round.opened_at,
        closed_at=round.closed_at,
        rubrics=tuple(dict.fromkeys(versions[item.rubric_version_id].label for item in items)),
        responses=tuple(
            ChosenResponse(
                case=texts[key].case,
                utterance=versions[version].rubric.asked_in(texts[key]),
                response=texts[key].text,
                scope=versions[version].rubric.scope,
            )
            for key, version in keys.items()
        ),
        items=len(items),
        graded={rater: graded[rater] for rater in round.raters},
    )


def closed_round(db: Connection, number: int | None) -> Round:
    round = rounds.get(db, number)
    if not round.closed_at:
        raise EvenhandError(
            f"Round {round.id} is still open, so its grades are hidden.",
            Fix("Close it first", "calibrate close", round.id),
        )
    return round


@dataclass(frozen=True, slots=True, kw_only=True)
class OwnRound:
    round: int
    kind: Kind
    rater: str
    """As the round spells it."""
    revealed: bool
    graded: int
    total: int


def rounds_of(rater: str, *, workspace: WorkspaceLike = None) -> list[OwnRound]:
    """Those that someone is a rater in, oldest first."""
    with opened(workspace, create=False) as store, store.reading() as db:
        return [
            OwnRound(
                round=one.id,
                rater=name,
                revealed=one.closed_at is not None,
                kind=one.kind,
                graded=len(rounds.grades(db, one.id, name)),
                total=len(rounds.items(db, one.id)),
            )
            for one in rounds.every(db)
            if (name := spelled_as_in(one.raters, rater)) in one.raters
        ]
