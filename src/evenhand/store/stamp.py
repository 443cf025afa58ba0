"""A value that changes whenever remembered figures would be out of date."""

from collections.abc import Hashable

from sqlalchemy import Connection, func, select

from evenhand.store.tables.ratings import ratings
from evenhand.store.tables.refinement import proposals
from evenhand.store.tables.rubrics import rubric_versions
from evenhand.store.tables.runs import runs
from evenhand.store.tables.trust import probes, samples


def stamp_of(db: Connection) -> Hashable:
    """Equal for as long as nothing has been added that a finished run's figures rest on."""
    added = (ratings, samples, probes, rubric_versions, proposals, runs)
    facts = [
        *(func.max(table.c.id) for table in added),
        func.max(runs.c.finished_at),
        func.count(proposals.c.saved),
        func.count(proposals.c.id).filter(proposals.c.dropped),
    ]
    return tuple(db.execute(select(*(select(fact).scalar_subquery() for fact in facts))).one())
