"""Which rubric a case meets, and what the judge's answer means for the case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from evenhand.domain.case import Case, CaseType
from evenhand.domain.checks import Ask, check, needs_criterion
from evenhand.domain.conversation import Exchange, Scope, Turn, is_plain, last_answer, spoken
from evenhand.domain.correction import Correction
from evenhand.domain.judgement import Judgement
from evenhand.domain.response import Reply, Response
from evenhand.domain.result import Finding, Outcome
from evenhand.domain.rubric import Rubric
from evenhand.domain.run import Mode

R = TypeVar("R")


def is_run(case: Case, mode: Mode) -> bool:
    """Refinement compares grades, so it leaves out every case that gets none."""
    return mode is Mode.TESTING or needs_criterion(case)


def rubrics_for(
    case: Case, mode: Mode, own: Sequence[R], named: Mapping[str, R]
) -> Sequence[R | None]:
    """The rubric behind each of a case's results; None for a result that has no grade."""
    if not needs_criterion(case):
        return (None,)
    if mode is Mode.REFINEMENT:
        return own
    if case.rubric:
        return (named[case.rubric],)
    if case.validation_instructions:
        return (None,)
    return own or (None,)


@dataclass(frozen=True, slots=True)
class Past:
    """What came before an utterance: the words alone, and every turn."""

    history: tuple[Turn, ...]
    turns: tuple[Turn, ...]

    @classmethod
    def of(cls, case: Case) -> Self:
        return cls(case.history, case.exchange.before)

    def then(self, step: Case, reply: Reply) -> "Past":
        asked = Turn("user", step.utterance)
        history = (*self.history, asked, Turn("agent", reply.text))
        return Past(history, (*self.turns, asked, *reply.conversation))


def response_of(case: Case, reply: Reply, past: Past | None = None) -> Response:
    """A reply as graders see it. A step of a multi-turn case is given the `past` of its case."""
    own = Past.of(case)
    past, utterance = past or own, case.utterance
    turns = Exchange(past.turns, utterance, reply.conversation).turns
    if case.turns and past == own and reply == case.recorded_reply:
        turns = case.exchange.turns
        # The user may have had the last word, and then the last answer is to an earlier message.
        answered = Exchange.last_answered(turns)
        past, utterance = Past(spoken(answered.before), answered.before), answered.utterance
    is_one_message = case.type is CaseType.GENERATIVE_ANSWER and case.message_position is not None
    graded = check(case, reply) if is_one_message else None
    return Response(
        case=case.id,
        group=case.group,
        utterance=utterance,
        text=graded.text if isinstance(graded, Ask) else reply.text,
        context="\n\n".join(filter(None, (case.context, reply.context))) or None,
        expected_response=case.expected_response,
        history=past.history,
        turns=() if is_plain(turns) else turns,
    )


def nothing_to_grade(response: Response, scope: Scope) -> str | None:
    if scope is Scope.CONVERSATION or not response.turns or last_answer(response.turns):
        return None
    return (
        "The agent says nothing after the user's first message, so there is no answer to grade. "
        "Use a rubric with `scope: conversation`."
    )


def correction_for(rubric: Rubric, judge_name: str) -> Correction | None:
    """The rubric's correction, unless it has lapsed."""
    return None if why_lapsed(rubric, judge_name) else rubric.correction


def why_lapsed(rubric: Rubric, judge_name: str) -> str | None:
    correction = rubric.correction
    if correction and correction.judge != judge_name:
        return f"it was fitted to {correction.judge}, and the judge is {judge_name}"
    if correction and correction.rubric_text != rubric.text_fingerprint:
        return "the rubric's text has changed since it was fitted"
    return None


def corrected_grade(judgement: Judgement, rubric: Rubric, judge_name: str) -> int | None:
    correction = correction_for(rubric, judge_name)
    if judgement.grade is None or correction is None:
        return judgement.grade
    return correction.apply(judgement.grade, judgement.checks, judgement.score)


def finding_of(
    judgement: Judgement, grade: int | None, passing_grade: int, judgement_id: str | None
) -> Finding:
    if judgement.error is not None:
        return Finding(outcome=Outcome.ERROR, error=judgement.error, judgement_id=judgement_id)
    if judgement.skipped is not None:
        return Finding(outcome=Outcome.SKIPPED, rationale=judgement.skipped)
    passed = judgement.passed if grade is None else grade >= passing_grade
    return Finding(
        outcome=Outcome.PASSED if passed else Outcome.FAILED,
        grade=grade,
        raw_grade=judgement.grade,
        score=judgement.score,
        rationale=judgement.rationale,
        judgement_id=judgement_id,
    )
