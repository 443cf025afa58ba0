"""Reading the user's cases and ratings, with the columns that they and the settings name."""

from evenhand.domain.case import CaseSet
from evenhand.domain.events import Listener
from evenhand.domain.scale import Scale
from evenhand.formats.cases import read_cases
from evenhand.formats.column_map import ColumnMap, MapLike
from evenhand.formats.ratings import RATING_HEADINGS, Ratings, read_ratings
from evenhand.formats.table import TableLike
from evenhand.workflows.project.settings import Settings


def cases_from(
    given: TableLike, columns: MapLike, settings: Settings, sample: tuple[int, int] | None = None
) -> CaseSet:
    return read_cases(given, ColumnMap.of(columns, settings.map), sample)


def ratings_from(
    given: TableLike,
    columns: MapLike,
    settings: Settings,
    listener: Listener,
    *,
    scale: Scale | None = None,
    option: str = "map_ratings",
) -> Ratings:
    """Tells the listener how they were read. `option` is the one that gave `columns`."""
    # Where the ratings are a command's own file, `map` may name their fields too.
    own = {f: c for f, c in settings.map.items() if option == "map" and f in RATING_HEADINGS.names}
    configured = own | settings.map_ratings
    ratings = read_ratings(given, scale, ColumnMap.of(columns, configured, option))
    listener.reading(ratings.reading)
    for notice in ratings.notices:
        listener.notice(notice)
    return ratings
