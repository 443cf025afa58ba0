"""A run's results as a file, which can be read again as a cases file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from evenhand.domain.conversation import last_words, with_answer
from evenhand.domain.criterion import name_of
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.result import Outcome, Result, StepResult
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Mode
from evenhand.domain.run_figures import against_people
from evenhand.domain.scale import Scale
from evenhand.formats.case_records import Record, case_record, headings_for
from evenhand.formats.conversations.openai_chat import as_messages
from evenhand.formats.escapes import FINGERPRINT
from evenhand.formats.sheets import check_table_path, write_table
from evenhand.store import exporting, runs
from evenhand.store import results as stored_results
from evenhand.store.exporting import WholeResult
from evenhand.workflows.project.opening import WorkspaceLike, opened

_LEADING = (
    *("id", "utterance", "response", "outcome", "ai_grade", "ai_rationale"),
    *("human_grade", "human_reason", "error", "raw_grade", "criterion", "applied_rubric"),
    *("applied_passing_grade", "repeat", "expected_response", "context"),
)
_AGAINST_PEOPLE = {
    "aligned": "People gave the same grade.",
    "lenient": "People gave a lower grade.",
    "strict": "People gave a higher grade.",
    "graded": "No person has graded it.",
}


@dataclass(frozen=True, slots=True)
class Exported:
    run: int
    file: str
    rows: int


def export(run: int | None = None, *, to: str | Path, workspace: WorkspaceLike = None) -> Exported:
    """Write a run, the latest by default, with today's human grades to .xlsx, .csv or .jsonl."""
    check_table_path(to)
    with opened(workspace, create=False) as store, store.reading() as db:
        stored = runs.get(db, run)
        if Path(to).name == stored.name and Path(to).exists():
            raise EvenhandError(
                f"Run {stored.id} was made from a file named {stored.name}, which an export would "
                "replace.",
                Fix("Give another name", to=True),
            )
        versions = runs.rubric_versions(db, stored)
        headings = headings_for(map(case_record, exporting.cases_of(db, stored)), _LEADING)
        if "conversation" not in headings and exporting.any_turns(db, stored):
            headings.append("conversation")
        headings += ["step_results"] if "steps" in headings else []
        headings += ["agent_seconds", FINGERPRINT] if stored.plan.agent else [FINGERPRINT]
        # Newer columns come last, since a script may read the others by their places.
        headings += ["outcome_note", *["ai_score"] * stored_results.any_score(db, stored.id)]
        in_words = Path(to).suffix.lower() != ".jsonl"
        records = (
            _record(whole, versions, stored.plan.mode, in_words)
            for whole in exporting.whole_results(db, stored)
        )
        write_table(to, headings, (list(map(record.get, headings)) for record in records))
        counts, pending = stored_results.tally(db, stored.id)
    return Exported(stored.id, str(to), counts.total + pending)


def exported_results(done: Exported, workspace: WorkspaceLike) -> Iterator[Result]:
    with opened(workspace, create=False) as store, store.reading() as db:
        yield from stored_results.of_run(db, runs.get(db, done.run))


def _record(
    whole: WholeResult, versions: Mapping[int, RubricVersion], mode: Mode, in_words: bool
) -> Record:
    """`in_words` writes Pass and Fail for people, where JSON has 1 and 0."""
    result, version = whole.result, whole.rubric_version_id
    record = case_record(whole.case) | {
        "outcome": result.outcome,
        "outcome_note": None
        if version is None
        else _note(result, versions[version].rubric.scale, mode),
        "ai_grade": result.grade,
        "ai_score": result.score,
        "ai_rationale": result.rationale,
        "human_grade": result.human_grade,
        "human_reason": result.human_reason,
        "error": result.error,
        "raw_grade": result.raw_grade,
        "criterion": whole.criterion and name_of(whole.criterion),
        "applied_rubric": None if version is None else versions[version].label,
        "applied_passing_grade": result.passing_grade,
        "repeat": result.repeat + 1,
        "step_results": list(map(_step, result.steps)) or None,
        "agent_seconds": result.agent_seconds,
        FINGERPRINT: whole.whole_fingerprint,
    }
    if in_words and version is not None and (scale := versions[version].rubric.scale).pass_fail:
        for column in ("ai_grade", "human_grade", "raw_grade", "applied_passing_grade"):
            if isinstance(grade := record[column], int):
                record[column] = scale.show(grade)
    if result.response is not None:
        record |= {"response": result.response, "context": whole.context}
    if whole.turns and not whole.case.steps:
        record.pop("history", None)
        turns = with_answer(whole.turns, result.response or "")
        record |= {"utterance": last_words(turns)[0], "conversation": as_messages(turns)}
    return record


def _note(result: Result, scale: Scale, mode: Mode) -> str | None:
    """In a refinement run, "failed" says nothing against the response or the judge."""
    if result.grade is None:
        return None
    said = _AGAINST_PEOPLE[against_people(result)]
    if result.outcome is not Outcome.FAILED:
        return said
    if scale.pass_fail:
        return f"The judge graded it Fail. {said}"
    short = f"The judge gave {result.grade}, under the passing grade of {result.passing_grade}."
    if mode is Mode.REFINEMENT:
        short += " That is all that failed means here: this run measures the judge, not the agent."
    return f"{short} {said}"


def _step(step: StepResult) -> Record:
    return {
        "id": step.case,
        "response": step.response,
        "outcome": step.finding.outcome,
        "ai_grade": step.finding.grade,
        "ai_rationale": step.finding.rationale,
        "error": step.finding.error,
    }
