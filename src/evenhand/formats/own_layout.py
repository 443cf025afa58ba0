"""The files that evenhand writes, read back as the cases that they came from.

An export has a row for each case, rubric and repeat. Rows that hold the same response become one
case again, with each row's grades under its criterion.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from evenhand.domain.case import Case
from evenhand.domain.conversation import Exchange, case_fields, with_answer
from evenhand.domain.errors import Problem
from evenhand.domain.grading_rules import response_of
from evenhand.domain.response import Reply
from evenhand.domain.wording import counted, listed
from evenhand.formats.case_fields import CASE_HEADINGS
from evenhand.formats.case_rows import Draft
from evenhand.formats.escapes import FINGERPRINT
from evenhand.formats.headings import heading_key

RESULT_HEADINGS = (
    *("outcome", "raw_grade", "error", "criterion", "applied_rubric", "applied_passing_grade"),
    *("repeat", "agent_seconds", "step_results", "outcome_note", FINGERPRINT),
)
"""What a run adds to a case, beside the grades and reasons that any cases file may hold."""

_RESULT_KEYS = frozenset(map(heading_key, RESULT_HEADINGS))
_EXPORT_KEYS = frozenset({"id", "outcome", "repeat", "criterion"})
_KEPT = " (kept)"

_Row = tuple[Draft, dict[str, str]]
"""A draft, and the cells of our own columns by their keys."""


def kept_heading(heading: str) -> str:
    """The heading under which a user's own column cannot be taken for one of ours."""
    taken = CASE_HEADINGS.knows(heading) or heading_key(heading) in _RESULT_KEYS
    return heading + _KEPT if taken or heading.endswith(_KEPT) else heading


def restored(
    drafts: Iterable[Draft],
    keys: Collection[str],
    problems: list[Problem],
    notices: list[str],
    *,
    for_a_run: bool = False,
) -> Iterable[Draft]:
    """With `for_a_run`, each fingerprint stays in `extra`, to be compared with a run's own."""
    is_export = _EXPORT_KEYS.issubset(keys)
    ours = _RESULT_KEYS if is_export else {FINGERPRINT}
    drafts = map(_with_its_turns, drafts) if is_export else drafts
    rows = ((draft, _take(draft, ours)) for draft in drafts)
    checked = _with_fingerprints(rows) if for_a_run else _without_stale_grades(rows, notices)
    return _merged(checked, problems, notices) if is_export else (draft for draft, _ in checked)


def _with_fingerprints(rows: Iterable[_Row]) -> Iterator[_Row]:
    for draft, result in rows:
        draft.extra[FINGERPRINT] = result.get(FINGERPRINT, "")
        yield draft, result


def _without_stale_grades(rows: Iterable[_Row], notices: list[str]) -> Iterator[_Row]:
    edited = []
    for draft, result in rows:
        stated = result.get(FINGERPRINT)
        if stated and (draft.ratings or draft.recorded) and stated not in _fingerprints(draft):
            draft.ratings, draft.recorded = [], []
            edited.append(draft.place)
        yield draft, result
    if edited:
        notices.append(
            f"Left out the grades of {counted(len(edited), 'response')} whose text, utterance or "
            f"sources changed after the export ({listed(edited)}). If you have graded one anew, "
            "empty its fingerprint cell."
        )


def _fingerprints(draft: Draft) -> tuple[str, str]:
    """Of the words, as format 0001 exported it, and of every turn."""
    seen = ("utterance", "response", "context", "expected_response", "history", "turns")
    case = Case(id="", **{name: draft.fields[name] for name in seen if name in draft.fields})
    response = response_of(case, case.recorded_reply or Reply(messages=()))
    return response.fingerprint, response.whole_fingerprint


def _with_its_turns(draft: Draft) -> Draft:
    """Beside a conversation, an export's cells are of the last answer, which may not end it."""
    fields = draft.fields
    if turns := fields.get("turns"):
        answered = Exchange.last_answered(with_answer(turns, fields.get("response", "")))
        edited = replace(answered, utterance=fields.get("utterance", ""))
        fields |= case_fields(edited.turns)
        draft.fields = {name: value for name, value in fields.items() if value is not None}
    return draft


def _take(draft: Draft, keys: Collection[str]) -> dict[str, str]:
    """Remove our own columns from the draft, and give the user's their headings back."""
    ours, kept = {}, {}
    for heading, text in draft.extra.items():
        if (key := heading_key(heading)) in keys:
            ours[key] = text.strip()
        else:
            kept[heading.removesuffix(_KEPT)] = text
    draft.extra = kept
    return ours


def _merged(rows: Iterable[_Row], problems: list[Problem], notices: list[str]) -> list[Draft]:
    cases: list[Draft] = []
    answers: dict[str, list[Draft]] = {}
    seen: set[tuple[str | None, ...]] = set()
    for draft, result in rows:
        draft.extra.pop("ai_rationale", None)  # Without a grade, it says why a case was skipped.
        criterion, case_id = result.get("criterion"), draft.fields.get("id")
        draft.recorded = [replace(grade, criterion=criterion) for grade in draft.recorded]
        draft.ratings = [replace(rating, criterion=criterion) for rating in draft.ratings]
        row = (case_id, result.get("appliedrubric"), result.get("repeat"))
        if case_id is None or row in seen:
            # Not a further result but a further case, whose id is checked as in any file.
            cases.append(draft)
            continue
        seen.add(row)
        earlier = answers.setdefault(case_id, [])
        if same := next((one for one in earlier if _answer(one) == _answer(draft)), None):
            _absorb(same, draft, problems)
        else:
            earlier.append(draft)
            cases.append(draft)
    varied = {case_id: found for case_id, found in answers.items() if len(found) > 1}
    for case_id, found in varied.items():
        for number, draft in enumerate(found, 1):
            draft.fields["id"] = f"{case_id}#{number}" if number > 1 else case_id
            draft.fields.setdefault("group", case_id)
    if any(repeat not in (None, "1") for *_, repeat in seen):
        notices.append("A response that was judged several times keeps its first ai_grade.")
    if varied:
        first = next(iter(varied))
        notices.append(
            "Where repeats drew different responses, each is a case of its own, "
            f"such as {first!r} and {first + '#2'!r}."
        )
    return cases


def _answer(draft: Draft) -> tuple[object, ...]:
    return tuple(draft.fields.get(name) for name in ("utterance", "response", "context", "turns"))


def _absorb(case: Draft, row: Draft, problems: list[Problem]) -> None:
    graded = {grade.criterion for grade in case.recorded}
    case.recorded += [grade for grade in row.recorded if grade.criterion not in graded]
    for rating in row.ratings:
        given = next((one for one in case.ratings if one.criterion == rating.criterion), None)
        if given is None:
            case.ratings.append(rating)
        elif given.grade != rating.grade:
            message = (
                f"the human_grade is {rating.grade}, but an earlier row gives the same response "
                f"{given.grade} (its rows start at {case.place}); keep one grade"
            )
            problems.append(Problem(row.place, message))
