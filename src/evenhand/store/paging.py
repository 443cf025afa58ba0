"""Small parts of a run, found by position."""

from collections.abc import Sequence

from sqlalchemy import Connection

from evenhand.domain.result import Result
from evenhand.domain.run import Run
from evenhand.store import results as stored_results
from evenhand.store.tables.runs import results

_POSITIONS = range(2**31)


def results_at(db: Connection, run: Run, positions: Sequence[int]) -> list[Result]:
    wanted = results.c.position.in_([position for position in positions if position in _POSITIONS])
    return list(stored_results.of_run(db, run, wanted))
