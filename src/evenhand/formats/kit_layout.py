"""A set of cases as the Copilot Studio Kit's Export/Import View, within the Kit's limits."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from evenhand.domain.case import Case, CaseSet, CaseType, ExpectedOutcome, Operation
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.domain.wording import counted, listed
from evenhand.domain.written_grade import on_scale
from evenhand.formats import kit
from evenhand.formats.case_fields import TYPE_LABELS, uses_operator
from evenhand.formats.case_records import Record, case_record
from evenhand.formats.headings import heading_key
from evenhand.formats.json_text import cell_text

_KIT_VIEW = {
    "test_set": "Agent Test Set",
    "id": "Name",
    "parent": "Parent",
    "critical": "Critical",
    "order": "Order",
    "utterance": "Test Utterance",
    "type": "Test Type",
    "rubric": "Rubric",
    "passing_grade": "Passing Grade",
    "expected_response": "Expected Response",
    "start_event": "Send startConversation Event",
    "expected_outcome": "Expected Generative Answers Outcome",
    "expected_topic": "Expected Topic Name",
    "message_position": "Expected Position of the Response Message",
    "expected_attachments": "Expected Attachments JSON",
    "validation_instructions": "Validation Instructions",
    "variables": "External Variables JSON",
}
_KIT_BEYOND_VIEW = {
    "operator": "Comparison Operator",
    "operation": "Operation Type",
    "expected_tools": "Expected Tools",
    "pass_threshold": "Pass Threshold %",
    "card_payload": "Adaptive Card Payload",
    "wait_seconds": "Seconds Before Getting Answer",
}
_KIT = _KIT_VIEW | _KIT_BEYOND_VIEW
_OPERATION_LABELS = {
    Operation.COMPARISON_OPERATOR: "Comparison Operator",
    Operation.AI_VALIDATION: "AI Validation",
    Operation.INVOKE_ACTIONS: "Invoke Actions",
}
_LONGEST_NAME = 200
_LONGEST = {
    "expected_response": 10_000,
    "expected_topic": 100,
    "expected_tools": 200,
    "card_payload": 2_000,
}
_LAST_POSITION = 100
_MOST_STEPS = 200
_IGNORES_INSTRUCTIONS = (
    "The Kit ignores Validation Instructions on a generative test, so a test may pass there that "
    "fails here. Give it an Expected Response or a Rubric"
)
_EXPECTS_A_REFUSAL = (
    "With no Expected Response and no outcome the Kit expects a refusal, so the outcome is set to "
    "Answered, which any answer passes"
)


class KitTable(NamedTuple):
    headings: list[str]
    records: list[Record]
    cases: int
    lost: Counter[str]
    """The columns that it has no place for."""
    notices: list[str]


def kit_table(cases: CaseSet, scales: Mapping[str, Scale]) -> KitTable:
    cases, off_scale = _on_kits_scale(cases, scales)
    cases, changed = _within_limits(cases)
    lost = Counter({"human_grade": len(cases.ratings)})
    records = []
    for record in _kit_rows(cases):
        lost.update(name for name in record if name not in _KIT)
        records.append({_KIT[name]: value for name, value in record.items() if name in _KIT})
    used = {heading for record in records for heading in record}
    beyond = [heading for heading in _KIT_BEYOND_VIEW.values() if heading in used]
    notices = off_scale + changed
    if beyond:
        notices.append(
            f"The Kit's Export/Import View lacks {', '.join(beyond)}. They are the last columns: "
            "add them to the view, or set them in the Kit."
        )
    if blank := sum("Rubric" in record and "Passing Grade" not in record for record in records):
        notices.append(
            f"The Kit takes a blank Passing Grade for {kit.KIT_PASSING_GRADE}, and it is blank in "
            f"{counted(blank, 'case')} with a rubric."
        )
    if any(case.steps for case in cases.cases):
        notices.append("Import the rows with no Parent first, and then the rest.")
    return KitTable([*_KIT_VIEW.values(), *beyond], records, len(cases.cases), lost, notices)


def _on_kits_scale(cases: CaseSet, scales: Mapping[str, Scale]) -> tuple[CaseSet, list[str]]:
    """Without the passing grades that would mean something else there."""
    others = {name: scale for name, scale in scales.items() if scale != ONE_TO_FIVE}
    dropped = []

    def fitted(case: Case) -> Case:
        grade = None
        if case.passing_grade is not None:
            with suppress(ValueError):
                grade = None if case.rubric in others else on_scale(case.passing_grade, ONE_TO_FIVE)
            if grade is None:
                dropped.append(case.id)
        return replace(case, passing_grade=grade, steps=tuple(map(fitted, case.steps)))

    kept = replace(cases, cases=list(map(fitted, cases.cases)))
    said = []
    if others:
        named = listed(f"{name} ({scale})" for name, scale in others.items())
        said.append(f"Write {named} again on that scale there.")
    if dropped:
        said.append(
            f"Left blank: the passing grade of {counted(len(dropped), 'case')} ({listed(dropped)})."
        )
    return kept, [" ".join(["The Kit grades only from 1 to 5.", *said])] if said else []


def _within_limits(cases: CaseSet) -> tuple[CaseSet, list[str]]:
    """As the Kit can hold and run them. A test whose meaning would be cut short is left out."""
    changes: dict[str, list[str]] = {}

    def fitted(case: Case) -> Case:
        said = []
        if len(name := case.id) > _LONGEST_NAME:
            name = f"{name[: _LONGEST_NAME - 9]}~{fingerprint(name)[:8]}"
            said.append(f"Names are shortened to the Kit's {_LONGEST_NAME} characters")
        seconds = ceil(case.wait_seconds) if case.wait_seconds else None
        if seconds and seconds != case.wait_seconds:
            said.append("Waits are rounded up to the Kit's whole seconds")
        outcome = case.expected_outcome
        if case.type is CaseType.GENERATIVE_ANSWER and not case.rubric:
            if case.validation_instructions:
                said.append(_IGNORES_INSTRUCTIONS)
            if not (outcome or case.expected_response):
                outcome = ExpectedOutcome.ANSWERED
                said.append(_EXPECTS_A_REFUSAL)
            elif outcome is ExpectedOutcome.NOT_ANSWERED and case.expected_response:
                said.append("The Kit goes by the Expected Response, even with Not Answered")
        for one in said:
            changes.setdefault(one, []).append(case.id[:40])
        steps = tuple(map(fitted, case.steps))
        return replace(case, id=name, wait_seconds=seconds, expected_outcome=outcome, steps=steps)

    kept = []
    for case in cases.cases:
        if excess := next(filter(None, map(_excess, (case, *case.steps))), None):
            changes.setdefault(f"Left out, since the Kit takes {excess}", []).append(case.id[:40])
        else:
            kept.append(fitted(case))
    notices = [
        f"{what} ({counted(len(ids), 'test')}: {listed(ids)})." for what, ids in changes.items()
    ]
    return replace(cases, cases=kept), notices


def _excess(case: Case) -> str | None:
    record = case_record(replace(case, steps=()))
    for name, longest in _LONGEST.items():
        # Dataverse counts in UTF-16 units.
        if len(cell_text(record.get(name)).encode("utf-16-le")) > 2 * longest:
            return f"at most {longest:,} characters of {_KIT[name]}"
    if (case.message_position or 0) > _LAST_POSITION:
        return f"no message position above {_LAST_POSITION}"
    return f"at most {_MOST_STEPS} steps" if len(case.steps) > _MOST_STEPS else None


def _kit_rows(cases: CaseSet) -> Iterator[Record]:
    test_set = cases.name.rpartition(".")[0] or cases.name
    for case in cases.cases:
        parent = _kit_row(case, test_set)
        yield parent
        for order, step in enumerate(case.steps, 1):
            child = {"parent": case.id, "order": order, "critical": _yes_or_no(step.critical)}
            yield _kit_row(step, str(parent["test_set"])) | child


def _kit_row(case: Case, test_set: str) -> Record:
    row = case_record(replace(case, steps=()))
    stated = next((name for name in row if heading_key(name) == "agenttestset"), None)
    row["test_set"] = row.pop(stated) if stated else test_set
    row["type"] = TYPE_LABELS[case.type]
    if uses_operator(case) or "operator" in row:
        row["operator"] = case.operator.replace("_", " ").capitalize()
    if case.type is CaseType.ATTACHMENTS or "operation" in row:
        row["operation"] = _OPERATION_LABELS[case.operation]
    if case.wait_seconds:
        row["wait_seconds"] = int(case.wait_seconds)
    if case.type is CaseType.PLAN_VALIDATION:
        row["pass_threshold"] = case.pass_threshold
    if case.passing_grade is not None:
        row["passing_grade"] = f"{case.passing_grade} - ({ONE_TO_FIVE.label(case.passing_grade)})"
    if case.expected_outcome:
        row["expected_outcome"] = case.expected_outcome.replace("_", " ").title()
    if case.start_event is not None:
        row["start_event"] = _yes_or_no(case.start_event)
    if case.recorded_grades:
        row["ai_grade"] = case.recorded_grades[0].grade
    return row


def _yes_or_no(value: bool) -> str:
    return "Yes" if value else "No"
