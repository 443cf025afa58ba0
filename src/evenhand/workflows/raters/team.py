"""Who the raters are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.rating import UNNAMED_RATER
from evenhand.domain.round import Kind
from evenhand.store import grading, rounds, users
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.rater_names import spelled_as_in


@dataclass(frozen=True, slots=True, kw_only=True)
class People:
    known: list[str]
    last_team: list[str]
    accounts: list[str]
    """On a server with sign-in, all who could grade."""


def people(store: Workspace) -> People:
    with store.reading() as db:
        return People(
            known=sorted(set(_known(db)) - {UNNAMED_RATER}, key=str.casefold),
            last_team=present_team(db),
            accounts=[one.name for one in users.everyone(db) if not one.disabled],
        )


def present_team(db: Connection) -> list[str]:
    """The last team round's raters, and newcomers who have since graded all of theirs."""
    team: list[str] = []
    for round in rounds.every(db):
        if round.kind is not Kind.NEWCOMER:
            team = list(round.raters)
        elif round.closed_at:
            graded = Counter(grade.rater for grade in rounds.grades(db, round.id))
            items = len(rounds.items(db, round.id))
            team += [name for name in round.raters if graded[name] == items and name not in team]
    return active(db, team)


def active(db: Connection, raters: Sequence[str]) -> list[str]:
    """Without those whose account is disabled."""
    disabled = {one.name.casefold() for one in users.everyone(db) if one.disabled}
    return [name for name in raters if name.casefold() not in disabled]


def enrolled(db: Connection, raters: Sequence[str]) -> list[str]:
    """Each name once, as the workspace spells it."""
    known, team = _known(db), dict[str, str]()
    for name in (spelled_as_in(known, rater) for rater in raters):
        if not active(db, [name]):
            raise EvenhandError(f"{name}'s account is disabled. Leave them out, or enable it.")
        team.setdefault(name.casefold(), name)
    return list(team.values())


def _known(db: Connection) -> list[str]:
    return [*grading.raters(db), *(name for one in rounds.every(db) for name in one.raters)]
