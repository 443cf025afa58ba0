"""Any rubric as a custom evaluator for Foundry's `evaluate()`."""

import asyncio
import re
import threading
import warnings
import weakref
from collections import Counter
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from evenhand.domain.case import Case
from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading_rules import nothing_to_grade, response_of, why_lapsed
from evenhand.domain.judgement import Question
from evenhand.domain.response import Response
from evenhand.domain.rubric import Rubric
from evenhand.domain.written_grade import given_grade
from evenhand.formats.cells import passages
from evenhand.formats.conversations.loose_json import decoded
from evenhand.formats.conversations.messages import last_exchange, messages_in
from evenhand.formats.conversations.transcript import LeftOut, left_out_notes
from evenhand.formats.json_text import cell_text
from evenhand.judges.protocol import Judge
from evenhand.judges.registry import open_judge
from evenhand.workflows.judging.asking import Answer, ask_afresh
from evenhand.workflows.judging.questions import form_to_test, question_about
from evenhand.workflows.project.opening import WorkspaceLike, opened_if_any
from evenhand.workflows.project.settings import load_settings
from evenhand.workflows.rubrics.resolve import content, find_own_rubrics

_SECONDS_TO_CLOSE = 5


class Evaluator:
    """Grades one row at a time, from any number of threads. It stores nothing.

    The workspace is read only to find a stored rubric, and how the judge was asked when it was
    validated. Options left out are as configured.
    """

    def __init__(
        self,
        rubric: str | Path | Rubric,
        *,
        judge: str | None = None,
        passing_grade: int | str | None = None,
        explain: bool = True,
        workspace: WorkspaceLike = None,
    ) -> None:
        settings = load_settings().overridden(judge=judge, passing_grade=passing_grade)
        with opened_if_any(workspace) as store:
            self._rubric = content(find_own_rubrics(store, [rubric])[0])
            opened = open_judge(settings.judge, settings.judge_settings)
            with store.reading() if store else nullcontext() as db:
                self._form = form_to_test(db, self._rubric, opened.name, reasons=explain)
        chosen = settings.passing_grade
        self._passing_grade = (
            self._rubric.passes_from if chosen is None else given_grade(chosen, self._rubric.scale)
        )
        if reason := why_lapsed(self._rubric, opened.name):
            warnings.warn(f"The rubric's correction is not applied, since {reason}.", stacklevel=2)
        self._desk = _Desk(opened)
        weakref.finalize(self, self._desk.close)

    def __call__(
        self,
        *,
        query: Any = None,
        response: Any = None,
        context: Any = None,
        ground_truth: Any = None,
        conversation: Any = None,
        tool_calls: Any = None,
    ) -> dict[str, Any]:
        """The grade, under keys like those of Foundry's own evaluators.

        The rubric's scope says whether a conversation is graded whole, or by its last answer.
        Raises EvenhandError where there is no grade.
        """
        asked = _messages(query, "user")
        if not isinstance(response, list):  # Beside a text, Foundry lists the calls apart.
            asked = [*asked, {"role": "assistant", "tool_calls": tool_calls}]
        graded = _response(asked, response, context, ground_truth, conversation)
        is_seen = any(turn.role == "tool_call" for turn in graded.turns)
        if isinstance(listed := decoded(tool_calls), list) and listed and not is_seen:
            raise EvenhandError(
                "The judge would not see `tool_calls`, which go with a `response` that is text. "
                "Put them among the messages."
            )
        if fault := nothing_to_grade(graded, self._rubric.scope):
            raise EvenhandError(fault)
        question = question_about(graded, self._rubric, self._form)
        judgement, grade, *_ = self._desk.ask(question).result()
        if grade is None:
            raise EvenhandError(judgement.error or judgement.skipped or "")
        metric = re.sub(r"\W+", "_", self._rubric.name.lower())
        return {
            metric: grade,
            f"{metric}_result": "pass" if grade >= self._passing_grade else "fail",
            f"{metric}_threshold": self._passing_grade,
            f"{metric}_reason": judgement.rationale or "",
        }


class _Desk:
    """A judge lives in one event loop, with its connections and limits; its callers do not."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def ask(self, question: Question) -> Future[Answer]:
        return asyncio.run_coroutine_threadsafe(ask_afresh(self.judge, question), self._loop)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        if threading.current_thread() is not self._thread:
            self._thread.join(_SECONDS_TO_CLOSE)

    def _serve(self) -> None:
        self._loop.run_forever()
        with suppress(RuntimeError):  # At exit, Python starts no more threads.
            self._loop.run_until_complete(self.judge.aclose())
        self._loop.close()


def _response(
    asked: list[Any], answer: Any, context: Any, truth: Any, conversation: Any
) -> Response:
    """Read as the same row would be in a file."""
    left_out: LeftOut = Counter()
    try:
        parts = last_exchange([*asked, *_messages(answer, "assistant")], left_out)
        said = parts
        if messages_in(conversation) or (cell_text(conversation) and not cell_text(answer)):
            said = last_exchange(decoded(conversation), left_out)
            said |= {name: parts[name] for name in ("utterance", "response") if parts[name]}
        said["context"] = passages(cell_text(context)) or said["context"] or None
        said["response"] = said["response"] or ("" if answer == "" else None)
        case = Case(id="", expected_response=cell_text(truth) or None, **said)
    except ValueError as fault:
        raise EvenhandError(f"The row cannot be read: {fault}.") from None
    if (reply := case.recorded_reply) is None:
        raise EvenhandError(
            "The row has no response. Give it `response`, or a `conversation` in which the "
            "assistant answers; evaluator_config maps columns that have other names."
        )
    for note in left_out_notes(left_out):
        warnings.warn(note, stacklevel=3)
    return response_of(case, reply)


def _messages(value: Any, role: str) -> list[Any]:
    """Foundry gives a query or a response as text or, for an agent, as a list of messages."""
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return value
    return [{"role": role, "content": value}]
