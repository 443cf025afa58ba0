"""Stored runs."""

from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Plan, Run, Status
from evenhand.store import rubrics
from evenhand.store.schema import unreferenced
from evenhand.store.sql import batches, insert_all
from evenhand.store.tables.base import now
from evenhand.store.tables.runs import (
    cases,
    judgements,
    replies,
    responses,
    results,
    run_rubrics,
    runs,
)

_LARGEST_ID = 2**31 - 1
NO_RUNS = Remark("This workspace has no runs yet.", Fix("Start one", "align"))


def _run(row: Row[Any]) -> Run:
    return Run(
        id=row.id,
        name=row.name,
        plan=row.plan,
        judge_name=row.judge_name,
        status=Status(row.status),
        created_at=row.created_at,
        finished_at=row.finished_at,
        rerun_of=row.rerun_of,
        stopped_by=row.stopped_by,
    )


def add(
    db: Connection, name: str, plan: Plan, judge_name: str, signature: str, rerun_of: int | None
) -> Run:
    added = runs.insert().values(
        name=name,
        plan=plan,
        judge_name=judge_name,
        signature=signature,
        status=Status.UNFINISHED.value,
        rerun_of=rerun_of,
        created_at=now(),
    )
    run = _run(db.execute(added.returning(runs)).one())
    versions = {*plan.rubrics, *plan.case_rubrics.values()}
    insert_all(db, run_rubrics, ({"run_id": run.id, "rubric_version_id": v} for v in versions))
    return run


def get(db: Connection, run_id: int | None = None) -> Run:
    """That run, or the latest."""
    query = select(runs).order_by(runs.c.id.desc()).limit(1)
    if run_id is not None:
        query = query.where(runs.c.id == (run_id if 0 < run_id <= _LARGEST_ID else 0))
    if row := db.execute(query).first():
        return _run(row)
    if run_id is None:
        raise EvenhandError(NO_RUNS)
    raise EvenhandError(f"There is no run {run_id}.", Fix("List them", "runs"))


def recent(db: Connection, limit: int | None = None, offset: int = 0) -> list[Run]:
    """Newest first."""
    query = select(runs).order_by(runs.c.id.desc()).limit(limit).offset(offset)
    return [_run(row) for row in db.execute(query)]


def using(db: Connection, version_ids: list[int]) -> list[Run]:
    """The runs that used any of these rubric versions, newest first."""
    used = select(run_rubrics.c.run_id).where(run_rubrics.c.rubric_version_id.in_(version_ids))
    query = select(runs).where(runs.c.id.in_(used)).order_by(runs.c.id.desc())
    return [_run(row) for row in db.execute(query)]


def last_with_signature(db: Connection, signature: str) -> Run | None:
    query = select(runs).where(runs.c.signature == signature).order_by(runs.c.id.desc())
    row = db.execute(query.limit(1)).first()
    return _run(row) if row else None


def rubric_versions(db: Connection, run: Run) -> dict[int, RubricVersion]:
    """By id: the run's own in their order, then those that its cases named."""
    ids = [*run.plan.rubrics, *run.plan.case_rubrics.values()]
    found = rubrics.by_id(db, ids)
    return {version_id: found[version_id] for version_id in ids}


def set_status(db: Connection, run_id: int, status: Status, stopped_by: str | None = None) -> None:
    finished_at = None if status is Status.UNFINISHED else now()
    db.execute(
        update(runs)
        .where(runs.c.id == run_id)
        .values(status=status.value, stopped_by=stopped_by, finished_at=finished_at)
    )


def set_plan(db: Connection, run_id: int, plan: Plan) -> None:
    db.execute(update(runs).where(runs.c.id == run_id).values(plan=plan))


def remove(db: Connection, run_id: int) -> None:
    """Take back a run that never started, with the cases and responses that only it used."""
    used = db.execute(
        select(results.c.case_key, results.c.response_key).where(results.c.run_id == run_id)
    ).all()
    for table in (results, replies, run_rubrics):
        db.execute(delete(table).where(table.c.run_id == run_id))
    db.execute(delete(judgements).where(judgements.c.paid_by_run == run_id))
    db.execute(delete(runs).where(runs.c.id == run_id))
    orphan_case, orphan_response = unreferenced(cases.c.key), unreferenced(responses.c.key)
    for batch in batches(used):
        case_keys, response_keys = zip(*batch, strict=True)
        db.execute(delete(cases).where(cases.c.key.in_(case_keys), *orphan_case))
        db.execute(delete(responses).where(responses.c.key.in_(response_keys), *orphan_response))
