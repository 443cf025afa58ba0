"""How well a closed round's raters agreed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from evenhand.domain.rating import FileRating
from evenhand.domain.round import RoundGrade, RoundItem
from evenhand.stats.agreement import Agreement, measure_agreement
from evenhand.store import responses
from evenhand.workflows.raters.overview import case_labels


def round_agreement(
    db: Connection, items: Sequence[RoundItem], grades: Sequence[RoundGrade], *, discussed: bool
) -> Agreement:
    """On the discussed responses, which no one can grade blind, or on the fresh ones."""
    chosen = {item.position: item for item in items if item.discussed == discussed}
    labels = case_labels(db, (item.response_key for item in chosen.values()))
    given = [one for one in grades if one.position in chosen]
    rows = [
        FileRating(labels[item.response_key], one.rater, one.grade, item.criterion, one.reason)
        for one in given
        if (item := chosen[one.position]) and (one.blind or discussed)
    ]
    measured = measure_agreement(rows, groups=groups_of(db, labels))
    return replace(measured, not_blind=len(given) - len(rows))


def groups_of(db: Connection, labels: Mapping[str, str]) -> dict[str, str]:
    """The group of each response that has one, by its label."""
    return {labels[key]: one.group for key, one in responses.load(db, labels).items() if one.group}
