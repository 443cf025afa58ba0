"""Validations that came in rubric files, and those that stored format 0001 kept of its runs."""

from sqlalchemy import Connection, func, select

from evenhand.domain.rubric import Rubric
from evenhand.domain.validation import Validation, newest_of_each
from evenhand.store.sql import upsert
from evenhand.store.tables.rubrics import rubric_versions
from evenhand.store.tables.runs import run_rubrics
from evenhand.store.tables.trust import validations


def adopted(db: Connection, criterion: str) -> list[Validation]:
    query = select(validations.c.record).filter_by(criterion=criterion, measured_in_run=None)
    return list(db.scalars(query))


def measured_in(db: Connection, run_id: int, fingerprint: str) -> Validation | None:
    query = select(validations.c.record).filter_by(rubric=fingerprint, measured_in_run=run_id)
    return db.scalars(query).first()


def adopt(db: Connection, rubric: Rubric) -> None:
    """Keep a file's records, which the stored version with the same content may lack."""
    for new in newest_of_each(rubric.validations):
        row = {"rubric": new.rubric, "judge": new.judge}
        held = db.execute(select(validations).filter_by(**row)).first()
        if not held or (held.record.measured_on, held.measured_in_run or 0) <= (new.measured_on, 0):
            changing = {"criterion": rubric.criterion_key, "measured_in_run": None, "record": new}
            upsert(db, validations, [row | changing], update=changing)


def versions_run(db: Connection) -> list[int]:
    """The ids of the rubric versions that any run has used."""
    return list(db.scalars(select(run_rubrics.c.rubric_version_id).distinct()))


def first_version_id(db: Connection, fingerprint: str) -> int:
    """When that content was first stored, under any name."""
    first = select(func.min(rubric_versions.c.id)).filter_by(fingerprint=fingerprint)
    return db.scalar(first) or 0
