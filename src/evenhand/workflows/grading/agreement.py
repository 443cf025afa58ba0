"""How well people agree on the responses in a workspace."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from sqlalchemy import Connection

from evenhand.domain.rating import FileRating, Occasion, Rating
from evenhand.stats.agreement import Agreement, measure_agreement
from evenhand.store import grading, ratings, responses, runs
from evenhand.workflows.project.opening import WorkspaceLike, opened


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


def case_labels(db: Connection, keys: Iterable[str]) -> dict[str, str]:
    """Each response's case id, with the start of its key where several responses share the id."""
    cases = {key: response.case for key, response in responses.load(db, set(keys)).items()}
    uses = Counter(cases.values())
    return {key: case if uses[case] == 1 else f"{case}#{key[:6]}" for key, case in cases.items()}


def groups_of(db: Connection, labels: Mapping[str, str]) -> dict[str, str]:
    """The group of each response that has one, by its label."""
    return {labels[key]: one.group for key, one in responses.load(db, labels).items() if one.group}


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
