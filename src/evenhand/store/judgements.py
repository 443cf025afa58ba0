"""Judgements: the cache, and the exact prompt and reply behind each grade."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Connection, func, select

from evenhand.domain.cost import Tokens
from evenhand.domain.judgement import Judgement, Prompt
from evenhand.store.shared_texts import SharedTexts
from evenhand.store.sql import batches, upsert
from evenhand.store.tables.base import now
from evenhand.store.tables.runs import judgements, results

_TOKENS = [
    func.coalesce(func.sum(judgements.c[name]), 0)
    for name in ("input_tokens", "output_tokens", "cached_input_tokens")
]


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
    cached_input_tokens: int = 0
    """Those of them that the provider read from its own cache."""
    output_tokens: int
    models: tuple[str, ...]
    """The model versions that the endpoint reported."""


def add(db: Connection, new: Sequence[Stored], paid_by_run: int | None) -> None:
    shared, moment = SharedTexts(db), now()
    rows = (
        {
            "id": stored.id,
            "cache_key": stored.cache_key,
            "paid_by_run": paid_by_run,
            "model": (judgement := stored.judgement).model,
            "input_tokens": judgement.input_tokens,
            "output_tokens": judgement.output_tokens,
            "cached_input_tokens": judgement.cached_input_tokens,
            "usd": judgement.usd,
            "seconds": judgement.seconds,
            "created_at": moment,
            "answer": replace(judgement, prompt=None),
            **_prompt_columns(judgement.prompt, shared),
        }
        for stored in new
    )
    upsert(db, judgements, rows)  # a write that met an outage is repeated


def _prompt_columns(prompt: Prompt | None, shared: SharedTexts) -> dict[str, str | None]:
    if prompt is None:
        return dict.fromkeys(("prompt_key", "prompt_opening_key", "prompt_case"))
    opening, rest = prompt.case[: prompt.opening], prompt.case[prompt.opening :]
    return {
        "prompt_key": shared.key_of(prompt.instructions),
        "prompt_opening_key": shared.key_of(opening) if opening else None,
        "prompt_case": rest,
    }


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
    row = db.execute(select(judgements).filter_by(id=judgement_id)).one()
    answer: Judgement = row.answer
    if row.prompt_case is None:
        return answer
    shared = SharedTexts(db)
    opening = shared.text_of(row.prompt_opening_key) if row.prompt_opening_key else ""
    prompt = Prompt(shared.text_of(row.prompt_key), opening + row.prompt_case, len(opening))
    return replace(answer, prompt=prompt)


def of_run(db: Connection, run_id: int) -> dict[int, Judgement]:
    """The judgement behind each result, by its position, without its prompt."""
    query = (
        select(results.c.position, judgements.c.answer)
        .join(judgements, judgements.c.id == results.c.judgement_id)
        .where(results.c.run_id == run_id)
    )
    return {row.position: row.answer for row in db.execute(query)}


def _paid_by(run_id: int) -> ColumnElement[bool]:
    return judgements.c.paid_by_run == run_id


def spending(db: Connection, run_id: int) -> tuple[float, Tokens | None]:
    """The dollars that a run paid, and the tokens of any calls whose price was not known."""
    is_unpriced = judgements.c.usd.is_(None)
    query = select(is_unpriced, func.sum(judgements.c.usd), *_TOKENS).where(_paid_by(run_id))
    rows = {bool(row[0]): row for row in db.execute(query.group_by(is_unpriced))}
    return rows[False][1] if False in rows else 0.0, Tokens(
        *rows[True][2:]
    ) if True in rows else None


def usage(db: Connection, run_id: int) -> Usage:
    judged, *tokens = db.execute(select(func.count(), *_TOKENS).where(_paid_by(run_id))).one()
    used = Tokens(*tokens)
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
        input_tokens=used.input,
        cached_input_tokens=used.cache_read,
        output_tokens=used.output,
        models=tuple(sorted(row.model for row in by_model if row.model)),
    )
