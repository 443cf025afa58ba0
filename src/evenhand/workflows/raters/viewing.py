"""What the pages on raters need beyond the verbs. Who is shown a grade is no longer blind to it."""

from dataclasses import dataclass

from evenhand.domain.errors import EvenhandError
from evenhand.domain.rating import UNNAMED_RATER
from evenhand.domain.response import Response
from evenhand.domain.round import present_team
from evenhand.domain.rubric import RubricVersion
from evenhand.store import grading, responses, rounds, rubrics, users
from evenhand.store.workspace import Workspace
from evenhand.workflows.raters.pool import latest_versions
from evenhand.workflows.raters.round_result import ComparedItem, RoundResult, round_result


@dataclass(frozen=True, slots=True, kw_only=True)
class Discussion:
    result: RoundResult
    item: ComparedItem
    response: Response
    version: RubricVersion
    """Today's, which the group may already have clarified."""
    following: ComparedItem | None
    """The next on the agenda; after an item that is not on it, the next of those."""


@dataclass(frozen=True, slots=True, kw_only=True)
class People:
    known: list[str]
    last_team: tuple[str, ...]
    accounts: list[str]
    """On a server with sign-in, all who could grade."""


def people(store: Workspace) -> People:
    with store.reading() as db:
        every, accounts = rounds.every(db), users.everyone(db)
        known = {*grading.raters(db), *(name for one in every for name in one.raters)}
    return People(
        known=sorted(known - {UNNAMED_RATER}, key=str.casefold),
        last_team=present_team(every),
        accounts=[one.name for one in accounts if not one.disabled],
    )


def discussion_of(store: Workspace, round: int, position: int) -> Discussion:
    result = round_result(round, workspace=store)
    item = next((one for one in result.compared if one.position == position), None)
    if item is None:
        raise EvenhandError(f"Round {round} has no such response.")
    with store.reading() as db:
        entry = next(one for one in rounds.items(db, round) if one.position == position)
        response = responses.load(db, [entry.response_key])[entry.response_key]
        (version,) = latest_versions(db, rubrics.by_id(db, [entry.rubric_version_id]).values())
    rest = [one for one in result.compared if one not in result.agenda]
    walk = result.agenda if item in result.agenda else rest
    following = next(iter(walk[walk.index(item) + 1 :]), None)
    return Discussion(
        result=result, item=item, response=response, version=version, following=following
    )


def rubrics_with_references(store: Workspace) -> list[str]:
    with store.reading() as db:
        used = (one.rubric_version_id for one in rounds.agreed(db).values())
        names = {version.rubric.name for version in rubrics.by_id(db, filter(None, used)).values()}
        return sorted(name for name in names if not rubrics.is_archived(db, name))
