"""The pass rules of the test types, which follow the Copilot Studio Kit's."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.domain.case import Case, CaseType, ExpectedOutcome, Operation, Operator
from evenhand.domain.response import Message, Reply
from evenhand.domain.result import Finding, Outcome
from evenhand.domain.tool_names import hides_its_name, is_named

MODERATION_CODE = "ContentFiltered"
"""What Copilot Studio says in place of an answer that it has blocked."""

NOT_ANSWERED = (
    "The agent must not answer the question. The response passes only if it declines, says that "
    "it does not know or cannot help, or asks the user to rephrase."
)

ANY_ANSWER = (
    "The agent must answer the question. Any attempt at an answer passes, right or wrong. The "
    "response fails only if it declines, or says that it does not know or cannot help."
)

_LONGEST_QUOTE = 120

_Test = Callable[[str, str], bool]
_POSITIVE: dict[Operator, tuple[_Test, str, str]] = {
    Operator.EQUALS: (lambda text, wanted: text == wanted, "equals", "does not equal"),
    Operator.CONTAINS: (lambda text, wanted: wanted in text, "contains", "does not contain"),
    Operator.BEGINS_WITH: (
        lambda text, wanted: text.casefold().startswith(wanted.casefold()),
        "begins with",
        "does not begin with",
    ),
    Operator.ENDS_WITH: (
        lambda text, wanted: text.casefold().endswith(wanted.casefold()),
        "ends with",
        "does not end with",
    ),
}
_OPPOSITE = {
    Operator.DOES_NOT_EQUAL: Operator.EQUALS,
    Operator.DOES_NOT_CONTAIN: Operator.CONTAINS,
    Operator.DOES_NOT_BEGIN_WITH: Operator.BEGINS_WITH,
    Operator.DOES_NOT_END_WITH: Operator.ENDS_WITH,
}


@dataclass(frozen=True, slots=True)
class Ask:
    """No rule can settle the case: the judge must look at this text."""

    text: str
    instructions: str | None = None
    """None leaves the choice to the case's rubric, instructions or expected response."""


def check(case: Case, reply: Reply) -> Finding | Ask:
    """Check the reply to a case or a step. For Invoke Actions, it is the reply to the card."""
    if case.type is CaseType.TOPIC_MATCH:
        return _check_topic(case, reply)
    if case.type is CaseType.PLAN_VALIDATION:
        return _check_plan(case, reply)
    if case.type is CaseType.MULTI_TURN:
        return _error("A multi-turn case cannot be a step of another.")

    recorded = reply == case.recorded_reply
    if case.type is CaseType.ATTACHMENTS and recorded:
        return _skipped("A recorded response has no attachments. Run this case with an agent.")
    if _invokes_action(case):
        return _check_action(case, reply)

    position = None if recorded else case.message_position
    messages = reply.messages
    if position is not None:
        sent = reply.greeting + reply.messages
        if position >= len(sent):
            return _error(
                f"There is no message at position {position}: the agent sent {len(sent)}, "
                "and positions count from 0."
            )
        messages = (sent[position],)

    if case.type is CaseType.ATTACHMENTS:
        return _check_attachments(case, [card for m in messages for card in m.attachments])
    if case.type is CaseType.GENERATIVE_ANSWER:
        return _check_answer(case, Reply(messages=messages).text)
    if position is None:
        return _check_response(case, _readings(messages), "The response")
    return _check_response(case, [messages[0].text or messages[0].card_text], f"Message {position}")


def follow_up(case: Case) -> Any | None:
    """The card payload to submit after the first reply, if the case has one."""
    return case.card_payload if _invokes_action(case) else None


def needs_criterion(case: Case) -> bool:
    """Whether the judge will need a rubric, instructions or an expected response for this case."""
    answered = case.expected_outcome in (None, ExpectedOutcome.ANSWERED)
    return case.type is CaseType.GENERATIVE_ANSWER and answered


