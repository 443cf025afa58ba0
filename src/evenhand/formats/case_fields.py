"""The columns of a cases file: their headings, how their cells are read, and which are needed."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from evenhand.domain.case import Case, CaseType, ExpectedOutcome, Operation, Operator
from evenhand.formats import cells
from evenhand.formats.conversations.messages import read_turns
from evenhand.formats.headings import Vocabulary

TYPE_LABELS = {
    CaseType.RESPONSE_MATCH: "Response Match",
    CaseType.TOPIC_MATCH: "Topic Match",
    CaseType.ATTACHMENTS: "Attachments (Adaptive Cards, etc.)",
    CaseType.GENERATIVE_ANSWER: "Generative Answers",
    CaseType.MULTI_TURN: "Multi-turn",
    CaseType.PLAN_VALIDATION: "Plan Validation",
}
"""As the Copilot Studio Kit spells them."""

_FIELDS: dict[str, tuple[Callable[[str], Any], list[str]]] = {
    "id": (str.strip, ["name", "case", "case id"]),
    "utterance": (str, ["question", "query", "input", "prompt", "test utterance"]),
    "response": (str, ["answer", "output", "actual output", "actual response", "agent response"]),
    "expected_response": (str, ["ground truth", "expected output", "expected answer", "reference"]),
    "context": (cells.passages, []),
    "history": (read_turns, []),
    "conversation": (str, ["messages"]),
    "tool_calls": (str, ["tools called"]),
    "group": (str.strip, []),
    "tags": (cells.names, ["tag"]),
    "type": (cells.choice(CaseType, TYPE_LABELS), ["test type"]),
    "rubric": (str.strip, []),
    "passing_grade": (cells.grade_or_none, []),
    "validation_instructions": (str, []),
    "operator": (cells.choice(Operator, {}), ["comparison operator"]),
    "operation": (cells.choice(Operation, {}), ["operation type"]),
    "expected_outcome": (
        cells.choice(ExpectedOutcome, {}),
        ["expected generative answers outcome"],
    ),
    "expected_topic": (str.strip, ["expected topic name"]),
    "expected_attachments": (cells.json_value, ["expected attachments json"]),
    "expected_tools": (cells.names, []),
    "pass_threshold": (cells.percentage, []),
    "message_position": (
        cells.whole_number(0, 1000),
        ["expected position of the response message"],
    ),
    "start_event": (cells.yes_or_no, ["send startConversation event"]),
    "variables": (cells.json_object, ["external variables json"]),
    "card_payload": (cells.json_value, ["adaptive card payload"]),
    "wait_seconds": (cells.number(0, 300), ["seconds before getting answer"]),
    "steps": (cells.json_cell, []),
    "parent": (str.strip, []),
    "order": (cells.whole_number(0, 1_000_000), []),
    "critical": (cells.yes_or_no, []),
    "human_grade": (cells.grade_or_none, []),
    "human_reason": (str, ["human reasoning"]),
    "ai_grade": (cells.grade_or_none, []),
    "ai_score": (str, []),
    "ai_rationale": (str, []),
}

RETRIEVED = ("retrieved_contexts", "retrieval_context", "retrieved_context", "contexts")
_OTHER_TOOLS = {
    "id": ["agent test"],
    "utterance": ["user_input", "inputs", "request"],
    "response": ["outputs"],
    "expected_response": [
        *("target", "targets", "ground_truths", "expected_facts"),
        *("expected_response/value", "expected_facts/value"),
    ],
    "context": list(RETRIEVED),
}
"""The Kit's results, Ragas, DeepEval, Inspect and MLflow."""
_TEXTS = ("utterance", "response", "conversation")
ENVELOPES = {
    "inputs": ("utterance", "conversation"),
    "request": ("utterance", "conversation"),
    "outputs": ("response",),
    "expectations": ("expected_response",),
    **dict.fromkeys(("data", "item", "vars"), _TEXTS),
}
"""Columns of objects, each with the fields whose absence makes it worth opening."""
_ENCLOSED = {
    "outputs": ("response", "context"),
    "expectations": ("expected_response",),
    "inputs": ("id", "utterance", "conversation", "history", "context", "expected_response"),
    "request": ("utterance", "history", "context"),
    **dict.fromkeys(("data", "item", "vars"), ("id", *_TEXTS, "context", "expected_response")),
}


def _borrowed() -> dict[str, list[str]]:
    headings = {field: list(names) for field, names in _OTHER_TOOLS.items()}
    for envelope, fields in _ENCLOSED.items():
        for field in fields:
            aliases = [] if field == "id" else _FIELDS[field][1]
            names = (field, *aliases, *_OTHER_TOOLS.get(field, ()))
            headings.setdefault(field, []).extend(f"{envelope}.{name}" for name in names)
    return headings


CASE_HEADINGS = Vocabulary({field: aliases for field, (_, aliases) in _FIELDS.items()}, _borrowed())
CELL_READERS = {field: read for field, (read, _) in _FIELDS.items()}
_ADD_COLUMN = "fill in that column, or add it: the Kit's own export leaves it out"


def has_texts(headings: Iterable[str]) -> bool:
    return not {"utterance", "response"}.isdisjoint(map(CASE_HEADINGS.field, headings))


def lacking(case: Case) -> Iterator[str]:
    """What the case's type needs and the case lacks, whichever judge and agent run it."""
    kind = case.type.replace("_", " ")
    if (field := _field_compared(case)) and getattr(case, field) in (None, ()):
        fix = _ADD_COLUMN if field == "expected_tools" else "fill in that column"
        yield f"this {kind} case needs its {field}; {fix}"
    invokes = case.type is CaseType.ATTACHMENTS and case.operation is Operation.INVOKE_ACTIONS
    if invokes and case.card_payload is None:
        yield f"invoking a card's action needs a card_payload; {_ADD_COLUMN}"


def _field_compared(case: Case) -> str | None:
    if case.type is CaseType.TOPIC_MATCH:
        return "expected_topic"
    if case.type is CaseType.PLAN_VALIDATION:
        return "expected_tools"
    if case.type is CaseType.ATTACHMENTS and case.operation is Operation.AI_VALIDATION:
        return "validation_instructions"
    if not uses_operator(case) or case.operator is Operator.CONTAINS_DATA:
        return None
    if case.type is CaseType.RESPONSE_MATCH or case.operation is Operation.INVOKE_ACTIONS:
        return "expected_response"
    compares_json = case.operator in (Operator.EQUALS, Operator.DOES_NOT_EQUAL)
    return "expected_attachments" if compares_json else "validation_instructions"


def uses_operator(case: Case) -> bool:
    return case.type is CaseType.RESPONSE_MATCH or (
        case.type is CaseType.ATTACHMENTS and case.operation is not Operation.AI_VALIDATION
    )
