"""A set of cases as a table for the Kit, for Foundry or for evenhand."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from evenhand.domain.case import Case, CaseSet, CaseType, Operation
from evenhand.domain.rating import FileRating
from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.domain.wording import counted, listed
from evenhand.domain.written_grade import as_written, on_scale
from evenhand.formats import kit
from evenhand.formats.case_fields import TYPE_LABELS, uses_operator
from evenhand.formats.case_records import Record, case_record, headings_for
from evenhand.formats.conversations.openai_chat import as_messages
from evenhand.formats.escapes import FINGERPRINT
from evenhand.formats.headings import heading_key


class Layout(StrEnum):
    EVENHAND = "evenhand"
    KIT = "kit"
    FOUNDRY = "foundry"


@dataclass(frozen=True, slots=True)
class LaidOut:
    headings: list[str]
    records: list[Record]
    cases: int
    notices: list[str]
    """What the layout could not hold."""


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
_FOUNDRY = {"utterance": "query", "expected_response": "ground_truth"}


def lay_out(cases: CaseSet, layout: Layout, scales: Mapping[str, Scale] | None = None) -> LaidOut:
    """`scales` has those of the rubrics that cases name, where they are known."""
    if layout is Layout.KIT:
        return _for_kit(cases, scales or {})
    return _for_foundry(cases) if layout is Layout.FOUNDRY else _for_evenhand(cases)


def _for_evenhand(cases: CaseSet) -> LaidOut:
    records, lost = _with_grades(cases, cases.cases)
    # The heading marks the file as ours, so that reading undoes what writing escaped.
    headings = [*headings_for(records, ["id", "utterance", "response"]), FINGERPRINT]
    return LaidOut(headings, records, len(records), _losses("This layout", lost))


def _for_foundry(cases: CaseSet) -> LaidOut:
    held = [case for case in cases.cases if case.type is CaseType.GENERATIVE_ANSWER]
    own, lost = _with_grades(cases, held)
    records = list(map(_foundry_record, held, own))
    notices = _losses("Foundry's layout", lost)
    if others := [case.id for case in cases.cases if case.type is not CaseType.GENERATIVE_ANSWER]:
        notices.append(
            f"Foundry's layout holds only generative answers, so it leaves out "
            f"{counted(len(others), 'case')}: {listed(others)}."
        )
    if unanswered := sum(case.recorded_reply is None for case in held):
        notices.append(
            f"There is no response in {counted(unanswered, 'case')}; give evaluate() a target."
        )
    return LaidOut(headings_for(records, ["id", "query"]), records, len(held), notices)


def _foundry_record(case: Case, own: Record) -> Record:
    record = {_FOUNDRY.get(name, name): value for name, value in own.items() if name != "history"}
    if case.history or case.turns:
        messages = as_messages(case.exchange.turns)
        if case.context:
            messages[-1]["context"] = case.context
        record["conversation"] = {"messages": messages}
        # Foundry's evaluators refuse a row that has both a conversation and its parts.
        for name in ("query", "response", "context"):
            record.pop(name, None)
    return record


def _with_grades(cases: CaseSet, held: list[Case]) -> tuple[list[Record], Counter[str]]:
    """A row has room for one grade of each kind, given on no particular criterion."""
    ratings: dict[str, list[FileRating]] = {}
    for rating in cases.ratings:
        ratings.setdefault(rating.case, []).append(rating)
    lost = Counter[str]()

    def graded(case: Case) -> Record:
        record = case_record(replace(case, steps=()))
        if case.steps:
            record["steps"] = list(map(graded, case.steps))
        for rating in ratings.get(case.id, ()):
            if rating.criterion:
                lost[f"human grades for {rating.criterion}"] += 1
            else:
                record |= {"human_grade": as_written(rating.grade), "human_reason": rating.reason}
        for recorded in case.recorded_grades:
            if recorded.criterion:
                lost[f"recorded grades for {recorded.criterion}"] += 1
            else:
                record |= {
                    "ai_grade": as_written(recorded.grade),
                    "ai_rationale": recorded.rationale,
                }
        return {name: value for name, value in record.items() if value is not None}

    return list(map(graded, held)), lost


def _for_kit(cases: CaseSet, scales: Mapping[str, Scale]) -> LaidOut:
    cases, off_scale = _on_kits_scale(cases, scales)
    lost = Counter({"human_grade": len(cases.ratings)})
    records = []
    for record in _kit_rows(cases):
        lost.update(name for name in record if name not in _KIT)
        records.append({_KIT[name]: value for name, value in record.items() if name in _KIT})
    used = {heading for record in records for heading in record}
    beyond = [heading for heading in _KIT_BEYOND_VIEW.values() if heading in used]
    notices = off_scale + _losses("The Kit's layout", lost)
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
    return LaidOut([*_KIT_VIEW.values(), *beyond], records, len(cases.cases), notices)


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


def _losses(layout: str, lost: Counter[str]) -> list[str]:
    parts = [f"{name} ({counted(count, 'case')})" for name, count in lost.items() if count]
    return [f"{layout} has no place for: {listed(parts, 12)}."] if parts else []