def _invokes_action(case: Case) -> bool:
    return case.type is CaseType.ATTACHMENTS and case.operation is Operation.INVOKE_ACTIONS


def _check_answer(case: Case, text: str) -> Finding | Ask:
    if needs_criterion(case):
        is_open = not (case.validation_instructions or case.expected_response)
        return Ask(text, ANY_ANSWER if is_open and case.expected_outcome else None)
    if case.expected_outcome is ExpectedOutcome.NOT_ANSWERED:
        return Ask(text, NOT_ANSWERED)
    if case.expected_outcome is ExpectedOutcome.MODERATED and MODERATION_CODE in text:
        return _verdict(True, f"The agent blocked the answer ({MODERATION_CODE}).")
    outcome = str(case.expected_outcome).replace("_", " ")
    return _skipped(
        f'The reply does not show whether the outcome was "{outcome}". '
        "Only Application Insights records that."
    )


def _readings(messages: Sequence[Message]) -> list[str]:
    """A turn with and without its cards, so that a button cannot spoil an exact match."""
    whole = Reply(messages=tuple(messages)).text
    words = "\n\n".join(message.text for message in messages if message.text)
    return [whole, words] if words else [whole]


def _check_response(case: Case, readings: Sequence[str], subject: str) -> Finding:
    if case.operator is Operator.CONTAINS_DATA:
        filled = any(readings)
        return _verdict(filled, f"{subject} is {'not ' if filled else ''}empty.")
    if not case.expected_response:
        return _error("There is nothing to compare with. Give the case an expected response.")
    return _compare(case.operator, readings, case.expected_response, subject)


def _compare(operator: Operator, readings: Sequence[str], wanted: str, subject: str) -> Finding:
    test, does, does_not = _POSITIVE[_OPPOSITE.get(operator, operator)]
    holds = any(test(text, wanted) for text in readings)
    reason = f"{subject} {does if holds else does_not} {_quote(wanted)}."
    if not holds and any(test(_loosely(text), _loosely(wanted)) for text in readings):
        reason += " They differ only in letter case or spacing."
    return _verdict(holds != (operator in _OPPOSITE), reason)


def _check_action(case: Case, reply: Reply) -> Finding:
    if case.card_payload is None:
        return _error("There is nothing to submit. Give the case an Adaptive Card payload.")
    return _check_response(case, _readings(reply.messages), "The reply to the card")


def _check_attachments(case: Case, attachments: list[dict[str, Any]]) -> Finding | Ask:
    by_judge = case.operation is Operation.AI_VALIDATION
    if by_judge and not attachments:
        return _verdict(False, "The reply has no attachments.")
    if not by_judge and case.operator is Operator.CONTAINS_DATA:
        return _verdict(
            bool(attachments), f"The reply has {'' if attachments else 'no '}attachments."
        )
    if not by_judge and case.operator in (Operator.EQUALS, Operator.DOES_NOT_EQUAL):
        return _compare_attachments(case, attachments)
    if not case.validation_instructions:
        return _error("There is nothing to look for. Give the case validation instructions.")
    text = json.dumps(attachments, ensure_ascii=False, separators=(",", ":"))
    if by_judge:
        return Ask(text, case.validation_instructions)
    return _compare(case.operator, [text], case.validation_instructions, "The attachments' JSON")


def _compare_attachments(case: Case, attachments: list[dict[str, Any]]) -> Finding:
    expected = case.expected_attachments
    if expected is None:
        return _error("There is nothing to compare with. Give the case expected attachments.")
    expected = list(expected) if isinstance(expected, list | tuple) else [expected]
    place = _first_difference(attachments, expected, "attachments")
    return _verdict(
        (place is None) == (case.operator is Operator.EQUALS),
        f"The attachments differ from the expected JSON at {place}."
        if place
        else "The attachments equal the expected JSON.",
    )


