"""A run before anything is stored or paid for: its cases and rubrics, found and checked."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from evenhand.domain import grading_rules as rules
from evenhand.domain.case import Case, CaseSet, CaseType
from evenhand.domain.checks import needs_criterion
from evenhand.domain.conversation import Scope
from evenhand.domain.errors import EvenhandError, InputError, Problem
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.names import canonical
from evenhand.domain.reading import column_fix, quoted_list
from evenhand.domain.rubric import Rubric
from evenhand.domain.run import Mode, Plan
from evenhand.domain.wording import counted, listed
from evenhand.formats.cells import plain_name
from evenhand.store.trials import Trial
from evenhand.store.workspace import Workspace
from evenhand.workflows.rubrics.resolve import (
    FoundRubric,
    UnknownRubric,
    content,
    find_named,
    find_rubric,
)
from evenhand.workflows.runs.scale_checks import grades_off_scale, no_rubric

_NEEDS = {
    **dict.fromkeys(("groundedness", "faithfulness"), "context"),
    **dict.fromkeys(("relevance", "intent-resolution"), "utterance"),
    **dict.fromkeys(("compare-meaning", "similarity"), "expected_response"),
}
"""What a response is held against, by the criterion's name."""
_HOW_TO_STORE = Fix("Store yours, or the Kit's table of rubrics", "rubric add", "FILE")


@dataclass(frozen=True, slots=True, kw_only=True)
class Blueprint:
    case_set: CaseSet
    plan: Plan
    """Without its rubric versions, which exist only once stored."""
    own: Sequence[FoundRubric]
    named: Mapping[str, FoundRubric]
    """By what the cases' `rubric` column says."""
    rerun_of: int | None = None
    earlier: Mapping[int, Trial] = field(default_factory=dict)
    """The trials of the run that this one repeats, by number."""

    def rubrics_for(self, case: Case) -> list[Rubric | None]:
        is_named = case.rubric and needs_criterion(case) and self.plan.mode is Mode.TESTING
        if is_named and case.rubric not in self.named:
            return []  # An unknown rubric is a problem of its own.
        found = rules.rubrics_for(case, self.plan.mode, self.own, self.named)
        return [None if one is None else content(one) for one in found]

    @property
    def rubrics(self) -> list[Rubric]:
        return [content(found) for found in (*self.own, *self.named.values())]

    def checked_cases(self) -> Iterator[Case]:
        """Every case that will be run, with a conversation's steps in its place."""
        for case in self.case_set.cases:
            if rules.is_run(case, self.plan.mode):
                yield from case.steps or (case,)


def draw_up(
    store: Workspace | None,
    case_set: CaseSet,
    plan: Plan,
    own: Sequence[FoundRubric],
    folder: Path | None,
    known: Mapping[str, FoundRubric] | None = None,
) -> Blueprint:
    """Raises InputError with every fault of the set.

    Rubrics that cases name are looked for among `known`, then in the file's `folder`.
    """
    if plan.mode is Mode.REFINEMENT and not own:
        raise no_rubric(case_set.ratings)
    problems = list(case_set.problems)
    named = dict(known or {}) if plan.mode is Mode.TESTING else {}
    blueprint = Blueprint(case_set=case_set, plan=plan, own=own, named=named)
    if plan.mode is Mode.TESTING:
        problems += _find_named_rubrics(store, blueprint, named, folder)
    problems += missing_parts(blueprint)
    own_judge = is_recorded(plan) and ":" not in plan.judge
    problems += grades_off_scale(blueprint, recorded=own_judge)
    if problems:
        raise InputError(case_set.name, sorted(problems, key=_in_file_order))
    return blueprint


def select_cases(cases: list[Case], ids: Sequence[str], tags: Sequence[str]) -> list[Case]:
    """Those with one of the ids or tags. A name that matches nothing is a mistake."""
    if not ids and not tags:
        return cases
    wanted_ids, wanted_tags = set(ids), set(map(_tag_key, tags))
    if unknown := wanted_ids - {case.id for case in cases}:
        raise EvenhandError(
            f"No case has the id {listed(map(repr, sorted(unknown)))}. "
            f"The ids are {listed(case.id for case in cases)}."
        )
    known_tags = {_tag_key(tag) for case in cases for tag in case.tags}
    if unknown := wanted_tags - known_tags:
        fix = f"The tags are {listed(sorted(known_tags), 20)}." if known_tags else ""
        raise EvenhandError(
            f"No case has the tag {listed(map(repr, sorted(unknown)))}. "
            + (fix or "Add a `tags` column to the file.")
        )
    return [
        case
        for case in cases
        if case.id in wanted_ids or not wanted_tags.isdisjoint(map(_tag_key, case.tags))
    ]


def scope_notice(blueprint: Blueprint) -> str | None:
    """Says so where the end of a recorded conversation will go ungraded."""
    unfinished = sum(
        any(rubric is None or rubric.scope is Scope.RESPONSE for rubric in blueprint.rubrics_for(c))
        for c in blueprint.checked_cases()
        if c.turns and needs_criterion(c) and c.exchange.turns[-1].role != "agent"
    )
    if not unfinished or blueprint.plan.agent is not None:
        return None
    return (
        f"In {counted(unfinished, 'conversation')}, turns follow the agent's last answer. Only "
        "that answer is graded, and the judge does not see them. To grade the whole, use a rubric "
        "with `scope: conversation`, such as task-completion."
    )


def _tag_key(tag: str) -> str:
    return canonical(plain_name(tag))


def is_recorded(plan: Plan) -> bool:
    return canonical(plan.judge.partition(":")[0]) == "recorded"


