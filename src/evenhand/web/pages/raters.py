"""The team: its standing and rounds, its agreement, its drift and its reference set."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Response

from evenhand.reports.reference_guide import reference_guide
from evenhand.reports.terminal.agreement import STATISTIC_NAMES
from evenhand.reports.terminal.standing import DRIFT_WORDS, carry_over_reading
from evenhand.stats.drift import FEWEST_EARLIER_ITEMS, RECENT_ITEMS
from evenhand.stats.shares import TARGET
from evenhand.web.visit import MakerVisit
from evenhand.workflows.raters.calibration import FEWEST_FRESH_ITEMS, team_standing
from evenhand.workflows.raters.reference import promote_example
from evenhand.workflows.raters.viewing import (
    reference_for,
    rubrics_with_references,
    team_agreement,
    team_drift,
)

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
        fewest=FEWEST_FRESH_ITEMS,
    )


@router.get("/agreement")
def overall_agreement(visit: MakerVisit) -> Response:
    found = team_agreement(visit.store)
    return visit.page("raters/agreement.html", agreement=found, statistics=STATISTIC_NAMES)


@router.get("/drift")
def drift(visit: MakerVisit) -> Response:
    return visit.page(
        "raters/drift.html",
        drifts=team_drift(visit.store).raters,
        words=DRIFT_WORDS,
        needed=FEWEST_EARLIER_ITEMS + RECENT_ITEMS,
        recent=RECENT_ITEMS,
    )


@router.get("/reference")
def reference(visit: MakerVisit, rubric: str = "") -> Response:
    names = rubrics_with_references(visit.store)
    name = rubric or next(iter(names), "")
    shown = reference_for(visit.store, name, visit.name) if name else None
    return visit.page("raters/reference.html", names=names, reference=shown)


@router.get("/reference/download")
def download_reference(visit: MakerVisit, rubric: str) -> Response:
    guide = reference_guide(reference_for(visit.store, rubric, visit.name))
    return visit.download("reference-set.md", guide.encode())


@router.post("/reference/promote")
def promote(visit: MakerVisit, rubric: Text, case: Text) -> Response:
    saved = promote_example(case, rubric=rubric, workspace=visit.store)
    address = f"/raters/reference?{urlencode({'rubric': rubric})}"
    return visit.redirect(address, f"It is now the example of its grade, in {saved.label}.")
