"""Sorting one rubric's failed cases: into the kinds that are known, and then into new ones."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from sqlalchemy import Connection

from evenhand.domain.cost import Tokens, total
from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import Listener
from evenhand.domain.form import Form
from evenhand.domain.judgement import Question
from evenhand.domain.names import canonical
from evenhand.domain.run import Run
from evenhand.domain.wording import counted
from evenhand.judges.hosted.chat import Ask, ChatModel
from evenhand.judges.hosted.judge import HostedJudge
from evenhand.store import failures, responses
from evenhand.store.failures import Sorted
from evenhand.store.sql import batches
from evenhand.store.workspace import Workspace
from evenhand.workflows.failures.prompts import Named, ask_for_kinds, ask_to_sort
from evenhand.workflows.failures.reasons import check_that_failed, in_words, reason_of
from evenhand.workflows.judging.asking import judge_all
from evenhand.workflows.judging.cost import expected_tokens, expected_usd
from evenhand.workflows.judging.questions import question_about
from evenhand.workflows.results.failures import Failed

T = TypeVar("T")
_MOST_NEW_KINDS, _MOST_KINDS = 7, 15
_FEWEST_IN_A_NEW_KIND = 2
_REASONS_TO_NAME_FROM, _REASONS_AT_ONCE = 120, 40
_TOKENS_A_REASON, _TOKENS_AN_ANSWER, _TOKENS_OF_INSTRUCTIONS = 90, 15, 700


@dataclass(slots=True)
class Spent:
    calls: int = 0
    usd: float | None = 0.0

    def add(self, calls: int, usd: float | None) -> None:
        self.calls, self.usd = self.calls + calls, total(self.usd, usd)


class Sorting:
    def __init__(self, store: Workspace, run: Run, part: Failed, listener: Listener) -> None:
        self._store = store
        self._run = run
        self._part = part
        self._listener = listener
        self._reasons = {
            one.position: reason_of(one, judge_failed_it=case in part.by_judge)
            for case, one in part.results.items()
        }
        with store.reading() as db:
            done = failures.of_run(db, run.id)
        # One that had no reason is looked at again once a person has given one.
        self.left = [
            one
            for one in part.results.values()
            if one.position not in done
            or (self._reasons[one.position] and not done[one.position].reason)
        ]

    def by_checks(self, *, embedded: bool, write: bool) -> None:
        checks = {one.position: check_that_failed(one, embedded=embedded) for one in self.left}
        found = {at: check for at, check in checks.items() if check or embedded}
        self.left = [one for one in self.left if one.position not in found]
        if found and write:
            with self._store.writing() as db:
                met = dict.fromkeys(filter(None, found.values()))
                ids = {check: self._kind_for(db, check, check.description) for check in met}
                self._record(db, {at: check and ids[check] for at, check in found.items()})

    def keep_to(self, most: int) -> None:
        if len(self.left) > most:
            self.left = Random(self._run.id).sample(self.left, most)

    def estimate(self, model: ChatModel, spent: Spent) -> None:
        if not (count := len(self.left)):
            return
        if questions := list(self._questions().values()):
            judge = HostedJudge(model)
            asked = sum((expected_tokens(judge, one) for one in questions), Tokens())
            spent.add(len(questions), expected_usd(judge, len(questions), asked))
        calls = 1 + -(-count // _REASONS_AT_ONCE)
        read = (count + min(count, _REASONS_TO_NAME_FROM)) * _TOKENS_A_REASON
        tokens = Tokens(read + calls * _TOKENS_OF_INSTRUCTIONS, (count + 30) * _TOKENS_AN_ANSWER)
        spent.add(calls, model.price(tokens))

    async def by_model(self, model: ChatModel, spent: Spent) -> None:
        await self._ask_for_reasons(model, spent)
        criterion = self._part.criterion
        reasons = {one.position: self._reasons[one.position] for one in self.left}
        with self._store.reading() as db:
            known = [k for k in failures.kinds(db, criterion) if not (k.merged_into or k.check)]
            given = failures.kinds_given(db, criterion, filter(None, reasons.values()))
        named = [Named(kind.name, kind.description) for kind in known]
        fresh = [one for one in dict.fromkeys(reasons.values()) if one and one not in given]
        old = await self._sort(model, named, fresh, spent)
        given |= {reason: known[at].id for reason, at in old.items() if at is not None}
        self._record_now({at: given[why] for at, why in reasons.items() if why and why in given})

        strays = [why for why in reasons.values() if why and old.get(why, 0) is None]
        new = await self._name(model, named, strays, spent)
        placed = await self._sort(model, new, list(dict.fromkeys(strays)), spent)
        sizes = Counter(placed.get(reason) for reason in strays)
        least = min(_FEWEST_IN_A_NEW_KIND, len(self._part.results))
        with self._store.writing() as db:
            ids: dict[int | None, int] = {
                at: self._kind_for(db, kind, None)
                for at, kind in enumerate(new)
                if sizes[at] >= least
            }
            rest = {at: why for at, why in reasons.items() if why is None or why in placed}
            self._record(
                db, {at: ids.get(placed[why]) if why else None for at, why in rest.items()}
            )

    def _questions(self) -> dict[int, Question]:
        """By position, for the failures that have no reason."""
        rubric = self._part.rubric
        silent = [one for one in self.left if not self._reasons[one.position]]
        with self._store.reading() as db:
            stored = responses.load(db, (one.response_key or "" for one in silent))
        return {
            one.position: question_about(response, rubric, Form.SCORE)
            for one in silent
            if rubric and (response := stored.get(one.response_key or ""))
        }

    async def _ask_for_reasons(self, model: ChatModel, spent: Spent) -> None:
        if not (questions := self._questions()):
            return
        answers = await judge_all(
            self._store,
            HostedJudge(model),
            list(questions.values()),
            listener=self._listener,
            task="Asking for reasons",
        )
        failed: dict[int, str] = {}
        for position, answer in zip(questions, answers, strict=True):
            self._reasons[position] = in_words(None, answer.judgement.rationale)
            spent.add(*((0, 0.0) if answer.cached else (1, answer.judgement.usd)))
            if answer.judgement.error:
                failed[position] = answer.judgement.error
        self.left = [one for one in self.left if one.position not in failed]
        self._report(len(failed), next(iter(failed.values()), ""))

    async def _name(
        self, model: ChatModel, known: Sequence[Named], reasons: list[str], spent: Spent
    ) -> list[Named]:
        most = min(_MOST_NEW_KINDS, _MOST_KINDS - len(known))
        if most < 1 or len(reasons) < min(_FEWEST_IN_A_NEW_KIND, len(self._part.results)):
            return []
        self._listener.progress("Naming the kinds", 0, 1)
        drawn = Random(0).sample(reasons, min(len(reasons), _REASONS_TO_NAME_FROM))
        standard = self._part.rubric.description if self._part.rubric else ""
        named = await _ask(model, ask_for_kinds(standard, known, drawn, most), spent)
        self._listener.progress("Naming the kinds", 1, 1)
        if isinstance(named, str):
            raise EvenhandError(f"The kinds of failure could not be named. {named}")
        return named

    async def _sort(
        self, model: ChatModel, kinds: Sequence[Named], reasons: list[str], spent: Spent
    ) -> dict[str, int | None]:
        """Each reason's index in `kinds`. Those of a call that failed are left out."""
        if not (kinds and reasons):
            return dict.fromkeys(reasons)
        found: dict[str, int | None] = {}

        async def sort(batch: list[str]) -> None:
            answer = await _ask(model, ask_to_sort(kinds, batch), spent)
            if isinstance(answer, str):
                self._report(len(batch), answer)
            else:
                found.update(zip(batch, answer, strict=True))
            self._listener.progress("Sorting the failures", len(found), len(reasons))

        self._listener.progress("Sorting the failures", 0, len(reasons))
        await asyncio.gather(*map(sort, batches(reasons, _REASONS_AT_ONCE)))
        return found

    def _kind_for(self, db: Connection, named: Named, check: str | None) -> int:
        """The kind of that check or name if there is one by now, followed through any merge."""
        for kind in failures.kinds(db, self._part.criterion):
            if (check and kind.check == check) or canonical(kind.name) == canonical(named.name):
                return kind.merged_into or kind.id
        return failures.add_kind(db, self._part.criterion, *named, check)

    def _record_now(self, kinds: dict[int, int]) -> None:
        with self._store.writing() as db:
            self._record(db, kinds)

    def _record(self, db: Connection, kinds: Mapping[int, int | None]) -> None:
        merged = {k.id: k.merged_into for k in failures.kinds(db, self._part.criterion)}
        found = {
            at: Sorted(kind and (merged[kind] or kind), self._reasons[at])
            for at, kind in kinds.items()
        }
        failures.record(db, self._run.id, self._part.criterion, found)

    def _report(self, failed: int, error: str) -> None:
        if failed:
            self._listener.notice(f"{counted(failed, 'failure')} could not be sorted. {error}")


async def _ask(model: ChatModel, ask: Ask[T], spent: Spent) -> T | str:
    """The answer, or what went wrong."""
    answer = await model.ask(ask)
    spent.add(1, answer.usd)
    return answer.value if answer.value is not None else answer.error or ""
