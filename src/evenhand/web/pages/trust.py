"""How far to trust a run: the summary, drawing a sample, the cases worth a look, and the report."""

from fastapi import APIRouter, Response

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.domain.errors import EvenhandError
from evenhand.reports.advice import verdict_reasons
from evenhand.reports.html.report import html_report
from evenhand.web.disclosure import allow, disclose, may_show
from evenhand.web.evidence import dossier_of, evidence_of, looks_of
from evenhand.web.forms import picked, texts_of, whole_number
from evenhand.web.paging import PAGE_SIZE, PageNumber, offset_of
from evenhand.web.run_frame import run_of
from evenhand.web.visit import MakerVisit, Submitted
from evenhand.workflows.grading import blindness
from evenhand.workflows.grading.sample_queue import SampleQueue
from evenhand.workflows.results.counts import tally_of
from evenhand.workflows.results.summary import results_at
from evenhand.workflows.trust.quoted_cases import quoted_by_report
from evenhand.workflows.trust.spot_checks import RubricSpotCheck, spot_check

router = APIRouter(prefix="/runs/{number}/trust")


@router.get("")
def trust_summary(visit: MakerVisit, number: int) -> Response:
    run = run_of(visit, number)
    evidence = evidence_of(visit, run)
    if evidence is None or not evidence.spot_checks:
        return visit.page("trust/nothing.html", run=run, finished=evidence is not None)
    return visit.page(
        "trust/summary.html",
        run=run,
        evidence=evidence,
        matrices=may_show(visit, blindness.of_matrices(visit.store, run.id), run),
        queue=SampleQueue(visit.store, run.id, visit.name),
        sizes={name: _sizes(standing) for name, standing in evidence.spot_checks.items()},
        verdict_reasons=verdict_reasons,
        fewest_cases=FEWEST_CASES,
    )


@router.post("/sample")
def draw_sample(visit: MakerVisit, number: int, form: Submitted) -> Response:
    run, typed = run_of(visit, number), texts_of(form)
    evidence = evidence_of(visit, run)
    if evidence is None:
        raise EvenhandError(f"Run {number} has not finished, so a sample would not stand for it.")
    rubric = picked(typed.get("rubric"), evidence.spot_checks, "a rubric")
    size = whole_number(typed.get("size"), 1, evidence.spot_checks[rubric].responses, "The size")
    drawn = spot_check(number, size=size, rubric=rubric, workspace=visit.store).rubrics[rubric]
    told = f"The sample now holds {len(drawn.sample):,} of the {drawn.responses:,} responses."
    return visit.redirect(f"/runs/{number}/trust", told)


@router.get("/looks")
def cases_worth_a_look(visit: MakerVisit, number: int, page: PageNumber = 1) -> Response:
    run = run_of(visit, number)
    counts, pending = tally_of(visit.store, run)
    try:
        every = looks_of(visit, run) if counts.checked and not pending else None
    except EvenhandError:  # the judge gave no grade
        every = None
    if every is None:
        return visit.redirect(f"/runs/{number}/trust")
    looks = every[offset_of(page) : offset_of(page + 1)]
    results = results_at(visit.store, run, [look.position for look in looks])
    return visit.page(
        "trust/looks.html",
        run=run,
        total=len(every),
        looks=looks,
        results={one.position: one for one in results},
        shown=may_show(visit, blindness.of_results(visit.store, run.id, results), run),
        page=page,
        more=page * PAGE_SIZE < len(every),
    )


@router.post("/looks")
def show_cases_worth_a_look(visit: MakerVisit, number: int, page: PageNumber = 1) -> Response:
    return allow(visit, f"/runs/{number}/trust/looks?page={page}")


@router.post("/report")
def download_report(visit: MakerVisit, number: int) -> Response:
    whole = dossier_of(visit, run_of(visit, number))
    disclose(visit, quoted_by_report(visit.store, whole))
    return visit.download(f"run-{number}-report.html", html_report(whole).encode(errors="replace"))


def _sizes(standing: RubricSpotCheck) -> dict[int, str]:
    """What the sample could grow to, smallest first, with what each size buys."""
    bound = "about" if standing.human else "at worst"
    sizes = {one.spot_checks: f"{bound} ±{one.margin * 100:g} points" for one in standing.needed}
    offered = {n: text for n, text in sizes.items() if n < standing.responses}
    if len(offered) < len(sizes) or not any(n > len(standing.sample) for n in offered):
        offered[standing.responses] = "every response, for the exact rate"
    return {n: offered[n] for n in sorted(offered) if n > len(standing.sample)}
