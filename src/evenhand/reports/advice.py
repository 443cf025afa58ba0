"""The verdict in plain words, and the next step."""

from evenhand.domain.alignment import FEWEST_CASES, Alignment, Verdict, is_offset
from evenhand.domain.wording import counted
from evenhand.reports.text import percent
from evenhand.workflows.results.report import RunReport

VERDICTS = {
    Verdict.ALIGNED: "Aligned",
    Verdict.NOT_ALIGNED: "Not aligned",
    Verdict.TOO_FEW_CASES: "Too few cases",
}
_COMFORTABLE_CASES = 50


def verdict_reasons(alignment: Alignment) -> str:
    if alignment.verdict is Verdict.TOO_FEW_CASES:
        return (
            f"A verdict needs {FEWEST_CASES} cases with both grades, and there "
            f"{'is' if alignment.cases == 1 else 'are'} {alignment.cases}."
        )
    if alignment.verdict is Verdict.NOT_ALIGNED:
        return " ".join(alignment.reasons)
    words = "The judge reaches the target, beats the constant guess and is not off to one side."
    low = (alignment.intervals["linear"] or (0.0, 1.0))[0]
    if low < alignment.targets.linear:
        words += f" On other cases its linear alignment could be as low as {percent(low, 0)}."
    return words


def next_step(report: RunReport, rubric: str) -> str:
    run, figures, alignment = report.run, report.rubrics[rubric], report.alignment.get(rubric)
    if alignment is None or alignment.verdict is Verdict.TOO_FEW_CASES:
        missing = FEWEST_CASES - (alignment.cases if alignment else 0)
        if figures.awaiting_people:
            return (
                f"Grade the responses yourself with `evenhand grade {run}`, or add a file of "
                f"grades with `evenhand report {run} --ratings FILE`."
            )
        return f"Add at least {counted(missing, 'graded case')}; 30 to 50 is a good size."
    if alignment.verdict is Verdict.ALIGNED:
        gate = f"Gate releases with `evenhand test CASES --rubric {figures.version}`"
        if (record := report.trust[rubric].validation) and record.refined_on:
            return f"{gate}, and confirm this on fresh cases: the rubric was refined on these."
        if alignment.cases < _COMFORTABLE_CASES:
            return f"{gate}, and grade 10 to 20 fresh cases to confirm this."
        return f"{gate}, and keep checking with `evenhand spot-check`."
    if figures.disputed * 3 > alignment.cases:
        return (
            f"People are two or more grades apart on {counted(figures.disputed, 'case')}. "
            "Bring them together first: `evenhand agreement`."
        )
    if is_offset(alignment.mean_gap) and not figures.corrected:
        return f"`evenhand refine {run} --by correction` tests a fix for the offset, with no calls."
    if report.judge.partition(":")[0] not in ("local", "recorded"):
        return f"`evenhand refine {run}` proposes a better rubric, and tests it on unseen cases."
    stronger = f"a stronger judge with `evenhand rerun {run} --judge J`"
    if figures.corrected:
        return f"Try {stronger}."
    return f"Fit the judge to people's grades with `evenhand refine {run}`, or try {stronger}."
