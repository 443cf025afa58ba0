"""A run's results with the whole case and response behind each, a few rows at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from evenhand.domain.case import Case
from evenhand.domain.conversation import Turn
from evenhand.domain.result import Result
from evenhand.domain.run import Run
from evenhand.store import results as stored_results
from evenhand.store.shared_texts import SharedTexts
from evenhand.store.tables.runs import cases, responses, results

_ROWS_AT_ONCE = 250


class WholeResult(NamedTuple):
    result: Result
    case: Case
    context: str | None
    """What the judge saw, which may have come from the agent."""
    fingerprint: str | None
    rubric_version_id: int | None
    criterion: str | None
    whole_fingerprint: str | None
    turns: tuple[Turn, ...]
    """The response's, which may have come from the agent."""


def cases_of(db: Connection, run: Run) -> Iterator[Case]:
    query = select(cases.c.body).select_from(results.join(cases)).where(results.c.run_id == run.id)
    ordered = query.order_by(results.c.position).execution_options(yield_per=_ROWS_AT_ONCE)
    yield from map(SharedTexts(db).unpacked_case, db.scalars(ordered))


def any_turns(db: Connection, run: Run) -> bool:
    """Whether a response holds more than its words, as a live agent's tool calls."""
    query = select(1).select_from(results.join(responses)).where(results.c.run_id == run.id)
    return db.scalar(query.where(responses.c.turns.is_not(None)).limit(1)) is not None


def whole_results(db: Connection, run: Run) -> Iterator[WholeResult]:
    """In the file's order."""
    query = (
        select(
            results.c.position,
            cases.c.body,
            responses.c.context,
            responses.c.fingerprint,
            results.c.rubric_version_id,
            results.c.criterion,
            func.coalesce(responses.c.whole_fingerprint, responses.c.fingerprint),
            responses.c.turns,
        )
        .select_from(results.join(cases).outerjoin(responses))
        .where(results.c.run_id == run.id)
        .order_by(results.c.position)
        .limit(_ROWS_AT_ONCE)
    )
    last, shared = -1, SharedTexts(db)
    while rows := db.execute(query.where(results.c.position > last)).all():
        first, last = rows[0].position, rows[-1].position
        page = stored_results.of_run(db, run, results.c.position.between(first, last))
        for result, row in zip(page, rows, strict=True):
            case, turns = shared.unpacked_case(row.body), shared.unpacked(row.turns or ())
            yield WholeResult._make((result, case, *row[2:-1], turns))
