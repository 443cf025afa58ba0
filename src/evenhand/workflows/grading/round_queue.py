"""An open round as a queue. Its grades stay apart from all others until the round closes."""

from collections.abc import Sequence

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.grading import GradingItem, OwnGrade
from evenhand.domain.rating import Rating
from evenhand.domain.round import Round, RoundGrade
from evenhand.domain.wording import listed
from evenhand.store import rounds
from evenhand.store.grading import Entry
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.rater_names import spelled_as_in
from evenhand.workflows.grading.queue import Queue, by_response
from evenhand.workflows.project.opening import WorkspaceLike, opened


class RoundQueue(Queue):
    kind = "round"

    def __init__(self, store: Workspace, round: int | None, rater: str) -> None:
        with store.reading() as db:
            found = open_round(db, round)
        super().__init__(store, found.id, member(found, rater))

    def readings(self, db: Connection) -> list[list[Entry]]:
        return by_response(self.find(db))

    def find(self, db: Connection, position: int | None = None) -> list[Entry]:
        """All of them, or the one at that position if there is one."""
        member(open_round(db, self.number), self.rater)  # either may have changed since
        return [
            Entry(item.position, item.response_key, item.criterion, item.rubric_version_id)
            for item in rounds.items(db, self.number, position)
        ]

    def _at(self, db: Connection, positions: Sequence[int]) -> list[Entry]:
        """Saving one grade does not read the whole round."""
        found = self.find(db, positions[0]) if len(positions) == 1 else []
        return found or super()._at(db, positions)

    def _own(self, db: Connection, entries: Sequence[Entry]) -> dict[int, OwnGrade]:
        only = entries[0].position if len(entries) == 1 else None
        return {
            one.position: OwnGrade(id=one.id, grade=one.grade, reason=one.reason, blind=one.blind)
            for one in rounds.grades(db, self.number, self.rater, only)
        }

    def _add(self, db: Connection, item: GradingItem, rating: Rating) -> None:
        given = RoundGrade(
            position=item.position,
            rater=self.rater,
            grade=rating.grade,
            reason=rating.reason,
            blind=rating.blind,
        )
        rounds.add_grade(db, self.number, given)


def round_items(
    round: int | None = None, *, rater: str, workspace: WorkspaceLike = None
) -> tuple[GradingItem, ...]:
    """An open round as one rater sees it: with their own grades of this round, and no others."""
    with opened(workspace, create=False) as store:
        return tuple(RoundQueue(store, round, rater).items())


def grade_round_item(
    item: GradingItem,
    grade: int,
    reason: str | None = None,
    *,
    rater: str,
    round: int | None = None,
    workspace: WorkspaceLike = None,
) -> GradingItem:
    """Save a rater's grade of one of a round's items. It stays hidden until the round closes."""
    with opened(workspace, create=False) as store:
        queue = RoundQueue(store, round, rater)
        with store.reading() as db:
            there = {entry[:3] for entry in queue.find(db, item.position)}
        if (item.position, item.response_key, item.criterion) not in there:
            raise EvenhandError(f"That item is not from round {queue.number}, or has been dropped.")
        return queue.grade(item, grade, reason)


def open_round(db: Connection, number: int | None) -> Round:
    round = rounds.get(db, number)
    if round.closed_at:
        raise EvenhandError(
            f"Round {round.id} is closed.",
            Fix("Grade its responses again", "calibrate again", round.id),
        )
    return round


def member(round: Round, rater: str) -> str:
    """The name as the round has it."""
    if (name := spelled_as_in(round.raters, rater)) in round.raters:
        return name
    raise EvenhandError(
        f"{name} is not a rater in round {round.id}, which has {listed(round.raters, 10)}.",
        Fix("Check the name, or add them", "calibrate change", round.id, rater="NAME"),
    )
