"""How well people agree: in a ratings file, or in a workspace."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from evenhand.domain.errors import EvenhandError, InputError
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.rating import FileRating
from evenhand.domain.scale import ONE_TO_FIVE, Scale, chosen_scale
from evenhand.domain.scale_doubt import likely_scale, scale_doubt
from evenhand.domain.written_grade import off_scale
from evenhand.formats.column_map import MapLike
from evenhand.formats.ratings import Ratings
from evenhand.formats.records import python_records
from evenhand.formats.table import TableLike
from evenhand.stats.agreement import DIVERGENT_ITEMS_LISTED, Agreement, measure_agreement
from evenhand.stats.shares import TARGET
from evenhand.workflows.project.input_files import ratings_from
from evenhand.workflows.project.settings import load_settings

if TYPE_CHECKING:
    from evenhand.workflows.project.opening import WorkspaceLike


def agreement(
    ratings: TableLike | Iterable[FileRating] | None = None,
    *,
    run: int | None = None,
    target: float = TARGET,
    listed: int | None = DIVERGENT_ITEMS_LISTED,
    scale: Scale | str | None = None,
    map: MapLike = None,
    workspace: "WorkspaceLike" = None,
    listener: Listener = SILENT,
) -> Agreement:
    """Of a file, which needs no workspace; else of a workspace's blind grades, or one run's.

    `listed` caps each criterion's divergent items, and None lists them all. `scale` is the file's,
    and 1-5 unless given.
    """
    if not 0 <= target <= 1:
        raise EvenhandError(f"The target is a share from 0 to 1, such as 0.8, not {target}.")
    if ratings is None:
        if scale is not None:
            raise EvenhandError(
                "A scale is only for a ratings file. Stored grades are on their rubric's scale."
            )
        if map:
            raise EvenhandError("Columns are named only for a ratings file. Name the file too.")
        # Imported here so that a file's figures do not wait for the database layer.
        from evenhand.workflows.grading.agreement import stored_agreement

        return stored_agreement(run, target, listed, workspace)[0]
    if run is not None:
        raise EvenhandError("Give a ratings file or a run, not both.")
    chosen = ONE_TO_FIVE if scale is None else chosen_scale(scale)
    rows = _rows(ratings, map, chosen, listener)
    if scale is None and (doubt := scale_doubt([row.grade for row in rows], chosen)):
        listener.notice(Remark(doubt.cause, Fix("If so, say so", scale=doubt.likely)))
    measured = measure_agreement(rows, target=target, listed=listed, scale=chosen)
    return replace(measured, reading=rows.reading if isinstance(rows, Ratings) else None)


def _rows(given: Any, columns: MapLike, scale: Scale, listener: Listener) -> Sequence[FileRating]:
    if not isinstance(given, str | PathLike):
        given = list(python_records(given))
        if not (given and isinstance(given[0], Mapping)):
            return list(given)
    settings = load_settings()
    try:
        return ratings_from(given, columns, settings, listener, scale=scale, option="map")
    except InputError as fault:
        try:
            on_any = ratings_from(given, columns, settings, SILENT, option="map")
        except InputError:
            raise fault from None
        other = likely_scale([row.grade for row in on_any])
        if other == scale or any(off_scale(row.grade, other) for row in on_any):
            raise
        fix = Fix("If the file is on another scale, name it", scale=other)
        raise InputError(fault.source, fault.problems, fix) from None
