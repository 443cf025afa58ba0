"""The test methods of Copilot Studio's own evaluation files."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from math import ceil

from evenhand.domain.case import Case, CaseType, Operator
from evenhand.domain.errors import Problem
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.domain.wording import counted, listed
from evenhand.formats.case_rows import Draft
from evenhand.formats.cells import number
from evenhand.formats.headings import heading_key

METHOD_KEYS = ("testmethodtype", "testingmethod")
SCORE_KEY = "passingscore"
_RESULTS_METHOD = "testmethodtype1"

_MATCHES = {"exactmatch": Operator.EQUALS, "partialmatch": Operator.CONTAINS}
_COMPARED = ("comparemeaning", "textsimilarity", "similarity")
_GENERAL = "generalquality"
_KNOWN = "ExactMatch, PartialMatch, CompareMeaning, TextSimilarity or GeneralQuality"
_read_score = number(0, 100)


def method_key(keys: Collection[str]) -> str | None:
    """A results file with several methods for each row has no one method to follow."""
    if _RESULTS_METHOD in keys and "testmethodtype2" not in keys:
        return _RESULTS_METHOD
    return next((key for key in METHOD_KEYS if key in keys), None)


def with_methods(
    drafts: Iterable[Draft], key: str, problems: list[Problem], notices: list[str]
) -> Iterator[Draft]:
    """A text match needs no judge. The other methods wait in `extra` for `with_rubrics`."""
    met = Counter[str]()
    for draft in drafts:
        typed = _cell(draft.extra, key)
        method, score = heading_key(typed), _cell(draft.extra, SCORE_KEY)
        if method in _MATCHES and "type" not in draft.fields:
            draft.fields = {"operator": _MATCHES[method], **draft.fields}
            draft.fields["type"] = CaseType.RESPONSE_MATCH
            met[method] += 1
        elif method in _COMPARED and score and _percent(score) is None:
            fault = f"the Passing Score {score[:40]!r} is unclear; use a number from 2 to 100"
            problems.append(Problem(draft.place, fault))
        elif method not in ("", _GENERAL, *_COMPARED, *_MATCHES) and key != _RESULTS_METHOD:
            fault = f"evenhand has no test method {typed[:40]!r}; use {_KNOWN}, or empty the cell"
            problems.append(Problem(draft.place, fault))
        yield draft
    rules = {
        "exactmatch": "ExactMatch passes a response that equals the expected one",
        "partialmatch": "PartialMatch passes one that contains the whole expected text",
    }
    if met:
        said = "; ".join(f"{rules[name]} ({counted(n, 'case')})" for name, n in met.items())
        notices.append(f"{said}. No judge is asked.")


def with_rubrics(cases: list[Case], *, has_rubric: bool) -> tuple[list[Case], list[str]]:
    """Built-in rubrics stand in for the judged methods, unless the run has a rubric of its own."""
    said = Counter[str]()
    scored = 0

    def judged(case: Case) -> Case:
        nonlocal scored
        is_open = case.type is CaseType.GENERATIVE_ANSWER and not case.validation_instructions
        if not (case.extra and is_open) or case.rubric:
            return case
        method = heading_key(_cell(case.extra, *METHOD_KEYS))
        percent = _percent(_cell(case.extra, SCORE_KEY)) if method in _COMPARED else None
        scored += percent is not None
        if has_rubric:
            return case
        if method == _GENERAL:
            said["GeneralQuality by the rubric relevance"] += 1
            return replace(case, rubric="relevance")
        if percent is None or not case.expected_response or case.passing_grade is not None:
            return case
        grade = ONE_TO_FIVE.lowest + ceil(percent * ONE_TO_FIVE.span / 100)
        said[f"a Passing Score of {percent:g} by grade {grade} of the rubric compare-meaning"] += 1
        return replace(case, rubric="compare-meaning", passing_grade=grade)

    keys = {heading_key(heading) for heading in {h for case in cases for h in case.extra or ()}}
    if keys.isdisjoint(METHOD_KEYS):
        return cases, []
    cases = list(map(judged, cases))
    if said:
        parts = listed((f"{what} ({counted(n, 'case')})" for what, n in said.items()), 8)
        return cases, [
            f"Copilot Studio's own graders are replaced, so results may differ: {parts}."
        ]
    unused = (
        f"The Passing Score of {counted(scored, 'case')} is not used: the run's rubric decides."
    )
    return cases, [unused] if scored and has_rubric else []


def _cell(extra: Mapping[str, str], *keys: str) -> str:
    return next((text.strip() for name, text in extra.items() if heading_key(name) in keys), "")


def _percent(text: str) -> float | None:
    """None for 0.7, which may be 70% as Excel stores it."""
    with suppress(ValueError):
        return score if (score := _read_score(text)) > 1 or not score else None
    return None
