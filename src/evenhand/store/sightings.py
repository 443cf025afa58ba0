"""Who has seen the judge's or a colleague's grade, and the queries that say what gives one away."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, func, select

from evenhand.store.results import WITH_HUMAN_GRADES
from evenhand.store.sql import batches, upsert
from evenhand.store.tables.base import Prose
from evenhand.store.tables.ratings import human_grades, sightings
from evenhand.store.tables.runs import responses, results

_SPACE = " \t\n"


def record(db: Connection, rater: str, shown: Iterable[tuple[str, str]]) -> None:
    """Takes response keys, each with a criterion."""
    name = rater.casefold()
    upsert(db, sightings, ({"response_key": k, "criterion": c, "rater": name} for k, c in shown))


def has_seen(db: Connection, rater: str, criterion: str, response_key: str) -> bool:
    query = (
        select(sightings)
        .where(_by(rater))
        .filter_by(criterion=criterion, response_key=response_key)
    )
    return db.execute(query).first() is not None


def has_seen_any(db: Connection, rater: str, criterion: str) -> bool:
    query = select(sightings).where(_by(rater)).filter_by(criterion=criterion)
    return db.execute(query.limit(1)).first() is not None


def seen(db: Connection, rater: str, response_keys: Iterable[str]) -> set[tuple[str, str]]:
    """Of those responses: each key with a criterion."""
    query = select(sightings.c.response_key, sightings.c.criterion).where(_by(rater))
    return {
        (key, criterion)
        for batch in batches(set(response_keys))
        for key, criterion in db.execute(query.where(sightings.c.response_key.in_(batch)))
    }


def everything_seen(db: Connection, rater: str) -> set[tuple[str, str]]:
    query = select(sightings.c.response_key, sightings.c.criterion).where(_by(rater))
    return {(key, criterion) for key, criterion in db.execute(query)}


def keys_saying(db: Connection, texts: Iterable[str]) -> list[str]:
    """The responses with one of these texts, whatever their line ends and outer spaces."""
    wanted = {text.replace("\r", "").strip(_SPACE) for text in texts}
    plain = func.trim(func.replace(responses.c.text, "\r", ""), _SPACE, type_=Prose)
    query = select(responses.c.key)
    return [key for batch in batches(wanted) for key in db.scalars(query.where(plain.in_(batch)))]


def graded_by_both(db: Connection, run_id: int, version_id: int, limit: int) -> list[str]:
    """The responses of a run that have the judge's grade and a human grade on a rubric."""
    query = (
        select(results.c.response_key)
        .select_from(WITH_HUMAN_GRADES)
        .where(results.c.run_id == run_id, results.c.rubric_version_id == version_id)
        .where(results.c.grade.is_not(None), human_grades.c.grade.is_not(None))
    )
    return list(db.scalars(query.distinct().limit(limit)))


def _by(rater: str) -> ColumnElement[bool]:
    """What "ann" has seen, Ann has. Format 0001 kept the name as it was typed."""
    return sightings.c.rater.in_([rater, rater.casefold()])
