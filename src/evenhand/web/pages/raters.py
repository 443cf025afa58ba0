"""The team: its standing and rounds, its agreement, its drift and its reference set."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Response

from evenhand.reports.reference_guide import reference_guide
from evenhand.reports.terminal.agreement import STATISTIC_NAMES
from evenhand.reports.terminal.standing import DRIFT_WORDS, carry_over_reading
from evenhand.stats.drift import FEWEST_EARLIER_ITEMS, RECENT_ITEMS
from evenhand.stats.shares import TARGET
from evenhand.web.disclosure import disclose
from evenhand.web.visit import MakerVisit, Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.raters.agreement import agreement
from evenhand.workflows.raters.calibration import team_standing
from evenhand.workflows.raters.drift import rater_drift
from evenhand.workflows.raters.reference import (
    ReferenceSet,
    promote_example,
    reference_set,
    rubrics_with_references,
)
from evenhand.workflows.results.memo import remembered

router = APIRouter(prefix="/raters")
Text = Annotated[str, Form()]


@router.get("")
def rounds(visit: MakerVisit) -> Response:
    standing = team_standing(workspace=visit.store)
    return visit.page(
        "raters/rounds.html",
        standing=standing,
        carry_over=standing.carry_over and carry_over_reading(standing.carry_over),
        target=TARGET,
    )


@router.get("/agreement")
def overall_agreement(visit: MakerVisit) -> Response:
    found = remembered(visit.store, "agreement", lambda: agreement(listed=0, workspace=visit.store))
    return visit.page("raters/agreement.html", agreement=found, statistics=STATISTIC_NAMES)


@router.get("/drift")
def drift(visit: MakerVisit) -> Response:
    return visit.page(
        "raters/drift.html",
        drifts=remembered(visit.store, "drift", lambda: rater_drift(workspace=visit.store)).raters,
        words=DRIFT_WORDS,
        needed=FEWEST_EARLIER_ITEMS + RECENT_ITEMS,
        recent=RECENT_ITEMS,
    )


@router.get("/reference")
def reference(visit: MakerVisit, rubric: str = "") -> Response:
    names = rubrics_with_references(visit.store)
    name = rubric or next(iter(names), "")
    shown = _reference(visit, name) if name else None
    return visit.page("raters/reference.html", names=names, reference=shown)


@router.get("/reference/download")
def download_reference(visit: MakerVisit, rubric: str) -> Response:
    guide = reference_guide(_reference(visit, rubric))
    return visit.download("reference-set.md", guide.encode())


@router.post("/reference/promote")
def promote(visit: MakerVisit, rubric: Text, case: Text) -> Response:
    saved = promote_example(case, rubric=rubric, workspace=visit.store)
    address = f"/raters/reference?{urlencode({'rubric': rubric})}"
    return visit.redirect(address, f"It is now the example of its grade, in {saved.label}.")


def _reference(visit: Visit, rubric: str) -> ReferenceSet:
    found, store = reference_set(rubric, workspace=visit.store), visit.store
    agreed = blindness.of_reference(store, found.rubric.criterion_key)
    disclose(visit, agreed | blindness.of_examples(store, found.rubric))
    return found
