"""Spot-check samples."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, select

from evenhand.domain.spot_check import Sample
from evenhand.store.sql import batches
from evenhand.store.tables.base import now
from evenhand.store.tables.rubrics import rubric_versions
from evenhand.store.tables.runs import results, runs
from evenhand.store.tables.trust import samples


def add(db: Connection, run_id: int, criterion: str, frame: str, keys: Sequence[str]) -> Sample:
    added = samples.insert().values(
        run_id=run_id, criterion=criterion, frame=frame, response_keys=tuple(keys), created_at=now()
    )
    sample_id = db.execute(added.returning(samples.c.id)).scalar_one()
    return Sample(id=sample_id, run_id=run_id, frame=frame, response_keys=tuple(keys))


def exist(db: Connection, criterion: str) -> bool:
    return db.scalar(select(samples.c.id).filter_by(criterion=criterion).limit(1)) is not None


def drawn_from(db: Connection, run_ids: Iterable[int]) -> bool:
    return db.scalar(select(samples.c.id).where(samples.c.run_id.in_(run_ids)).limit(1)) is not None


def of_frame(db: Connection, criterion: str, frame: str) -> list[Sample]:
    """Oldest first."""
    return _where(db, samples.c.criterion == criterion, samples.c.frame == frame)


def drawn_since(db: Connection, criterion: str, judge: str, moment: datetime) -> list[Sample]:
    """From runs of one judge, oldest first."""
    judged = samples.c.run_id.in_(select(runs.c.id).where(runs.c.judge_name == judge))
    return _where(db, samples.c.criterion == criterion, samples.c.created_at >= moment, judged)


def judge_grades(db: Connection, run_id: int, rubric: str, keys: Iterable[str]) -> dict[str, int]:
    """The first grade that a run gave each response, on the rubric with that fingerprint."""
    query = (
        select(results.c.response_key, results.c.grade)
        .join(rubric_versions)
        .where(results.c.run_id == run_id, rubric_versions.c.fingerprint == rubric)
        .where(results.c.grade.is_not(None))
        .order_by(results.c.position.desc())
    )
    return {
        row.response_key: row.grade
        for batch in batches(keys)
        for row in db.execute(query.where(results.c.response_key.in_(batch)))
    }


def recent_runs(db: Connection, limit: int) -> list[int]:
    """Those that samples were drawn from, newest first."""
    query = select(samples.c.run_id).distinct().order_by(samples.c.run_id.desc())
    return list(db.scalars(query.limit(limit)))


def _where(db: Connection, *conditions: ColumnElement[bool]) -> list[Sample]:
    return [
        Sample(id=row.id, run_id=row.run_id, frame=row.frame, response_keys=row.response_keys)
        for row in db.execute(select(samples).where(*conditions).order_by(samples.c.id))
    ]
