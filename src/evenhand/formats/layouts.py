"""A set of cases as a table for the Kit, for Foundry or for evenhand."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from evenhand.domain.case import Case, CaseSet, CaseType
from evenhand.domain.rating import FileRating
from evenhand.domain.scale import Scale
from evenhand.domain.wording import counted, listed
from evenhand.domain.written_grade import as_written
from evenhand.formats.case_records import Record, case_record, headings_for
from evenhand.formats.conversations.openai_chat import as_messages
from evenhand.formats.escapes import FINGERPRINT
from evenhand.formats.kit_layout import kit_table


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


_FOUNDRY = {"utterance": "query", "expected_response": "ground_truth"}


def lay_out(cases: CaseSet, layout: Layout, scales: Mapping[str, Scale] | None = None) -> LaidOut:
    """`scales` has those of the rubrics that cases name, where they are known."""
    if layout is Layout.KIT:
        headings, records, count, lost, notices = kit_table(cases, scales or {})
        return LaidOut(headings, records, count, _losses("The Kit's layout", lost) + notices)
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


def _losses(layout: str, lost: Counter[str]) -> list[str]:
    parts = [f"{name} ({counted(count, 'case')})" for name, count in lost.items() if count]
    return [f"{layout} has no place for: {listed(parts, 12)}."] if parts else []
