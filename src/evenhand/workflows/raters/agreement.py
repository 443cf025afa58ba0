"""How well people agree: in a ratings file, or in a workspace."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING

from evenhand.domain.errors import EvenhandError
from evenhand.domain.rating import FileRating
from evenhand.formats.ratings import read_ratings
from evenhand.formats.text import PathName
from evenhand.stats.agreement import DIVERGENT_ITEMS_LISTED, Agreement, measure_agreement
from evenhand.stats.shares import TARGET

if TYPE_CHECKING:
    from evenhand.workflows.project.opening import WorkspaceLike


def agreement(
    ratings: PathName | Iterable[FileRating] | None = None,
    *,
    run: int | None = None,
    target: float = TARGET,
    listed: int | None = DIVERGENT_ITEMS_LISTED,
    workspace: "WorkspaceLike" = None,
) -> Agreement:
    """Of a file, which needs no workspace; else of a workspace's blind grades, or one run's.

    `listed` caps each criterion's divergent items, and None lists them all.
    """
    if not 0 <= target <= 1:
        raise EvenhandError(f"The target is a share from 0 to 1, such as 0.8, not {target}.")
    if ratings is None:
        # Imported here so that a file's figures do not wait for the database layer.
        from evenhand.workflows.grading.agreement import stored_agreement

        return stored_agreement(run, target, listed, workspace)[0]
    if run is not None:
        raise EvenhandError("Give a ratings file or a run, not both.")
    rows = read_ratings(ratings) if isinstance(ratings, str | PathLike) else ratings
    return measure_agreement(rows, target=target, listed=listed)
