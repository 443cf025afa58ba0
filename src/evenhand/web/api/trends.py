"""Figures across runs."""

from typing import Annotated

from fastapi import Query

from evenhand.web.api_routes import LARGEST_PAGE, api_router, run_numbered
from evenhand.web.disclosure import disclose
from evenhand.web.visit import MakerVisit
from evenhand.workflows.results.comparison import Comparison, compare
from evenhand.workflows.results.trend import USUAL_RUNS, Trend, trend_of
from evenhand.workflows.trust.quoted_cases import quoted_by_comparison, quoted_by_trend

router = api_router()


@router.get("/trend")
def read_trend(
    visit: MakerVisit, rubric: str, limit: Annotated[int, Query(ge=1, le=LARGEST_PAGE)] = USUAL_RUNS
) -> Trend:
    """The pass rate of a stored rubric's latest testing runs."""
    found = trend_of(visit.store, rubric, limit)
    disclose(visit, quoted_by_trend(visit.store, found))
    return found


@router.get("/compare")
def compare_two_runs(
    visit: MakerVisit, before: int, after: int, samples: bool = False
) -> Comparison:
    """Whether the second run is better. With `samples`, each is a random draw."""
    first, second = (run_numbered(visit, run).id for run in (before, after))
    found = compare(first, second, samples=samples, workspace=visit.store)
    disclose(visit, quoted_by_comparison(visit.store, found)[0])
    return found
