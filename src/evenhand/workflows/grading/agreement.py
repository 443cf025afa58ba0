"""How well people agree on the responses in a workspace."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from sqlalchemy import Connection

from evenhand.domain.rating import FileRating
from evenhand.stats.agreement import Agreement, measure_agreement
from evenhand.store import ratings, responses, runs
from evenhand.workflows.project.opening import WorkspaceLike, opened


def stored_agreement(
    run: int | None, target: float, listed: int | None, workspace: WorkspaceLike
) -> tuple[Agreement, dict[str, str]]:
    """With the key of each response, by the name that it goes by there.

    Each rater's latest blind grade counts, so changes after a reveal flatter no one.
    """
    with opened(workspace, create=False) as store, store.reading() as db:
        given = ratings.own_grades(db, None if run is None else runs.get(db, run).id)
        blind = {row[:3]: row for row in given if row[-1]}
        names = responses.names(db, dict.fromkeys(key for key, _, _ in blind))
    labels = _labels(names)
    groups = {labels[key]: group for key, (_, group) in names.items() if group}
    rows = (
        FileRating(labels[key], rater, grade, criterion, reason)
        for key, criterion, rater, grade, reason, _ in blind.values()
    )
    measured = measure_agreement(rows, target=target, listed=listed, groups=groups)
    not_blind = sum(not row[-1] for row in given)
    return replace(measured, not_blind=not_blind), {label: key for key, label in labels.items()}


def case_labels(db: Connection, keys: Iterable[str]) -> dict[str, str]:
    """Each response's case id, with the start of its key where several responses share the id."""
    return _labels(responses.names(db, set(keys)))


def groups_of(db: Connection, labels: Mapping[str, str]) -> dict[str, str]:
    """The group of each response that has one, by its label."""
    return {labels[key]: group for key, (_, group) in responses.names(db, labels).items() if group}


def _labels(names: Mapping[str, tuple[str, str | None]]) -> dict[str, str]:
    uses = Counter(case for case, _ in names.values())
    return {k: case if uses[case] == 1 else f"{case}#{k[:6]}" for k, (case, _) in names.items()}
