"""What a judge is asked: the one place that builds a question, and chooses its form."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from evenhand.domain.case import Case, RecordedGrade
from evenhand.domain.checks import Ask
from evenhand.domain.form import Form
from evenhand.domain.grading_rules import correction_for
from evenhand.domain.judgement import Question
from evenhand.domain.response import Response
from evenhand.domain.rubric import Rubric
from evenhand.domain.run import Mode, Plan
from evenhand.judges.registry import is_chat_model
from evenhand.store import proposals, runs
from evenhand.workflows.rubrics.validations import validations_of


def question_about(
    response: Response,
    rubric: Rubric,
    form: Form,
    repeat: int = 0,
    recorded: Sequence[RecordedGrade] = (),
) -> Question:
    """A case is never judged with itself, or its group, as an example."""
    return Question(
        response=response,
        rubric=rubric.fair_to(response),
        whole_rubric=rubric,
        explain=form is not Form.GRADE,
        scored=form is Form.SCORE,
        repeat=repeat,
        recorded_grades=tuple(recorded),
    )


def question_in_run(
    plan: Plan, case: Case, response: Response, ask: Ask, rubric: Rubric | None, repeat: int
) -> Question:
    if ask.text != response.text:
        response = Response(
            case=case.id, utterance=case.utterance, text=ask.text, history=response.history
        )
    if rubric:
        return question_about(response, rubric, form_of(plan, rubric), repeat, case.recorded_grades)
    instructions = ask.instructions or case.validation_instructions
    return Question(response=response, instructions=instructions, repeat=repeat)


def form_of(plan: Plan, rubric: Rubric) -> Form:
    """How a run asks about one of its rubrics. Plans of stored format 0001 went by their mode."""
    if form := plan.forms.get(rubric.fingerprint):
        return form
    return Form.GRADE if plan.mode is Mode.TESTING and is_chat_model(plan.judge) else Form.REASONS


def with_forms(db: Connection | None, plan: Plan, rubrics: Sequence[Rubric], judge: str) -> Plan:
    """The plan of a new run, by the judge of that name, with the form for each rubric."""
    forms = {
        rubric.fingerprint: form_to_measure(db, rubric, judge)
        if plan.mode is Mode.REFINEMENT
        else form_to_test(db, rubric, judge, reasons=plan.reasons)
        for rubric in rubrics
    }
    return replace(plan, forms=forms)


def form_to_test(db: Connection | None, rubric: Rubric, judge: str, *, reasons: bool) -> Form:
    """As the judge was asked when it was validated, or else corrected, on this rubric."""
    if not is_chat_model(judge):
        return Form.REASONS
    records = rubric.validations if db is None else validations_of(db, rubric, judge)
    for record in records:
        if (record.rubric, record.judge) == (rubric.fingerprint, judge):
            return record.asked_for
    return _form_corrected(db, rubric, judge) or (Form.SCORE if reasons else Form.GRADE)


def form_to_measure(db: Connection | None, rubric: Rubric, judge: str) -> Form:
    """Always with reasons. A judge that is not hosted answers in one way, however it is asked."""
    if not is_chat_model(judge) or _form_corrected(db, rubric, judge) is Form.REASONS:
        return Form.REASONS
    return Form.SCORE


def _form_corrected(db: Connection | None, rubric: Rubric, judge: str) -> Form | None:
    correction = correction_for(rubric, judge)
    if correction is None:
        return None
    if db is not None and correction.asked_for is Form.REASONS:
        # One of stored format 0001 does not say, and may have been fitted on a testing run.
        for proposal in reversed(proposals.on_criterion(db, rubric.criterion_key)):
            if proposal.saved and proposal.change.rubric.correction == correction:
                plan = runs.get(db, proposal.run_id).plan
                return Form.REASONS if plan.forms else form_of(plan, rubric)
    return correction.asked_for
