"""The Copilot Studio Kit's test workbook, and the rules that come with it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from evenhand.domain.case import CaseType, Operation
from evenhand.domain.errors import Problem
from evenhand.domain.wording import counted, listed
from evenhand.formats.case_rows import Draft
from evenhand.formats.headings import heading_key, is_hidden

KIT_PASSING_GRADE = 5

_RULES = {
    "grade": "a blank Passing Grade is 5",
    "position": "only the message at the stated position is checked",
}
_DEFAULTS = {
    "operator": "no Comparison Operator, so Equals is used",
    "operation": "no Operation Type, so Comparison Operator is used",
    "pass_threshold": "no Pass Threshold %, so 100 is used",
}


def is_kit(keys: Collection[str]) -> bool:
    return "testutterance" in keys and "testtype" in keys


def is_results(keys: Collection[str]) -> bool:
    """A view of test results, such as Rubric Refinement (Full)."""
    return {"agenttest", "testutterance", "response"}.issubset(keys)


def as_results(drafts: Iterable[Draft], problems: list[Problem], notices: list[str]) -> list[Draft]:
    """Each result is a case. The steps of a multi-turn test are a group, and each stands alone."""
    results = _without_hidden(drafts)
    for draft in results:
        draft.fields.pop("type", None)
        if parent := draft.fields.pop("parent", None):
            draft.fields.setdefault("group", parent)
    if (
        len(rubrics := {draft.fields["rubric"] for draft in results if "rubric" in draft.fields})
        > 1
    ):
        notices.append(
            f"These results were graded on several rubrics ({listed(sorted(rubrics))}). To measure "
            "one, export its rows alone."
        )
    return _with_unique_names(results, problems, notices)


def _without_hidden(drafts: Iterable[Draft]) -> list[Draft]:
    kept = list(drafts)
    for draft in kept:
        draft.extra = {name: text for name, text in draft.extra.items() if not is_hidden(name)}
    return kept


def _with_unique_names(
    drafts: list[Draft], problems: list[Problem], notices: list[str]
) -> list[Draft]:
    """The Kit lets tests share a name. A step then takes its parent's, and a test a number."""
    names = Counter(draft.fields.get("id") for draft in drafts)
    taken, renamed = set(names), []
    seen = Counter[str]()
    parents: dict[tuple[str, str], list[str]] = {}

    def rename(draft: Draft) -> None:
        typed = name = draft.fields["id"]
        if "parent" in draft.fields:
            name = f"{draft.fields['parent']}.{name}"
        base = name
        seen[base] += 1
        while name in taken and (seen[base] > 1 or name != typed):
            name = f"{base} ({max(seen[base], 2)})"
            seen[base] += name in taken
        if name != typed:
            taken.add(name)
            renamed.append(name)
        draft.fields["id"] = name

    for draft in sorted(drafts, key=lambda draft: "parent" in draft.fields):
        fields, test_set = draft.fields, _test_set(draft)
        if found := parents.get((test_set, fields.get("parent", ""))):
            if len(found) > 1:
                fault = f"two multi-turn tests are named {fields['parent']!r}; rename one of them"
                problems.append(Problem(draft.place, fault))
            fields["parent"] = found[0]
        typed = fields.get("id")
        if typed and names[typed] > 1:
            rename(draft)
        if typed and fields.get("type") is CaseType.MULTI_TURN:
            parents.setdefault((test_set, typed), []).append(fields["id"])
    if renamed:
        notices.append(f"Tests that share a name are told apart: {listed(map(repr, renamed))}.")
    return drafts


def _test_set(draft: Draft) -> str:
    return next((t for name, t in draft.extra.items() if heading_key(name) == "agenttestset"), "")


def with_rules(
    drafts: Iterable[Draft], problems: list[Problem], notices: list[str]
) -> Iterator[Draft]:
    met = Counter[str]()
    for draft in _with_unique_names(_without_hidden(drafts), problems, notices):
        fields = draft.fields
        kind = fields.get("type", CaseType.GENERATIVE_ANSWER)
        if kind is CaseType.GENERATIVE_ANSWER and "passing_grade" not in fields:
            fields["passing_grade"] = KIT_PASSING_GRADE
            met["grade"] += "rubric" in fields or "validation_instructions" not in fields
        if kind is CaseType.GENERATIVE_ANSWER and "validation_instructions" in fields:
            met["instructions"] += "rubric" not in fields
        met["position"] += "message_position" in fields
        met.update(name for name in _settings(kind, fields.get("operation")) if name not in fields)
        yield draft
    rules = [f"{rule} ({counted(met[name], 'test')})" for name, rule in _RULES.items() if met[name]]
    if rules:
        notices.append(f"The Copilot Studio Kit's rules apply: {'; '.join(rules)}.")
    if met["instructions"]:
        tests = counted(met["instructions"], "generative test")
        notices.append(f"Validation Instructions are followed in {tests}; the Kit ignores them.")
    notices += [
        f"The Kit's export gives {default} ({counted(met[name], 'test')}). Add a column to set it."
        for name, default in _DEFAULTS.items()
        if met[name]
    ]


def _settings(kind: CaseType, operation: Operation | None) -> tuple[str, ...]:
    """What this type of test is set by, and the Kit's own export leaves out."""
    if kind is CaseType.ATTACHMENTS:
        return () if operation is Operation.AI_VALIDATION else ("operation", "operator")
    if kind is CaseType.PLAN_VALIDATION:
        return ("pass_threshold",)
    return ("operator",) if kind is CaseType.RESPONSE_MATCH else ()
