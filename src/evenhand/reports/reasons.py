"""Why a result is what it is, for the reports that CI shows."""

from evenhand.domain.result import Outcome, Result
from evenhand.domain.scale import PASS_FAIL


def reason(result: Result, stopped_by: str | None) -> str:
    if result.outcome is None:
        return f"The run stopped before this case. {stopped_by or ''}".strip()
    short = result.outcome is Outcome.FAILED and result.grade is not None
    grade = f"Grade {result.grade}; {result.passing_grade} is needed." if short else None
    if short and result.scale == PASS_FAIL:
        grade = "Graded Fail."
    words = " ".join(filter(None, (grade, result.error or result.rationale)))
    return words or "The judge did not accept the response."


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
