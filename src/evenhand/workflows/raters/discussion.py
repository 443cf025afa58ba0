"""One item of a closed round, as the group discusses it."""

from dataclasses import dataclass

from evenhand.domain.errors import EvenhandError
from evenhand.domain.response import Response
from evenhand.domain.rubric import RubricVersion
from evenhand.store import responses, rounds, rubrics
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
