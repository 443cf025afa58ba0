"""Asking a run's judge about altered responses, within a budget."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from evenhand.domain.cost import Cost, Tokens, total
from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix
from evenhand.domain.judgement import Question
from evenhand.domain.probe import ProbeExample, RubricProbe
from evenhand.domain.run import Run
from evenhand.domain.run_figures import distinct_cases, resampling_group
from evenhand.domain.wording import counted
from evenhand.judges.protocol import Judge
from evenhand.judges.registry import open_judge
from evenhand.stats.sampling import stratified_sample
from evenhand.store import probes, responses, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.judging.asking import Answer, judge_all
from evenhand.workflows.judging.cost import expected_tokens, expected_usd
from evenhand.workflows.judging.questions import form_of, question_about
from evenhand.workflows.project.event_loop import run_blocking
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.project.settings import MOST_REPEATS, load_settings
from evenhand.workflows.results.by_rubric import Graded, graded_parts
from evenhand.workflows.trust.probe_findings import (
    FEWEST_PROBED,
    alteration_findings,
    length_findings,
)
from evenhand.workflows.trust.probe_variants import CALLS_PER_CASE, ORIGINAL, variants

USUAL_CASES = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class ProbeReport:
    run: int
    judge: str
    budget: int
    calls: int
    input_tokens: int
    """In a dry run, an estimate."""
    output_tokens: int
    cost: Cost
    dry_run: bool = False
    rubrics: dict[str, RubricProbe]


@dataclass(frozen=True, slots=True)
class _Call:
    rubric: str
    case: str
    probe: str
    question: Question


def probe(
    run: int | None = None,
    *,
    budget: int | None = None,
    seed: int = 0,
    rubric: str | None = None,
    dry_run: bool = False,
    concurrency: int | None = None,
    rpm: int | None = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> ProbeReport:
    """Probe a run's judge on a sample of its responses, and store the findings.

    `budget` is the most judgements to ask for; by default, enough for 30 cases a rubric.
    """
    with opened(workspace, create=False) as store:
        with store.reading() as db:
            found = runs.get(db, run)
            parts = graded_parts(db, found, rubric)
            budget = _checked_budget(budget, len(parts))
            size = budget // (CALLS_PER_CASE * len(parts))
            calls = [call for part in parts for call in _calls(db, found, part, size, seed)]
        judge = None
        if found.plan.judge.partition(":")[0].strip().lower() == "recorded":
            calls = []
            listener.notice("A recorded judge cannot be asked again, so only length is probed.")
        else:
            settings = load_settings().overridden(**found.plan.judge_settings)
            settings = settings.overridden(concurrency=concurrency, rpm=rpm)
            judge = open_judge(found.plan.judge, settings.judge_settings, listener=listener)
        tokens = sum((expected_tokens(judge, call.question) for call in calls if judge), Tokens())
        report = ProbeReport(
            run=found.id,
            judge=found.judge_name,
            budget=budget,
            calls=len(calls),
            input_tokens=tokens.input,
            output_tokens=0,
            cost=Cost(expected_usd(judge, len(calls), tokens) if judge else 0.0),
            dry_run=dry_run,
            rubrics={},
        )
        if dry_run:
            return report
        answers = run_blocking(_ask(store, judge, calls, listener)) if judge else []
        findings = {part.name: _findings(part, calls, answers) for part in parts}
        with store.writing() as db:
            for part in parts:
                if earlier := probes.latest(db, found, part.version.rubric):
                    same_run = earlier[0] == found.id
                    findings[part.name] = findings[part.name].after(earlier[1], same_run=same_run)
                probes.add(db, found, part.version.rubric, findings[part.name])
    return replace(
        report,
        input_tokens=sum(answer.judgement.input_tokens for answer in answers),
        output_tokens=sum(answer.judgement.output_tokens for answer in answers),
        cost=Cost(total(*(answer.judgement.usd for answer in answers))),
        rubrics=findings,
    )


def _checked_budget(budget: int | None, rubrics: int) -> int:
    if budget is None:
        return USUAL_CASES * CALLS_PER_CASE * rubrics
    if budget < (least := FEWEST_PROBED * CALLS_PER_CASE * rubrics):
        raise EvenhandError(
            f"A budget of {budget:,} is too small to show anything. Each case takes "
            f"{CALLS_PER_CASE} calls on each rubric.",
            Fix(f"Allow {least:,} or more", budget=least),
        )
    return budget


def _calls(db: Connection, run: Run, part: Graded, size: int, seed: int) -> list[_Call]:
    cases = distinct_cases(part.results)
    drawn = [cases[n] for n in stratified_sample([c.grade or 0 for c in cases], size, seed % 2**32)]
    stored = responses.load(db, {case.response_key or "" for case in drawn})
    sample = [stored[case.response_key or ""] for case in drawn]
    calls, rubric = [], part.version.rubric
    for index, (case, response) in enumerate(zip(drawn, sample, strict=True)):
        # Built on the original, so that every variant meets the same rubric.
        original = question_about(response, rubric, form_of(run.plan, rubric))
        for name, altered in variants(sample, index, rubric).items():
            question = replace(
                original,
                response=altered,
                # Beyond any run's, so that no run is served these answers from the cache.
                repeat=MOST_REPEATS + (name == "repeat"),
            )
            calls.append(_Call(part.name, case.case, name, question))
    return calls


async def _ask(
    store: Workspace, judge: Judge, calls: Sequence[_Call], listener: Listener
) -> list[Answer]:
    """Afresh, since a cached answer would hide both noise and a change of model."""
    listener.notice(f"Making {counted(len(calls), 'call')} to {judge.name}.")
    questions = [call.question for call in calls]
    try:
        answers = await judge_all(
            store, judge, questions, cache=False, listener=listener, task="Probing"
        )
    finally:
        await judge.aclose()
    if errors := [error for answer in answers if (error := answer.judgement.error)]:
        listener.notice(f"{counted(len(errors), 'call')} failed. The first: {errors[0]}")
    return answers


def _findings(part: Graded, calls: Sequence[_Call], answers: Sequence[Answer]) -> RubricProbe:
    graded = [
        (call, answer.grade)
        for call, answer in zip(calls, answers, strict=True)
        if call.rubric == part.name
    ]
    originals = {call.case: grade for call, grade in graded if call.probe == ORIGINAL}
    trials = defaultdict(list)
    for call, after in graded:
        if after is not None and (before := originals[call.case]) is not None:
            text = call.question.response.text
            trials[call.probe].append(
                ProbeExample(case=call.case, before=before, after=after, text=text)
            )
    groups = {result.case: resampling_group(result) for result in part.results}
    scale, errors = part.version.rubric.scale, sum(grade is None for _, grade in graded)
    altered = list(alteration_findings(trials, groups, scale)) if graded else []
    if errors * 2 > len(graded):
        cause = "Most of the judge's replies were unusable. Mend that, and probe again."
        altered = [replace(one, note=cause) if one.note else one for one in altered]
    return RubricProbe(
        probed_at=datetime.now(UTC),
        cases=len(originals),
        errors=errors,
        findings=(*altered, *length_findings(part.results, scale)),
        scale=scale,
    )
