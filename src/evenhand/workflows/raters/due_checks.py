"""When a reliability check is due."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection

from evenhand.domain.criterion import names_for
from evenhand.domain.rating import UNNAMED_RATER
from evenhand.domain.round import Kind
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.wording import listed
from evenhand.store import grading, rounds, rubrics
from evenhand.workflows.raters.pool import in_use

DAYS_BETWEEN_CHECKS = 30

Cause = Literal["never_checked", "new_rater", "rubric_changed", "too_long"]


@dataclass(frozen=True, slots=True, kw_only=True)
class DueCheck:
    criterion: str
    cause: Cause
    message: str


@dataclass
class _Record:
    """What closed rounds show of one criterion."""

    raters: set[str] = field(default_factory=set)
    last: tuple[datetime, RubricVersion] | None = None


def due_checks(db: Connection, today: datetime, days: int) -> tuple[DueCheck, ...]:
    records, teams = _records(db), grading.raters_by_criterion(db)
    names = names_for(teams)
    return tuple(
        DueCheck(criterion=names[criterion], cause=cause, message=message)
        for criterion, raters in teams.items()
        for cause, message in _causes(db, records[criterion], raters - {UNNAMED_RATER}, today, days)
    )


def _records(db: Connection) -> defaultdict[str, _Record]:
    records: defaultdict[str, _Record] = defaultdict(_Record)
    for round in rounds.every(db):
        if round.closed_at is None:
            continue
        items = {item.position: item for item in rounds.items(db, round.id)}
        for grade in rounds.grades(db, round.id):
            records[items[grade.position].criterion].raters.add(grade.rater)
        # Grading discussed responses, or the reference set, checks nothing about the team.
        tested = [i for i in items.values() if not i.discussed and round.kind is not Kind.NEWCOMER]
        for version in rubrics.by_id(db, (item.rubric_version_id for item in tested)).values():
            record = records[version.rubric.criterion_key]
            if record.last is None or record.last[0] <= round.closed_at:
                record.last = round.closed_at, version
    return records


def _causes(
    db: Connection, record: _Record, raters: set[str], today: datetime, days: int
) -> Iterator[tuple[Cause, str]]:
    if record.last is None:
        if len(raters) > 1:
            yield "never_checked", "Several people grade, and they have never had a check."
        return
    checked_at, version = record.last
    if not in_use(db, version):
        return
    if new := sorted(raters - record.raters):
        yield "new_rater", f"New since the last check: {listed(new)}."
    latest = rubrics.find(db, version.rubric.name)
    if latest and latest.rubric.text_fingerprint != version.rubric.text_fingerprint:
        yield "rubric_changed", f"The last check used {version.label}; it is now {latest.label}."
    if (age := (today - checked_at).days) >= days:
        yield "too_long", f"The last check was {age:,} days ago."
