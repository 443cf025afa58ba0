"""The open rounds that one person is a rater in."""

from dataclasses import dataclass

from evenhand.domain.round import Kind
from evenhand.store import rounds
from evenhand.workflows.accounts.rater_names import spelled_as_in
from evenhand.workflows.project.opening import WorkspaceLike, opened


@dataclass(frozen=True, slots=True, kw_only=True)
class WaitingRound:
    round: int
    kind: Kind
    graded: int
    total: int


def rounds_waiting_for(rater: str, *, workspace: WorkspaceLike = None) -> list[WaitingRound]:
    """Oldest first. One that they have finished is listed until it closes."""
    with opened(workspace, create=False) as store, store.reading() as db:
        return [
            WaitingRound(
                round=one.id,
                kind=one.kind,
                graded=len(rounds.grades(db, one.id, name)),
                total=len(rounds.items(db, one.id)),
            )
            for one in rounds.every(db)
            if not one.closed_at and (name := spelled_as_in(one.raters, rater)) in one.raters
        ]
