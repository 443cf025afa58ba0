"""Probing a run's judge within a budget, watching it, and what it found."""

from fastapi import APIRouter, Response

from evenhand.reports import probe_words
from evenhand.web.disclosure import allow, may_show
from evenhand.web.evidence import Evidence, evidence_of
from evenhand.web.forms import picked, texts_of
from evenhand.web.run_frame import run_of
from evenhand.web.visit import MakerVisit, Submitted
from evenhand.workflows.trust.probe import USUAL_CASES, probe
from evenhand.workflows.trust.probe_findings import FEWEST_PROBED
from evenhand.workflows.trust.probe_variants import CALLS_PER_CASE

router = APIRouter(prefix="/runs/{number}/trust/probe")
_CASES_OFFERED = (12, USUAL_CASES, 100, 300)


@router.get("")
def probe_findings(visit: MakerVisit, number: int) -> Response:
    run, job = run_of(visit, number), visit.site.jobs.get(_key(number))
    # Asked first, so that a probe which ends just now is not shown without its findings.
    running = bool(job and job.running)
    evidence = evidence_of(visit, run)
    if evidence is None or not evidence.spot_checks:
        return visit.redirect(f"/runs/{number}/trust")
    return visit.page(
        "trust/probe.html",
        run=run,
        evidence=evidence,
        job=job,
        running=running,
        examples=not running and may_show(visit, evidence.probe_examples, run),
        budgets=_budgets(evidence),
        usual_cases=USUAL_CASES,
        words=probe_words,
    )


@router.post("")
def start_probe(visit: MakerVisit, number: int, form: Submitted) -> Response:
    evidence = evidence_of(visit, run_of(visit, number))
    if evidence is None or not evidence.spot_checks:
        return visit.redirect(f"/runs/{number}/trust")
    offered = [str(calls) for calls in _budgets(evidence)]
    budget, store = int(picked(texts_of(form).get("budget"), offered, "a budget")), visit.store
    visit.site.jobs.start(
        _key(number), lambda job: probe(number, budget=budget, workspace=store, listener=job)
    )
    return visit.redirect(f"/runs/{number}/trust/probe")


@router.post("/examples")
def show_probe_examples(visit: MakerVisit, number: int) -> Response:
    return allow(visit, f"/runs/{number}/trust/probe")


def _budgets(evidence: Evidence) -> dict[int, int]:
    """From a number of calls to the cases that it covers on each rubric."""
    most = max(standing.responses for standing in evidence.spot_checks.values())
    per_case = CALLS_PER_CASE * len(evidence.spot_checks)
    sizes = [min(cases, most) for cases in _CASES_OFFERED]
    return {max(cases, FEWEST_PROBED) * per_case: cases for cases in sizes}


def _key(number: int) -> str:
    return f"probe-{number}"
