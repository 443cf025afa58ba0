"""Two runs side by side: did the agent get better, or which judge to keep?"""

from fastapi import APIRouter, Response

from evenhand.domain.result import Result
from evenhand.reports import comparison_words
from evenhand.web.disclosure import allow, may_show
from evenhand.web.run_frame import run_of
from evenhand.web.visit import MakerVisit, Visit
from evenhand.workflows.grading.blindness import Shown
from evenhand.workflows.results.comparison import Comparison, compare
from evenhand.workflows.results.heading import RunHeading, recent_headings
from evenhand.workflows.results.memo import remembered
from evenhand.workflows.trust.quoted_cases import quoted_by_comparison

router = APIRouter(prefix="/compare")
_RUNS_OFFERED = 100


@router.get("")
def compare_runs(
    visit: MakerVisit, before: int | None = None, after: int | None = None, samples: bool = False
) -> Response:
    old, new = (None if number is None else run_of(visit, number) for number in (before, after))
    recent = recent_headings(_RUNS_OFFERED, workspace=visit.store)
    offered = {run.id: run for run in (*recent, old, new) if run}
    comparison, shown, positions = None, False, {}
    if old and new and old.id != new.id:
        comparison, grades, changed = _compared(visit, old, new, samples)
        shown = may_show(visit, grades)
        positions = {(r.case, r.rubric): r.position for r in reversed(changed)}
    new = new or next(iter(recent), None)
    return visit.page(
        "trust/compare.html",
        runs=offered,
        before=before or (new and _likely_before(new, recent)),
        after=new and new.id,
        same_run=before is not None and before == after,
        comparison=comparison,
        samples=samples,
        shown=shown,
        positions=positions,
        words=comparison_words,
    )


@router.post("")
def show_changed_cases(visit: MakerVisit, before: int, after: int) -> Response:
    return allow(visit, f"/compare?before={before}&after={after}#changed")


def _compared(
    visit: Visit, old: RunHeading, new: RunHeading, samples: bool
) -> tuple[Comparison, Shown, list[Result]]:
    def work_out() -> tuple[Comparison, Shown, list[Result]]:
        comparison = compare(old.id, new.id, samples=samples, workspace=visit.store)
        return comparison, *quoted_by_comparison(visit.store, comparison)

    return remembered(visit.store, ("comparison", samples), work_out, old, new)


def _likely_before(run: RunHeading, recent: list[RunHeading]) -> int | None:
    """The run that it repeats, else the nearest earlier one, of the same set if there is one."""
    others = [other for other in recent if other.id != run.id]
    others.sort(key=lambda other: (other.id > run.id, other.name != run.name))
    return run.rerun_of or next((other.id for other in others), None)
