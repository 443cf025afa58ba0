"""A run's results, with today's human grades."""

from collections.abc import Iterator
from itertools import chain
from sys import intern
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, case, func, select

from evenhand.domain.case import CaseType
from evenhand.domain.conversation import Scope
from evenhand.domain.result import Counts, Outcome, Result
from evenhand.domain.run import Run
from evenhand.store import runs
from evenhand.store.sql import ROWS_AT_ONCE
from evenhand.store.tables.ratings import human_grades
from evenhand.store.tables.runs import cases, responses, results

WITH_HUMAN_GRADES = results.outerjoin(
    human_grades,
    (human_grades.c.response_key == results.c.response_key)
    & (human_grades.c.criterion == results.c.criterion),
)

_NO_TEXTS: dict[str, Any] = {"utterance": ""} | dict.fromkeys(
    ("response", "rationale", "error", "human_reason", "judgement_id", "steps")
)
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}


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
    texts: bool = True,
) -> Iterator[Result]:
    """In the file's order. `where` may test the `results` and `human_grades` tables.

    Without `texts` they are only fit for working out figures, and load in half the time.
    """
    names, versions = rubric_names(db, run), runs.rubric_versions(db, run)
    scales = {key: one.rubric.scale for key, one in versions.items()}
    whole = [key for key, one in versions.items() if one.rubric.scope is Scope.CONVERSATION]
    query = (
        _rows(texts, whole).where(results.c.run_id == run.id, *where).order_by(results.c.position)
    )
    rows = db.execute(query.limit(limit).offset(offset))
    labels = tuple(map(intern, map(str, rows.keys())))
    for row in chain.from_iterable(rows.partitions(ROWS_AT_ONCE)):
        fields = _NO_TEXTS.copy()
        fields.update(zip(labels, row, strict=True))
        fields["scale"] = scales.get(fields["rubric"])
        fields["rubric"] = names.get(fields["rubric"])
        fields["outcome"] = _OUTCOMES.get(fields["outcome"])
        fields["type"] = intern(fields["type"])
        fields["raters"] = fields["raters"] or 0
        fields["disputed"] = bool(fields["disputed"])
        fields["steps"] = fields["steps"] or ()
        yield Result(**fields)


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


class BothGrades(NamedTuple):
    case: str
    response_key: str
    group: str | None
    grade: int
    human_grade: int
    passing_grade: int | None


def graded_by_both(db: Connection, run_id: int, version_id: int) -> list[BothGrades]:
    """The cases that a run's alignment counts on one rubric: of their repeats, the first."""
    own = (results.c.case_id, results.c.response_key, results.c.case_group, results.c.grade)
    query = (
        select(*own, human_grades.c.grade, results.c.passing_grade)
        .select_from(WITH_HUMAN_GRADES)
        .where(results.c.run_id == run_id, results.c.rubric_version_id == version_id)
        .where(results.c.grade.is_not(None), human_grades.c.grade.is_not(None))
    )
    rows = db.execute(query.order_by(results.c.position.desc())).all()
    return list({row[0]: BothGrades._make(row) for row in rows}.values())


def _utterance(graded_whole: list[int]) -> ColumnElement[str]:
    """What was asked: the opening of a conversation that is graded whole, by those versions.

    Where the user had the last word, the last answer is to an earlier message than the case's.
    """
    is_whole = results.c.rubric_version_id.in_(graded_whole) & responses.c.opening.is_not(None)
    in_turns = responses.c.turns.is_not(None) & (results.c.type != CaseType.MULTI_TURN.value)
    return case(
        (is_whole, responses.c.opening), (in_turns, responses.c.utterance), else_=cases.c.utterance
    )


def _rows(texts: bool, graded_whole: list[int]) -> Select[*tuple[Any, ...]]:
    """Labelled as the fields of a result."""
    own, people = results.c, human_grades.c
    figures = select(
        *own["outcome", "grade", "score", "position", "repeat", "type", "passing_grade"],
        *own["raw_grade", "response_key", "agent_seconds"],
        own.case_id.label("case"),
        own.case_group.label("group"),
        own.rubric_version_id.label("rubric"),
        people.grade.label("human_grade"),
        *people["raters", "disputed", "blind"],
    )
    if not texts:
        return figures.select_from(WITH_HUMAN_GRADES)
    return figures.add_columns(
        *own["rationale", "error", "judgement_id", "steps"],
        _utterance(graded_whole).label("utterance"),
        responses.c.text.label("response"),
        people.reason.label("human_reason"),
    ).select_from(
        WITH_HUMAN_GRADES.join(cases, cases.c.key == results.c.case_key).outerjoin(
            responses, responses.c.key == results.c.response_key
        )
    )