def missing_parts(blueprint: Blueprint) -> list[Problem]:
    """What the cases lack, given this run's agent, judge and rubrics."""
    plan, cases = blueprint.plan, list(blueprint.checked_cases())
    needs_text = plan.agent is None and not is_recorded(plan)
    if needs_text and cases and all(case.recorded_reply is None for case in cases):
        fix = Fix("Add a `response` column, or name an agent to ask", agent=True)
        return [
            Problem(
                "", Remark("no case has a response.", *_among_unused(blueprint, "response"), fix)
            )
        ]
    if plan.agent is not None and cases and not any(case.utterance for case in cases):
        hint = _among_unused(blueprint, "utterance") or ["Add an `utterance` column."]
        return [Problem("", Remark("no case has an utterance to send.", *hint))]
    if unmet := list(_unmet_needs(blueprint, cases)):
        return unmet
    unjudgeable = [case for case in cases if _lacks_a_standard(blueprint, case)]
    if len(unjudgeable) == len(cases) > 1:
        fix = Fix("Add validation instructions or expected responses, or name one", rubric=True)
        return [Problem("", Remark("no case has a rubric to be judged by.", fix))]
    places = blueprint.case_set.places
    faults: list[tuple[Case, str]] = [
        (
            case,
            Remark(
                "there is nothing to judge it by.",
                Fix(
                    "Give it validation instructions or an expected response, or name a rubric",
                    rubric=True,
                ),
            ),
        )
        for case in unjudgeable
    ]
    for case in cases:
        if plan.agent is not None and not (case.utterance or case.card_payload or case.start_event):
            faults.append((case, "there is no utterance to send to the agent. Fill it in."))
        elif needs_text and not case.utterance and case.recorded_reply is None:
            faults.append((case, "it has no utterance and no response. Fill one in."))
    return [Problem(places.get(case.id, f"case {case.id}"), fault) for case, fault in faults]


def _among_unused(blueprint: Blueprint, field: str) -> list[str | Fix]:
    """The column may be there, under a heading of its own."""
    reading = blueprint.case_set.reading
    if reading is None or not reading.unused or field in reading.columns:
        return []
    return [
        f"These columns are not used: {quoted_list(reading.unused)}.",
        column_fix(field, reading.unused),
    ]


def _unmet_needs(blueprint: Blueprint, cases: list[Case]) -> Iterator[Problem]:
    """A judge would still give grades, and they would mean nothing."""
    if is_recorded(blueprint.plan):
        return
    for rubric in {rubric.name: rubric for rubric in blueprint.rubrics}.values():
        field = _NEEDS.get(rubric.criterion_name)
        if field is None or (field == "context" and blueprint.plan.agent is not None):
            continue  # An agent may bring its sources with its answer.
        graded = (case for case in cases if rubric in blueprint.rubrics_for(case))
        if (first := next(graded, None)) and not any(
            _has(c, field) for c in chain([first], graded)
        ):
            cause = (
                f"the rubric {rubric.name} judges a response by its {field}, and no case has one."
            )
            hint = _among_unused(blueprint, field) or [f"Add a column named `{field}`."]
            yield Problem("", Remark(cause, *hint, Fix("Or pick another rubric", rubric=True)))


def _has(case: Case, field: str) -> bool:
    if field == "context":  # What a tool returned, or the system prompt says, is a source too.
        return bool(case.context) or any(t.role in ("tool_result", "system") for t in case.turns)
    # A summary answers no question, and is held against its source.
    return bool(getattr(case, field) or (field == "utterance" and (case.history or case.context)))


def unanswered_notice(blueprint: Blueprint) -> str | None:
    if blueprint.plan.agent is not None or is_recorded(blueprint.plan):
        return None
    ids = [case.id for case in blueprint.checked_cases() if case.recorded_reply is None]
    places = (blueprint.case_set.places.get(one, f"case {one}") for one in ids)
    said = f"There is no response to grade in {counted(len(ids), 'case')} ({listed(places)})."
    return f"{said} Each will count as an error." if ids else None


def _lacks_a_standard(blueprint: Blueprint, case: Case) -> bool:
    has_one = blueprint.own or case.rubric or case.validation_instructions or case.expected_response
    has_one = has_one or case.expected_outcome  # Any answer will do.
    return case.type is CaseType.GENERATIVE_ANSWER and needs_criterion(case) and not has_one


def _find_named_rubrics(
    store: Workspace | None,
    blueprint: Blueprint,
    named: dict[str, FoundRubric],
    folder: Path | None,
) -> list[Problem]:
    own = {canonical(content(found).name): found for found in blueprint.own}
    places: defaultdict[str, list[str]] = defaultdict(list)
    for case in blueprint.checked_cases():
        if case.rubric and needs_criterion(case) and case.rubric not in named:
            places[case.rubric].append(blueprint.case_set.places.get(case.id, ""))
    problems = []
    for name, (first, *others) in places.items():
        try:
            named[name] = own.get(canonical(name)) or _find_for_case(store, name, folder)
        except EvenhandError as fault:
            parts: list[str | Fix] = [str(fault)]
            if folder and isinstance(fault, UnknownRubric):
                parts.append(_HOW_TO_STORE)
            if any(others):
                parts.append(f"It is also named on {listed(others)}.")
            problems.append(Problem(first, Remark(*parts)))
    return problems


def _find_for_case(store: Workspace | None, name: str, folder: Path | None) -> FoundRubric:
    # Cases that did not come from a file may be a browser's, which must not reach the disk.
    return find_rubric(store, name, beside=folder) if folder else find_named(store, name)


def _in_file_order(problem: Problem) -> int:
    return int(next((word for word in problem.place.split() if word.isdecimal()), 0))
