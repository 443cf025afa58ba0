"""A rubric as the prompt that a hosted judge reads, for use in another tool."""

import json
import re
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Literal

from sqlalchemy import Connection

from evenhand.domain.conversation import Scope, Turn
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.grading_rules import correction_for
from evenhand.domain.response import Response
from evenhand.domain.rubric import Rubric
from evenhand.formats.sheets import replacing
from evenhand.formats.text import PathName
from evenhand.judges.hosted.verdict import grade_schema
from evenhand.judges.prompt import describe_case, instructions_for
from evenhand.judges.registry import is_chat_model
from evenhand.judges.templates import fill
from evenhand.workflows.judging.questions import form_to_test, question_about
from evenhand.workflows.project.opening import WorkspaceLike, opened_if_any
from evenhand.workflows.rubrics import files
from evenhand.workflows.rubrics.resolve import content, find_rubric
from evenhand.workflows.rubrics.validations import with_validations

_ANY_JUDGE = "openai:MODEL"
_TEXTS = Response(
    case="",
    utterance="{{utterance}}",
    text="{{response}}",
    context="{{context}}",
    expected_response="{{expected_response}}",
    history=(Turn("user", "{{earlier_utterance}}"), Turn("agent", "{{earlier_response}}")),
)
_WITH_TOOLS = " A case with tool calls or a system prompt is asked in another form."


def export_rubric(
    reference: str | Path,
    *,
    to: PathName | None = None,
    as_: Literal["yaml", "prompt"] = "yaml",
    force: bool = False,
    workspace: WorkspaceLike = None,
) -> files.RubricFile:
    """The rubric's portable form, or its `prompt` with the schema and the correction in words.

    Without `force`, it replaces only a rubric that is stored, or a prompt that is the same.
    """
    if as_ == "yaml":
        return files.export_rubric(reference, to=to, force=force, workspace=workspace)
    if as_ != "prompt":
        raise EvenhandError(f"A rubric is exported as yaml or as prompt, not as {as_!r}.")
    with opened_if_any(workspace) as store:
        exported = files.export_rubric(reference, workspace=store or workspace)
        rubric = content(find_rubric(store, reference))
        with store.reading() if store else nullcontext() as db:
            text = prompt_of(db, rubric)
    if file := Path(to) if to else None:
        if file.is_file() and not force and file.read_bytes() != text.encode():
            raise EvenhandError(
                f"{file} holds something else, which would be lost.",
                Fix("Name another file, or replace this one", force=True),
            )
        with replacing(file) as draft:
            draft.write_text(text, "utf-8", newline="\n")
    return replace(exported, file=file, prompt=text)


def prompt_of(db: Connection | None, rubric: Rubric) -> str:
    """As Markdown, asked as the hosted judge that was last measured or corrected on it was."""
    rubric = rubric if db is None else with_validations(db, rubric)
    records = [one for one in rubric.validations if one.rubric == rubric.fingerprint]
    corrected = [rubric.correction.judge] if rubric.correction else []
    judges = [*corrected, *(record.judge for record in records)]
    judge = next(filter(is_chat_model, judges), _ANY_JUDGE)
    question = question_about(_TEXTS, rubric, form_to_test(db, rubric, judge, reasons=True))
    schema = grade_schema(rubric.scale, explain=question.explain, scored=question.scored)
    measured = "No hosted judge has been measured against people with this prompt."
    if record := next((one for one in records if one.judge == judge), None):
        measured = (
            f"{judge} was measured against people with this prompt, on {record.cases:,} cases on "
            f"{record.measured_on}, and was {record.verdict.replace('_', ' ')}. That says nothing "
            "of another model or another wording."
        )
    text = fill(
        "exported",
        name=" ".join(rubric.name.split()),
        measured=measured,
        instructions=_block(instructions_for(question), "text"),
        turns=_WITH_TOOLS if rubric.scope is Scope.RESPONSE else " Repeat a part for each turn.",
        case=_block(describe_case(question), "text"),
        schema=_block(json.dumps(schema, indent=2), "json"),
        result="\n\n".join(_result(rubric, judge)),
    )
    return text + "\n"


def _result(rubric: Rubric, judge: str) -> Iterator[str]:
    yield "A reply whose `grade` is missing or off the scale is an error, and no grade."
    if correction := correction_for(rubric, judge):
        yield f"This correction was fitted to {judge}. With another model, leave it out."
        if correction.from_score:
            (lowest, _), *starts = sorted(correction.from_score.items())
            yield "The corrected grade is the first of these that the reply's `score` earns:"
            rules = [f"- {grade} from a score of {score}" for grade, score in reversed(starts)]
            yield "\n".join([*rules, f"- {lowest} otherwise"])
            yield "Where the reply has no `score`, go by its `grade`:"
        yield "\n".join(f"- {a} becomes {b}" for a, b in sorted(correction.grades.items()))
    elif rubric.correction:
        yield (
            f"The rubric's correction is left out: it was fitted to {rubric.correction.judge}, "
            "which was not given this prompt."
        )
    else:
        yield "The rubric has no correction, so the grade stands as it is given."
    yield f"A response passes from a grade of {rubric.passes_from}."


def _block(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
