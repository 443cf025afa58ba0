"""A run's results, with today's human grades."""

from collections.abc import Iterator
from sys import intern
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, case, func, select

from evenhand.domain.case import CaseType
from evenhand.domain.result import Counts, Outcome, Result
from evenhand.domain.run import Run
from evenhand.store import runs
from evenhand.store.tables.ratings import human_grades
from evenhand.store.tables.runs import cases, responses, results

WITH_HUMAN_GRADES = results.outerjoin(
    human_grades,
    (human_grades.c.response_key == results.c.response_key)
    & (human_grades.c.criterion == results.c.criterion),
)

# Where the user had the last word, the response answers an earlier message than the case's.
_UTTERANCE = case(
    (
        responses.c.turns.is_not(None) & (results.c.type != CaseType.MULTI_TURN.value),
        responses.c.utterance,
    ),
    else_=cases.c.utterance,
)


def rubric_names(db: Connection, run: Run) -> dict[int, str]:
    """What results call each version: its name, or `name@number` if the run has two of them."""
    versions = runs.rubric_versions(db, run).values()
    names = [version.rubric.name for version in versions]
    return {v.id: v.label if names.count(v.rubric.name) > 1 else v.rubric.name for v in versions}


def of_run(
    db: Connection,
    run: Run,
    *where: ColumnElement[bool],
    limit: int | None = None,
    offset: int = 0,
) -> Iterator[Result]:
    """In the file's order. `where` may test the `results` and `human_grades` tables."""
    names = rubric_names(db, run)
    query = _rows().where(results.c.run_id == run.id, *where).order_by(results.c.position)
    for row in db.execute(query.limit(limit).offset(offset)):
        yield _result(row, names)


def of_case(db: Connection, run: Run, case_id: str) -> list[Result]:
    return list(of_run(db, run, results.c.case_id == case_id))


def at(db: Connection, run: Run, position: int) -> Result | None:
    return next(of_run(db, run, results.c.position == position), None)


class Gradable(NamedTuple):
    """A response of a run, on a criterion."""

    response_key: str
    criterion: str
    rubric_version_id: int


def gradable(db: Connection, run_id: int) -> dict[str, list[Gradable]]:
    """What people could grade, by case id."""
    columns = (results.c.response_key, results.c.criterion, results.c.rubric_version_id)
    query = select(results.c.case_id, *columns).where(
        results.c.run_id == run_id, *(column.is_not(None) for column in columns)
    )
    found: dict[str, list[Gradable]] = {}
    for case_id, *rest in db.execute(query.order_by(results.c.position)):
        found.setdefault(case_id, []).append(Gradable(*rest))
    return found


def tally(db: Connection, run_id: int) -> tuple[Counts, int]:
    """The counts by outcome, and how many results have none yet."""
    query = select(results.c.outcome, func.count()).where(results.c.run_id == run_id)
    counts = {row[0]: row[1] for row in db.execute(query.group_by(results.c.outcome))}
    pending = counts.pop(None, 0)
    return Counts(**counts), pending


def any_score(db: Connection, run_id: int) -> bool:
    scored = select(results.c.position).filter_by(run_id=run_id).where(results.c.score.is_not(None))
    return db.scalar(scored.limit(1)) is not None


def _rows() -> Select[*tuple[Any, ...]]:
    return select(
        results,
        _UTTERANCE.label("utterance"),
        responses.c.text,
        human_grades.c.grade.label("human_grade"),
        human_grades.c.reason.label("human_reason"),
        human_grades.c.raters,
        human_grades.c.disputed,
        human_grades.c.blind,
    ).select_from(
        WITH_HUMAN_GRADES.join(cases, cases.c.key == results.c.case_key).outerjoin(
            responses, responses.c.key == results.c.response_key
        )
    )


def _result(row: Row[*tuple[Any, ...]], names: dict[int, str]) -> Result:
    field = row._mapping
    outcome = field["outcome"]
    return Result(
        case=field["case_id"],
        rubric=names.get(field["rubric_version_id"]),
        outcome=outcome and Outcome(outcome),
        response=field["text"],
        grade=field["grade"],
        score=field["score"],
        rationale=field["rationale"],
        human_grade=field["human_grade"],
        error=field["error"],
        position=field["position"],
        repeat=field["repeat"],
        type=intern(field["type"]),
        utterance=field["utterance"],
        group=field["case_group"],
        passing_grade=field["passing_grade"],
        raw_grade=field["raw_grade"],
        human_reason=field["human_reason"],
        raters=field["raters"] or 0,
        disputed=bool(field["disputed"]),
        blind=field["blind"],
        response_key=field["response_key"],
        judgement_id=field["judgement_id"],
        agent_seconds=field["agent_seconds"],
        steps=field["steps"] or (),
    )