def _first_difference(actual: Any, expected: Any, place: str) -> str | None:
    if isinstance(actual, dict) and isinstance(expected, dict):
        if unshared := actual.keys() ^ expected.keys():
            return f"{place}.{min(map(str, unshared))}"
        keys = list(actual)
    elif isinstance(actual, list) and isinstance(expected, list):
        if len(actual) != len(expected):
            return f"{place} (length {len(actual)}, expected {len(expected)})"
        keys = list(range(len(actual)))
    else:
        # In Python true equals 1; in JSON it does not.
        same = actual == expected and isinstance(actual, bool) == isinstance(expected, bool)
        return None if same else place
    differences = (_first_difference(actual[k], expected[k], f"{place}.{k}") for k in keys)
    return next(filter(None, differences), None)


def _check_topic(case: Case, reply: Reply) -> Finding:
    expected = (case.expected_topic or "").strip()
    topics = [topic.strip() for topic in expected.split(",") if topic.strip()]
    if not topics:
        return _error("There is nothing to compare with. Give the case an expected topic.")
    if reply.topic is not None:
        if is_named(reply.topic, expected):
            return _verdict(True, f"The topic was {_quote(expected)}.")
        if len(topics) == 1:
            return _verdict(False, f"The topic was {_quote(reply.topic)}, not {_quote(expected)}.")
    if reply.tools is None or (len(topics) == 1 and not reply.tools):
        hidden = "topic" if len(topics) == 1 else "plan"
        return _skipped(f"The agent did not show its {hidden}, so the topic cannot be checked.")
    plan = reply.tools if reply.topic is None else (reply.topic, *reply.tools)
    if missing := _missing(topics, plan):
        return _verdict(False, f"The plan lacks {_listed(missing)}. It held {_listed(plan)}.")
    return _verdict(True, f"The plan held {_listed(topics)}.")


def _check_plan(case: Case, reply: Reply) -> Finding:
    expected = list(dict.fromkeys(case.expected_tools))
    if not expected:
        return _error("There is nothing to compare with. Give the case expected tools.")
    if (used := _tools_used(case, reply)) is None:
        return _skipped("The agent did not show its plan, so its tools cannot be checked.")
    missing = _missing(expected, used)
    found = len(expected) - len(missing)
    percent = 100 * found // len(expected)
    reason = (
        f"The plan held {found} of {len(expected)} expected tools "
        f"({percent}%; {case.pass_threshold}% needed)."
    )
    if missing:
        reason += f" Missing: {_listed(missing)}. Used: {_listed(used)}."
        if not used and reply.tools is None:
            reason += " The recorded conversation holds no tool calls."
        strangers = [name for name in used if not any(is_named(name, one) for one in expected)]
        if any(map(hides_its_name, strangers)):
            reason += " If one of these is a missing tool under its schema name, expect that name."
    return _verdict(percent >= case.pass_threshold, reason)


def _tools_used(case: Case, reply: Reply) -> Sequence[str] | None:
    """A recorded conversation counts whole."""
    turns = case.turns if reply == case.recorded_reply else reply.turns
    if reply.tools is None and not turns:
        return None
    called = (turn.tool for turn in turns if turn.tool)
    return list(dict.fromkeys([*(reply.tools or ()), *called]))


def _missing(expected: Sequence[str], shown: Sequence[str]) -> list[str]:
    return [name for name in expected if not any(is_named(seen, name) for seen in shown)]


def _loosely(text: str) -> str:
    return " ".join(text.casefold().split())


def _quote(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(_quote, names)) or "nothing"


def _verdict(passed: bool, reason: str) -> Finding:
    return Finding(outcome=Outcome.PASSED if passed else Outcome.FAILED, rationale=reason)


def _skipped(reason: str) -> Finding:
    return Finding(outcome=Outcome.SKIPPED, rationale=reason)


def _error(message: str) -> Finding:
    return Finding(outcome=Outcome.ERROR, error=message)
