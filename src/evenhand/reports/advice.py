"""The verdict in plain words, and the next step."""

from evenhand.domain.alignment import FEWEST_CASES, Alignment, Verdict
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.wording import counted
from evenhand.reports.gate_words import figure_names
from evenhand.reports.text import percent
from evenhand.workflows.results.next_step import NextStep, Stage
from evenhand.workflows.results.report import RunReport

VERDICTS = {
    Verdict.ALIGNED: "Aligned",
    Verdict.NOT_ALIGNED: "Not aligned",
    Verdict.TOO_FEW_CASES: "Too few cases",
}
_BESIDE_RATERS = {
    True: "It could replace one of your raters: it is about as close to the others as they are.",
    False: "It is not shown to be as good as one of your raters.",
    None: None,
}


def verdict_reasons(alignment: Alignment) -> str:
    beside_raters = _BESIDE_RATERS[alignment.replaces_rater]
    return " ".join(filter(None, (_reasons(alignment), alignment.scale_doubt, beside_raters)))


def _reasons(alignment: Alignment) -> str:
    if alignment.verdict is Verdict.TOO_FEW_CASES:
        return (
            f"A verdict needs {FEWEST_CASES} cases with both grades, and there "
            f"{'is' if alignment.cases == 1 else 'are'} {alignment.cases}."
        )
    if alignment.verdict is Verdict.NOT_ALIGNED:
        return " ".join(("This judge cannot stand in for people yet.", *alignment.reasons))
    words = "The judge grades closely enough to people, and is not off to one side."
    low = (alignment.intervals["linear"] or (0.0, 1.0))[0]
    if low < alignment.targets.linear:
        closeness = figure_names(alignment.scale)[0].lower()
        words += f" On other cases its {closeness} could be as low as {percent(low, 0)}."
    return words


def stronger_judge(run: int | None) -> Fix:
    advice = "If you have a provider's key, try a stronger judge"
    return Fix(advice, "rerun", run, judge="openai:gpt-4.1-mini")


def next_step(report: RunReport, step: NextStep) -> Remark:
    return step_in_words(
        step,
        report.run,
        version=report.rubrics[step.rubric].version if step.rubric else "",
        judge=report.judge,
        several=len(report.rubrics) > 1,
    )


def step_in_words(
    step: NextStep,
    run: int | None,
    *,
    version: str = "",
    judge: str = "",
    several: bool = False,
) -> Remark:
    """The keywords only fill in commands, so a page needs none of them."""
    which = {"rubric": step.rubric} if several else {}
    hosted = judge.partition(":")[0] not in ("local", "recorded")
    setup = {"rubric": version} | ({"judge": judge} if hosted else {})
    from_file = Fix("Or add a file of grades", "report", run, ratings="FILE")
    parts: dict[Stage, list[str | Fix]] = {
        Stage.START: ["The judge has not been measured on this rubric yet."],
        Stage.FINISH: [
            f"Run {run} is incomplete.",
            Fix("Mend any cause that it shows, and run the rest", resume=True),
        ],
        Stage.REVIEW: [Fix("Grade the responses yourself", "grade", run), from_file],
        Stage.GRADE: [Fix(f"Grade at least {step.cases} more", "grade", run), from_file],
        Stage.ADD_CASES: [
            f"Run a larger set, with at least {counted(step.cases, 'more case')} that both people "
            "and the judge grade. 30 to 50 is a good size."
        ],
        Stage.MARK: [
            Fix("Mark six to ten responses as good or bad examples to learn from", "examples")
        ],
        Stage.ANALYSE: [Fix("Read where the judge and people disagree", "report", run, all=True)],
        Stage.AGREE: [
            f"People disagree with each other on {counted(step.cases, 'case')}.",
            Fix("Bring them together first", "calibrate start"),
        ],
        Stage.CHECK_SCALE: [
            "Check the scale first: on the wrong one, every figure here misleads. If people graded "
            "on another, set it in the rubric and run the cases again.",
            Fix("If the scale is right, go on to refine the rubric", "refine", run, **which),
        ],
        Stage.CORRECT: [
            Fix(
                "Test whether a correction (a free shift of the judge's grades) helps",
                "refine",
                run,
                by="correction",
                **which,
            )
        ],
        Stage.REFINE: [Fix("Bring the judge closer to people's grades", "refine", run, **which)],
        Stage.CHANGE_JUDGE: ["Shifting the judge's grades was not enough.", stronger_judge(run)],
        Stage.SAVE: [
            "A proposed change waits for your decision.",
            Fix("Read it", "proposal show", step.proposal),
        ],
        Stage.RERUN: [
            f"The rubric has changed since run {run}, and people's grades carry over.",
            Fix("Judge the same responses again", "rerun", run),
        ],
        Stage.REPEAT: [
            "The judge is still short of the target.",
            Fix("See whether another round is worth it", "refine", run, **which),
        ],
        Stage.CONFIRM: [
            "The judge has reached the target here, but is not validated yet: that takes cases "
            "that did not shape the rubric.",
            Fix(
                f"Measure it on a file of {step.cases} or more fresh cases that people graded "
                "without seeing the judge's grades",
                *("align", "CASES"),
                **setup,
            ),
        ],
        Stage.GATE: [
            Fix("See which of these responses would pass", "rerun", run, mode="testing"),
            Fix("Gate releases on any file of cases", "test", "CASES", **setup),
            "The judge has reached the target; check it now and then on fresh cases.",
        ],
        Stage.READ_FAILURES: [Fix("See why the responses fail", "failures", run)],
        Stage.VALIDATE: [
            Fix("Measure the judge against people's grades", "rerun", run, mode="refinement")
        ],
        Stage.SPOT_CHECK: [
            Fix("Check the pass rate by grading a random sample", "spot-check", run, **which)
        ],
    }
    return Remark(*parts[step.stage])
