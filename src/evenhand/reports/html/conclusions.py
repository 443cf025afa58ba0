"""What a report says in plain words: the answer, and what is not known yet."""

from collections.abc import Iterator
from dataclasses import dataclass

from evenhand.domain.alignment import FEWEST_CASES, Alignment, Verdict
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.probe import ProbeVerdict
from evenhand.domain.run import Mode
from evenhand.domain.validation import TrustStatus
from evenhand.domain.wording import counted
from evenhand.reports.gate_words import mistakes
from evenhand.reports.text import percent, percent_interval
from evenhand.workflows.results.next_step import MANY_MISSING
from evenhand.workflows.trust.dossier import Dossier

_FEW_CASES = 30
_ON_THE_JUDGE = {
    TrustStatus.VALIDATED: (
        "good",
        "The judge has been checked against people, and agrees with them.",
    ),
    TrustStatus.NOT_VALIDATED: ("warn", "The judge has not been validated against people."),
    TrustStatus.NOT_ALIGNED: (
        "bad",
        "The judge does not agree with people well enough to rely on.",
    ),
    TrustStatus.EXPIRED: (
        "warn",
        "The judge was validated once, but the set-up has changed since.",
    ),
    TrustStatus.FALLEN: (
        "bad",
        "Spot checks show that the judge agrees with people less than it did.",
    ),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    rubric: str | None
    tone: str
    headline: str
    detail: str


def answers(dossier: Dossier) -> Iterator[Answer]:
    report = dossier.report
    counts, missing = report.counts, report.counts.error + report.pending
    total = counts.total + report.pending
    if not counts.checked:
        detail = f"None of the {total:,} results passed or failed."
        yield Answer(rubric=None, tone="bad", headline="Nothing was checked.", detail=detail)
        return
    incomplete = missing > MANY_MISSING * total
    if incomplete:
        yield Answer(
            rubric=None,
            tone="bad",
            headline="This run is too incomplete to judge the agent by.",
            detail=f"{missing:,} of {total:,} results ended in an error or did not "
            "run. The figures below cover only the rest.",
        )
    if counts.checked > sum(figures.counts.checked for figures in report.rubrics.values()):
        yield Answer(
            rubric=None,
            tone="neutral",
            headline=f"{counts.passed:,} of {counted(counts.checked, 'result')} passed.",
            detail="This includes cases that pass or fail without a grade.",
        )
    for name, figures in report.rubrics.items():
        if figures.counts.checked:
            yield _answer(dossier, name, incomplete)


def unknowns(dossier: Dossier) -> Iterator[str]:
    report = dossier.report
    if missing := report.counts.error + report.pending:
        yield Remark(
            f"The outcome of {counted(missing, 'result')} that ended in an error or did not run.",
            Fix("Resume the run", resume=True),
        )
    if (cases := len({result.case for result in report.results})) < _FEW_CASES:
        yield f"How the agent does in general: the set has only {counted(cases, 'case')}."
    for name in report.rubrics:
        yield from _unknown_on(dossier, name)
    yield "How the agent does on questions unlike those in this set."


def _answer(dossier: Dossier, name: str, incomplete: bool) -> Answer:
    report = dossier.report
    counts, human = report.rubrics[name].counts, report.pass_rate[name].human
    tone, on_judge = _ON_THE_JUDGE[report.trust[name].status]
    by_judge = (
        f"The judge passed {counts.passed:,} of {counted(counts.checked, 'response')} "
        f"({percent(counts.pass_rate, 0)})."
    )
    if human is None and report.mode is Mode.REFINEMENT:
        # Such a run measures the judge, and by default passes only the top grade.
        headline, detail = on_judge, [_closeness(report.alignment.get(name))]
        if (record := report.trust[name].validation) and record.fresh_needed and record.not_counted:
            detail.append(f"Those include {record.not_counted}, which flatter it.")
    elif human is None:
        headline, detail = by_judge, [on_judge]
        if tone != "good":
            detail.append("People might give a quite different pass rate.")
    elif human.interval[0] == human.interval[1]:
        headline = f"People passed {percent(human.estimate, 0)} of the responses."
        detail = ["They checked every one.", by_judge, on_judge]
    else:
        span = percent_interval(human.interval, 0)
        headline = f"People would pass about {percent(human.estimate, 0)} of the responses."
        basis = f"{human.spot_checks:,} random spot checks put it at {span}, with 95% confidence."
        detail = [basis, by_judge, on_judge]
    if flaws := _flaws(dossier, name):
        detail.append(f"Probes found {counted(flaws, 'flaw')} in it.")
    doubts = flaws or incomplete or (human and human.caveats)
    # Spot checks correct for a poor judge, so its faults then weigh less.
    if (tone == "good" and doubts) or (tone == "bad" and human):
        tone = "warn"
    # A tick beside a low pass rate would read as approval of the agent.
    if tone == "good" and not (report.gate.asked and report.gate.passed):
        tone = "neutral"
    return Answer(rubric=name, tone=tone, headline=headline, detail=" ".join(detail))


def _closeness(alignment: Alignment | None) -> str:
    if alignment is None:
        return "People have graded none of these responses yet."
    graded = f"People graded {counted(alignment.cases, 'response')} too"
    if alignment.verdict is Verdict.TOO_FEW_CASES:
        return f"{graded}, and a verdict needs {FEWEST_CASES}."
    same = f"{graded}. The judge gave the same grade to {percent(alignment.exact, 0)} of them"
    if alignment.within_one is not None:
        same += f", and came within one grade on {percent(alignment.within_one, 0)}"
    return f"{same}. {mistakes(alignment.at_passing_grade, alignment.scale)}"


def _flaws(dossier: Dossier, name: str) -> int:
    findings = dossier.probes[name][1].findings if name in dossier.probes else ()
    return sum(finding.verdict is ProbeVerdict.FLAW for finding in findings)


def _unknown_on(dossier: Dossier, name: str) -> Iterator[str]:
    report = dossier.report
    on = f" on {name}" if len(report.rubrics) > 1 else ""
    run, trust = report.run, report.trust[name]
    if report.pass_rate[name].human is None:
        yield Remark(
            f"The pass rate that people would give{on}.",
            Fix("Have someone grade a random sample", "spot-check", run),
        )
    if trust.validation and trust.validation.unjudged:
        yield f"How well the judge does on the cases that it has yet to grade{on}."
    elif trust.validation and (fresh := trust.validation.fresh_needed):
        yield Remark(
            f"How well the judge does on new cases{on}.",
            Fix(f"Measure it on {fresh} or more fresh cases, graded blind", "align"),
        )
    elif trust.status in (TrustStatus.NOT_VALIDATED, TrustStatus.EXPIRED):
        yield Remark(
            f"Whether this judge can stand in for people{on}.",
            Fix(f"Measure it on {FEWEST_CASES} or more cases that people have graded", "align"),
        )
    if name not in dossier.agreement:
        yield Remark(
            f"How well people agree with each other{on}.",
            Fix("Have two or more grade the same cases", "grade", run),
        )
    probed = dossier.probes[name][1] if name in dossier.probes else None
    if probed is None or (probed.errors and probed.settled < len(probed.findings)):
        yield Remark(
            f"Whether the judge is steady{on}, and whether it can be talked into a grade.",
            Fix("Probe it with altered responses", "probe", run),
        )
