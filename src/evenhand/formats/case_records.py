"""A case as the cells of a row, in evenhand's own layout."""

from collections.abc import Iterable
from dataclasses import fields

from evenhand.domain.case import Case
from evenhand.domain.written_grade import as_written
from evenhand.formats.conversations.openai_chat import as_messages
from evenhand.formats.own_layout import kept_heading

Record = dict[str, object]

_DEFAULTS = {
    field.name: field.default
    for field in fields(Case)
    if field.name not in ("turns", "recorded_grades", "extra")
}
CASE_COLUMNS = (*_DEFAULTS, "conversation")


def case_record(case: Case) -> Record:
    """The fields that differ from their defaults, then the user's own columns."""
    record: Record = {
        name: value
        for name, default in _DEFAULTS.items()
        if (value := getattr(case, name)) != default
    }
    if case.passing_grade is not None:
        record["passing_grade"] = as_written(case.passing_grade)
    if case.turns:
        record.pop("history", None)
        record["conversation"] = as_messages(case.exchange.turns)
    elif case.history:
        record["history"] = as_messages(case.history)
    if case.steps:
        record["steps"] = list(map(case_record, case.steps))
    for name in ("tags", "expected_tools"):
        if name in record:
            record[name] = names_cell(getattr(case, name))
    return record | {kept_heading(name): text for name, text in (case.extra or {}).items()}


def names_cell(names: tuple[str, ...]) -> str | tuple[str, ...]:
    """As people type a list, unless a name holds what would part it."""
    return names if set("".join(names)) & set(",;\n[") else ", ".join(names)


def headings_for(records: Iterable[Record], leading: Iterable[str]) -> list[str]:
    """`leading`, then the case's fields that are used, then the user's own columns."""
    used = dict.fromkeys(heading for record in records for heading in record)
    return list(dict.fromkeys([*leading, *(name for name in CASE_COLUMNS if name in used), *used]))
