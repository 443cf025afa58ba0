"""Preparing a run of a stored set, from choices that may be a browser's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evenhand.domain.case import Case, CaseSet, CaseType
from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import Listener
from evenhand.domain.run import Mode
from evenhand.domain.stored_set import StoredSet
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.settings import NO_AGENT, Settings
from evenhand.workflows.rubrics.resolve import RubricLike, content, find_named
from evenhand.workflows.runs.launching import Ready
from evenhand.workflows.runs.preparing import Request, prepare
from evenhand.workflows.runs.scale_checks import no_rubric
from evenhand.workflows.sets.keeping import load_set

CONFIGURED = "(configured)"
"""In place of a rubric's name: the rubrics that the settings name."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    mode: Mode
    rubric: str | None
    """A stored or built-in name, or CONFIGURED; never read as a path."""
    instructions: str | None
    """For the cases that have neither a rubric nor instructions. A rubric overrides them."""
    judge: str
    agent: str | None
    passing_grade: int | str | None
    repeat: int | None
    sample: int | None = None
    seed: int | None = None
    reasons: bool | None = None
    max_cost: float | None = None
    """It can lower the configured limit, and cannot raise it."""


def prepare_set(
    store: Workspace,
    stored: StoredSet,
    choices: Choices,
    settings: Settings,
    listener: Listener,
    run_here: bool,
) -> Ready:
    cases = load_set(stored, workspace=store)
    return prepare_cases(store, cases, choices, settings, listener, run_here)


def prepare_cases(
    store: Workspace,
    cases: CaseSet,
    choices: Choices,
    settings: Settings,
    listener: Listener,
    run_here: bool,
) -> Ready:
    """The caller vouches for the judge and the agent. What was not chosen is as configured,
    except that a rubric and an agent are used only if they were picked."""
    if choices.instructions and not choices.rubric:
        cases = replace(cases, cases=[_instructed(c, choices.instructions) for c in cases.cases])
    _refuse_gaps(cases, choices)
    configured = choices.rubric == CONFIGURED
    request = Request(
        mode=choices.mode,
        cases=cases,
        rubrics=named_rubrics(store, [choices.rubric] if choices.rubric and not configured else []),
        agent=choices.agent or NO_AGENT,
        sample=choices.sample,
        seed=choices.seed,
    )
    limits = [limit for limit in (choices.max_cost, settings.max_cost) if limit is not None]
    settings = settings if configured else settings.model_copy(update={"rubric": ()})
    return prepare(
        store,
        request,
        settings.overridden(
            passing_grade=choices.passing_grade,
            judge=choices.judge,
            repeat=choices.repeat,
            reasons=choices.reasons,
            max_cost=min(limits, default=None),
        ),
        listener,
        run_here=run_here,
    )


def named_rubrics(store: Workspace, names: Sequence[str]) -> list[RubricLike]:
    return [content(find_named(store, name)) for name in names]


def _instructed(case: Case, instructions: str) -> Case:
    is_open = not (case.rubric or case.validation_instructions)
    if is_open and case.type is CaseType.GENERATIVE_ANSWER:
        return replace(case, validation_instructions=instructions)
    return case


def _refuse_gaps(given: CaseSet, choices: Choices) -> None:
    """The usual mistakes, in a form's words rather than the command line's."""
    cases = [step for case in given.cases for step in case.steps or (case,)]
    if not cases:
        raise EvenhandError(f"{given.name} has no cases yet. Add some first.")
    if choices.mode is Mode.REFINEMENT and not choices.rubric:
        raise no_rubric(given.ratings)
    if choices.judge == "recorded" and not any(case.recorded_grades for case in cases):
        raise EvenhandError(f"{given.name} came with no ai_grade column. Pick another judge.")
    if not (choices.agent or any(c.response is not None or c.recorded_grades for c in cases)):
        raise EvenhandError(
            f"No case of {given.name} has a response. Pick an agent to ask, or upload a file "
            "with a response column."
        )
    if not choices.rubric and all(map(_has_no_standard, cases)):
        raise EvenhandError(
            "There is nothing to judge these cases by. Pick a rubric, or write validation "
            "instructions."
        )


def _has_no_standard(case: Case) -> bool:
    standard = case.rubric or case.validation_instructions or case.expected_response
    return case.type is CaseType.GENERATIVE_ANSWER and not (standard or case.expected_outcome)
