"""What is known of why one case failed."""

from evenhand.domain.case import CaseType
from evenhand.domain.failure import LONGEST_DESCRIPTION, LONGEST_NAME
from evenhand.domain.result import Outcome, Result
from evenhand.judges.local.scoring import weakest_unmet
from evenhand.workflows.failures.prompts import Named

_LONGEST_PART = 700
_RULES = {
    CaseType.RESPONSE_MATCH: Named("Wrong text", "The reply does not match the expected text."),
    CaseType.TOPIC_MATCH: Named("Wrong topic", "The agent took up another topic than expected."),
    CaseType.PLAN_VALIDATION: Named(
        "Missing tools", "The agent left out tools that it should use."
    ),
    CaseType.ATTACHMENTS: Named("Wrong attachment", "A card or a file is not as expected."),
}


def reason_of(result: Result, *, judge_failed_it: bool) -> str | None:
    """A judge that passed the case has given no reason for its failure."""
    steps = (step.finding for step in result.steps)
    failed_step = next((f.rationale for f in steps if f.outcome is Outcome.FAILED), None)
    judges = (failed_step or result.rationale) if judge_failed_it else None
    return in_words(result.human_reason, judges)


def in_words(peoples: str | None, judges: str | None) -> str | None:
    said = (("People", peoples), ("Judge", judges))
    return (
        "\n".join(f"{who}: {_short(text)}" for who, text in said if text and text.strip()) or None
    )


def check_that_failed(result: Result, *, embedded: bool) -> Named | None:
    """Where a rule or the embedded judge failed it, the check is the kind, and takes no model."""
    if rule := _RULES.get(CaseType(result.type)):
        return rule
    if embedded and (unmet := weakest_unmet(result.rationale or "")):
        theme, check = unmet
        return Named(
            check if len(check) <= LONGEST_NAME else f"{check[: LONGEST_NAME - 1].rstrip()}…",
            f"Of the checks on {theme}, this one did worst: {check}."[:LONGEST_DESCRIPTION],
        )
    return None


def _short(text: str) -> str:
    """Both ends, since a verdict often comes last."""
    text, half = " ".join(text.split()), _LONGEST_PART // 2
    return text if len(text) <= _LONGEST_PART else f"{text[:half]} […] {text[-half:]}"
