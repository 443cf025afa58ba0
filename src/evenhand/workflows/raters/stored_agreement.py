"""How well people agree on the responses in a workspace."""

from dataclasses import replace

from sqlalchemy import Connection

from evenhand.domain.rating import FileRating, Occasion, Rating
from evenhand.stats.agreement import Agreement, measure_agreement
from evenhand.store import grading, ratings, runs
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.raters.figures import groups_of
from evenhand.workflows.raters.overview import case_labels


def stored_agreement(
    run: int | None, target: float, listed: int | None, workspace: WorkspaceLike
) -> tuple[Agreement, dict[str, str]]:
    """With the key of each response, by the name that it goes by there.

    Each rater's latest blind grade counts, so changes after a reveal flatter no one.
    """
    with opened(workspace, create=False) as store, store.reading() as db:
        given = [r for r in _ratings(db, run) if r.occasion is not Occasion.AGREED]
        blind = {(r.response_key, r.criterion, r.rater): r for r in given if r.blind}
        labels = case_labels(db, (key for key, _, _ in blind))
        groups = groups_of(db, labels)
    rows = (
        FileRating(labels[r.response_key], r.rater, r.grade, r.criterion, r.reason)
        for r in blind.values()
    )
    measured = measure_agreement(rows, target=target, listed=listed, groups=groups)
    not_blind = sum(not rating.blind for rating in given)
    return replace(measured, not_blind=not_blind), {label: key for key, label in labels.items()}


def _ratings(db: Connection, run: int | None) -> list[Rating]:
    scope: dict[str, list[str] | None] = dict.fromkeys(grading.raters_by_criterion(db))
    if run is not None:
        entries = grading.entries_after(db, runs.get(db, run).id, -1, None, None)
        scope = {c: [e.response_key for e in entries if e.criterion == c] for c in scope}
    return [
        rating
        for criterion, keys in scope.items()
        for history in ratings.histories(db, criterion, keys).values()
        for rating in history
    ]
