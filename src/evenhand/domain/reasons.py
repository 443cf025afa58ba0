"""Why a result is what it is, for the reports that CI shows."""

from evenhand.domain.result import Outcome, Result
from evenhand.domain.scale import PASS_FAIL

_LONGEST_LINE = 600


def reason(result: Result, stopped_by: str | None) -> str:
    if result.outcome is None:
        return f"The run stopped before this case. {stopped_by or ''}".strip()
    short = result.outcome is Outcome.FAILED and result.grade is not None
    grade = f"Grade {result.grade}; {result.passing_grade} is needed." if short else None
    if short and result.scale == PASS_FAIL:
        grade = "Graded Fail."
    words = " ".join(filter(None, (grade, result.error or result.rationale)))
    return words or "The judge did not accept the response."


def account(result: Result, stopped_by: str | None) -> str:
    """What was asked, what was answered and why it did not pass."""
    named = ", ".join(filter(None, (result.case, result.rubric, result.outcome or "not run")))
    exchange = [f"Asked: {result.utterance}", f"Answered: {result.response or '(nothing)'}"]
    lines = [*(step_lines(result) or exchange), f"Why: {reason(result, stopped_by)}"]
    return "\n  ".join(map(_one_line, [named, *lines]))


def _one_line(text: str) -> str:
    line = "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"


def step_lines(result: Result) -> list[str]:
    """A paragraph for each step of a multi-turn case."""
    paragraphs = []
    for step in result.steps:
        finding = step.finding
        lines = (
            f"Step {step.case}{' (critical)' if step.critical else ''}: {step.outcome_in_words}",
            f"User: {step.utterance}",
            step.response and f"Agent: {step.response}",
            finding.error or finding.rationale,
        )
        paragraphs.append("\n".join(filter(None, lines)))
    return paragraphs
