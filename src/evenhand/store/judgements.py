"""Judgements: the cache, and the exact prompt and reply behind each grade."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from sqlalchemy import Connection, func, select

from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.judgement import Judgement, Prompt
from evenhand.store.sql import batches, upsert
from evenhand.store.tables.base import now
from evenhand.store.tables.runs import judgements, prompts, results

_prompt_key = lru_cache(maxsize=64)(fingerprint)


@dataclass(frozen=True, slots=True)
class Stored:
    id: str
    cache_key: str | None
    judgement: Judgement


@dataclass(frozen=True, slots=True, kw_only=True)
class Usage:
    """What a run's judgements cost."""

    judged: int
    """Judgements that this run asked for."""
    cached: int
    """Results that an earlier judgement served."""
    input_tokens: int
    output_tokens: int
    models: tuple[str, ...]
    """The model versions that the endpoint reported."""


def add(db: Connection, new: Sequence[Stored], paid_by_run: int | None) -> None:
    shared = {prompt.instructions for s in new if (prompt := s.judgement.prompt)}
    upsert(db, prompts, ({"key": _prompt_key(text), "instructions": text} for text in shared))
    moment = now()
    rows = (
        {
            "id": stored.id,
            "cache_key": stored.cache_key,
            "paid_by_run": paid_by_run,
            "model": (judgement := stored.judgement).model,
            "input_tokens": judgement.input_tokens,
            "output_tokens": judgement.output_tokens,
            "seconds": judgement.seconds,
            "created_at": moment,
            "answer": replace(judgement, prompt=None),
            "prompt_key": judgement.prompt and _prompt_key(judgement.prompt.instructions),
            "prompt_case": judgement.prompt and judgement.prompt.case,
        }
        for stored in new
    )
    upsert(db, judgements, rows)  # a write that met an outage is repeated


def cached(db: Connection, cache_keys: Iterable[str]) -> dict[str, Stored]:
    """The newest judgement under each key, without its prompt."""
    query = select(judgements.c.id, judgements.c.cache_key, judgements.c.answer).order_by(
        judgements.c.created_at
    )
    return {
        row.cache_key: Stored(*row)
        for batch in batches(cache_keys)
        for row in db.execute(query.where(judgements.c.cache_key.in_(batch)))
    }


def load(db: Connection, judgement_id: str) -> Judgement:
    """With its prompt."""
    query = select(judgements.c.answer, judgements.c.prompt_case, prompts.c.instructions)
    row = db.execute(query.outerjoin(prompts).where(judgements.c.id == judgement_id)).one()
    prompt = None if row.prompt_case is None else Prompt(row.instructions, row.prompt_case)
    answer: Judgement = row.answer
    return replace(answer, prompt=prompt)


def of_run(db: Connection, run_id: int) -> dict[int, Judgement]:
    """The judgement behind each result, by its position, without its prompt."""
    query = (
        select(results.c.position, judgements.c.answer)
        .join(judgements, judgements.c.id == results.c.judgement_id)
        .where(results.c.run_id == run_id)
    )
    return {row.position: row.answer for row in db.execute(query)}


def usage(db: Connection, run_id: int) -> Usage:
    paid = select(
        func.count(), func.sum(judgements.c.input_tokens), func.sum(judgements.c.output_tokens)
    ).where(judgements.c.paid_by_run == run_id)
    judged, input_tokens, output_tokens = db.execute(paid).one()
    by_model = db.execute(
        select(
            judgements.c.model,
            func.count().filter(judgements.c.paid_by_run.is_distinct_from(run_id)).label("cached"),
        )
        .join(results, judgements.c.id == results.c.judgement_id)
        .where(results.c.run_id == run_id)
        .group_by(judgements.c.model)
    ).all()
    return Usage(
        judged=judged,
        cached=sum(row.cached for row in by_model),
        input_tokens=input_tokens or 0,
        output_tokens=output_tokens or 0,
        models=tuple(sorted(row.model for row in by_model if row.model)),
    )
