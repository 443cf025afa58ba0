"""A run's work: what is planned, what is left, and what came of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, bindparam, literal, or_, select, update

from evenhand.domain.case import Case
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.response import Reply
from evenhand.domain.result import Finding, Outcome, StepResult
from evenhand.store.shared_texts import SharedTexts
from evenhand.store.sql import batches, insert_all, upsert
from evenhand.store.tables.runs import CASE_DOCUMENT, cases, replies, results

_UNSETTLED = or_(results.c.outcome.is_(None), results.c.outcome == Outcome.ERROR.value)


@dataclass(frozen=True, slots=True, kw_only=True)
class Slot:
    """A result that a trial owes."""

    position: int
    rubric_version_id: int | None
    criterion: str | None
    passing_grade: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    """One case in one repeat."""

    number: int
    repeat: int
    case: Case
    slots: list[Slot] = field(default_factory=list)
    response_key: str | None = None
    replies: tuple[Reply, ...] | None = None
    """What the agent has already said."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Answered:
    """What an agent said in a trial."""

    trial: int
    replies: tuple[Reply, ...]
    response_key: str


@dataclass(frozen=True, slots=True)
class Settled:
    position: int
    finding: Finding
    steps: tuple[StepResult, ...] = ()


def case_key(case: Case) -> str:
    return fingerprint(CASE_DOCUMENT.encode(case))


def add(db: Connection, run_id: int, planned: Iterable[Trial]) -> None:
    """Store planned trials. Their responses must be stored already."""
    shared = SharedTexts(db)
    for batch in batches(planned):
        keyed = [(case_key(trial.case), trial) for trial in batch]
        bodies = [
            {"key": key, "utterance": trial.case.utterance, "body": shared.packed_case(trial.case)}
            for key, trial in keyed
        ]
        upsert(db, cases, bodies)
        rows = (
            {
                "run_id": run_id,
                "position": slot.position,
                "trial": trial.number,
                "repeat": trial.repeat,
                "case_key": key,
                "case_id": trial.case.id,
                "case_group": trial.case.group,
                "type": trial.case.type.value,
                "rubric_version_id": slot.rubric_version_id,
                "criterion": slot.criterion,
                "passing_grade": slot.passing_grade,
                "response_key": trial.response_key,
                "agent_seconds": _seconds(trial.replies or ()),
            }
            for key, trial in keyed
            for slot in trial.slots
        )
        insert_all(db, results, rows)
        kept = ({"run_id": run_id, "trial": t.number, "turns": t.replies} for t in batch)
        insert_all(db, replies, (row for row in kept if row["turns"]))


def unsettled(db: Connection, run_id: int) -> list[int]:
    """The numbers of the trials with a result that is still missing, or an error."""
    query = select(results.c.trial).where(results.c.run_id == run_id, _UNSETTLED)
    return sorted(set(db.scalars(query)))


def load(db: Connection, run_id: int, numbers: Sequence[int], *, owing: bool) -> list[Trial]:
    """Those trials; with `owing`, only the slots that have no outcome or an error."""
    query = (
        select(results, cases.c.body, replies.c.turns)
        .join(cases)
        .outerjoin(
            replies, (replies.c.run_id == results.c.run_id) & (replies.c.trial == results.c.trial)
        )
        .where(results.c.run_id == run_id, results.c.trial.in_(numbers))
        .where(_UNSETTLED if owing else literal(True))
    )
    found: dict[int, Trial] = {}
    shared = SharedTexts(db)
    for row in sorted(db.execute(query), key=lambda row: row.position):
        if row.trial not in found:
            found[row.trial] = Trial(
                number=row.trial,
                repeat=row.repeat,
                case=shared.unpacked_case(row.body),
                response_key=row.response_key,
                replies=row.turns,
            )
        slot = Slot(
            position=row.position,
            rubric_version_id=row.rubric_version_id,
            criterion=row.criterion,
            passing_grade=row.passing_grade,
        )
        found[row.trial].slots.append(slot)
    return list(found.values())


def at(db: Connection, run_id: int, position: int) -> Trial:
    """The trial behind a result."""
    number = db.execute(select(results.c.trial).filter_by(run_id=run_id, position=position)).one()
    return load(db, run_id, [number.trial], owing=False)[0]


def of_run(db: Connection, run_id: int) -> Iterator[Trial]:
    numbers = sorted(set(db.scalars(select(results.c.trial).where(results.c.run_id == run_id))))
    for batch in batches(numbers):
        yield from load(db, run_id, batch, owing=False)


def record_replies(db: Connection, run_id: int, answered: Sequence[Answered]) -> None:
    if not answered:
        return
    rows = ({"run_id": run_id, "trial": a.trial, "turns": a.replies} for a in answered)
    upsert(db, replies, rows, update=["turns"])
    db.execute(
        update(results).where(results.c.run_id == run_id, results.c.trial == bindparam("number")),
        [
            {
                "number": a.trial,
                "response_key": a.response_key,
                "agent_seconds": _seconds(a.replies),
            }
            for a in answered
        ],
    )


def settle(db: Connection, run_id: int, settled: Sequence[Settled]) -> None:
    """Record outcomes. One that is final stays, even if two workers did the same trial."""
    if not settled:
        return
    db.execute(
        update(results).where(
            results.c.run_id == run_id, results.c.position == bindparam("place"), _UNSETTLED
        ),
        [
            {
                "place": s.position,
                "outcome": s.finding.outcome.value,
                "grade": s.finding.grade,
                "raw_grade": s.finding.raw_grade,
                "score": s.finding.score,
                "rationale": s.finding.rationale,
                "error": s.finding.error,
                "judgement_id": s.finding.judgement_id,
                "steps": s.steps or None,
            }
            for s in settled
        ],
    )


def take_later_answers(db: Connection, run_id: int, origin_id: int) -> None:
    """Give a rerun the agent's answers that its origin has gained since."""
    had = select(replies.c.trial).where(replies.c.run_id == run_id)
    query = (
        select(replies.c.trial, replies.c.turns, results.c.response_key)
        .join(results, (results.c.run_id == origin_id) & (results.c.trial == replies.c.trial))
        .where(replies.c.run_id == origin_id, replies.c.trial.not_in(had))
    )
    gained = {
        row.trial: Answered(trial=row.trial, replies=row.turns, response_key=row.response_key)
        for row in db.execute(query)
    }
    record_replies(db, run_id, list(gained.values()))


def reopen_errors(db: Connection, run_id: int) -> None:
    errors = (results.c.run_id == run_id, results.c.outcome == Outcome.ERROR.value)
    db.execute(update(results).where(*errors).values(outcome=None, error=None))


def any_pending(db: Connection, run_id: int) -> bool:
    pending = select(results.c.position).filter_by(run_id=run_id, outcome=None)
    # Work goes from the first row to the last, so the search ends soonest from the last.
    return db.scalar(pending.order_by(results.c.position.desc()).limit(1)) is not None


def fail_the_rest(db: Connection, run_id: int, error: str) -> None:
    db.execute(
        update(results)
        .where(results.c.run_id == run_id, results.c.outcome.is_(None))
        .values(outcome=Outcome.ERROR.value, error=error)
    )


def _seconds(turns: Sequence[Reply]) -> float | None:
    timed = [reply.seconds for reply in turns if reply.seconds is not None]
    return sum(timed) if timed else None
