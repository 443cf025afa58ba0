"""A comparison in words, for the terminal and for pages."""

from evenhand.domain.alignment import FEWEST_CASES, AtPassingGrade, Verdict
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.wording import counted
from evenhand.reports.advice import VERDICTS
from evenhand.reports.gate_words import mistakes
from evenhand.reports.text import decimal, percent
from evenhand.stats.change import Change
from evenhand.workflows.results.comparison import ChangedCase, Comparison, Direction
from evenhand.workflows.results.judge_comparison import Contest, Entrant

_OUTCOMES = {0.0: "failed", 1.0: "passed"}


def sides(case: ChangedCase) -> list[str]:
    if case.grade:
        return [f"{grade:.2g}" for grade in case.grade]
    return [_OUTCOMES.get(share, f"{share:.0%} passed") for share in case.passed]


def moved(change: Change, share: bool) -> tuple[str, str]:
    def signed(value: float) -> str:
        return f"{value * 100:+z.1f}" if share else f"{value:+z.2f}"

    interval = " to ".join(map(signed, change.interval)) if change.interval else "too few cases"
    return signed(change.difference) + " points" * share, interval


def entrant_cells(entrant: Entrant) -> list[str]:
    alignment = entrant.alignment
    return [
        VERDICTS[alignment.verdict] if alignment else "No human grades",
        percent(alignment.linear) if alignment else "-",
        decimal(alignment.weighted_kappa) if alignment else "-",
        *(_mistakes(alignment.at_passing_grade) if alignment else "--"),
        "-" if entrant.tokens is None else f"{entrant.tokens:,.0f}",
        "-" if entrant.seconds is None else decimal(entrant.seconds),
    ]


def gate_mistakes(entrant: Entrant) -> str:
    measured = entrant.alignment
    return mistakes(measured.at_passing_grade, measured.scale) if measured else ""


def _mistakes(at: AtPassingGrade) -> tuple[str, str]:
    return (
        f"{at.missed_failures:,} of {at.people_failed:,}",
        f"{at.false_alarms:,} of {at.people_passed:,}",
    )


def choice(contest: Contest) -> str:
    alignment = contest.after.alignment
    if alignment is None or alignment.verdict is Verdict.TOO_FEW_CASES:
        give = Fix("Give them", "grade", contest.after.run)
        return Remark(f"Choosing needs {FEWEST_CASES} human grades.", give)
    if not contest.good_enough:
        return Remark(
            "Neither is aligned.",
            Fix("Try a stronger judge, or refine the rubric", "refine", contest.after.run),
        )
    if len(contest.good_enough) == 1:
        return f"Only the judge of run {contest.good_enough[0]} is aligned."
    tokens = contest.before.tokens, contest.after.tokens
    if None in tokens or tokens[0] == tokens[1]:
        return "Both are aligned, so take the one with the lower price."
    return (
        f"Both are aligned, and the judge of run {contest.good_enough[0]} uses fewer tokens. "
        "Weigh that against each one's price per token."
    )


def extent(comparison: Comparison) -> str:
    """What was compared, and what was left out."""
    said = f"{counted(comparison.pairs, 'result')} paired by case"
    if samples := comparison.samples:
        said = f"Random samples of {samples[0]:,} and {counted(samples[1], 'result')}"
    left_out = [
        f"{comparison.unchecked:,} with an error or no outcome" * bool(comparison.unchecked),
        f"{comparison.unmatched:,} in one run only" * bool(comparison.unmatched),
    ]
    if any(left_out):
        said += f". Left out: {'; '.join(filter(None, left_out))}"
    return f"{said}."


def basis(comparison: Comparison) -> str:
    measure = comparison.measure.replace("_", " ")
    if comparison.verdict is Direction.NO_CLEAR_DIFFERENCE:
        return f"Noise could explain the change in the {measure}. More cases narrow its interval."
    went = "rose" if comparison.verdict is Direction.BETTER else "fell"
    return f"The {measure} {went} by more than noise would explain."
