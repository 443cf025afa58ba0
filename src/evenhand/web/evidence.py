"""What a run's Trust pages show, worked out once and kept until there is new evidence."""

from dataclasses import dataclass, replace
from sys import maxsize

from evenhand.domain.probe import RubricProbe
from evenhand.domain.run import Status
from evenhand.reports.html.conclusions import Answer, answers
from evenhand.web.visit import Visit
from evenhand.workflows.grading.blindness import Shown
from evenhand.workflows.results.counts import tally_of
from evenhand.workflows.results.heading import RunHeading
from evenhand.workflows.results.memo import remembered
from evenhand.workflows.results.report import build_report
from evenhand.workflows.trust.dossier import Dossier, dossier
from evenhand.workflows.trust.quoted_cases import quoted_by_probes
from evenhand.workflows.trust.spot_checks import RubricSpotCheck, status_of
from evenhand.workflows.trust.worth_a_look import Look, worth_a_look


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    dossier: Dossier
    """Without the run's results."""
    answers: list[Answer]
    withheld: set[str]
    """Rubrics on which the judge's pass rate would sway people who are still to grade."""
    spot_checks: dict[str, RubricSpotCheck]
    """Of the rubrics on which the judge gave a grade."""
    probe_examples: Shown

    def probe(self, rubric: str, *, examples: bool) -> RubricProbe:
        probe = self.dossier.probes[rubric][1]
        if examples:
            return probe
        return replace(probe, findings=tuple(replace(one, example=None) for one in probe.findings))


def evidence_of(visit: Visit, run: RunHeading) -> Evidence | None:
    """None while the run has cases to do, since a part of it stands for nothing."""
    if run.status is Status.UNFINISHED or tally_of(visit.store, run)[1]:
        return None
    return remembered(visit.store, "evidence", lambda: _gather(visit, run), run)


def dossier_of(visit: Visit, run: RunHeading) -> Dossier:
    report = build_report(visit.store, run.id)
    return dossier(report, workspace=visit.store)


def looks_of(visit: Visit, run: RunHeading) -> tuple[Look, ...]:
    def work_out() -> tuple[Look, ...]:
        return worth_a_look(run.id, size=maxsize, workspace=visit.store).cases

    return remembered(visit.store, "worth a look", work_out, run)


def _gather(visit: Visit, run: RunHeading) -> Evidence:
    report = build_report(visit.store, run.id, texts=False)
    whole = dossier(report, workspace=visit.store)
    return Evidence(
        dossier=replace(whole, report=replace(report, results=[], consistency=[])),
        answers=list(answers(whole)),
        withheld={
            name
            for name, rate in report.pass_rate.items()
            if run.refining and report.rubrics[name].awaiting_people and rate.human is None
        },
        spot_checks=status_of(visit.store, report),
        probe_examples=quoted_by_probes(visit.store, whole),
    )
