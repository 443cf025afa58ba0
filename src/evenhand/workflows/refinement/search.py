"""Trying candidates on the open cases, and testing the best of them, once, on the sealed ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import Listener
from evenhand.domain.proposal import Attempt, Change, Lever
from evenhand.domain.rubric import Example, Rubric
from evenhand.judges.hosted.chat import ChatModel
from evenhand.judges.protocol import Judge
from evenhand.store.workspace import Workspace
from evenhand.workflows.judging.asking import judge_all
from evenhand.workflows.judging.questions import form_of, question_about
from evenhand.workflows.refinement.budget import CALLS_TO_PROPOSE
from evenhand.workflows.refinement.candidates import Candidate, Draft, score
from evenhand.workflows.refinement.correcting import correct, with_correction
from evenhand.workflows.refinement.evidence import Evidence, GradedCase
from evenhand.workflows.refinement.proposer import ask_for_wording
from evenhand.workflows.refinement.rewording import longest_allowed
from evenhand.workflows.refinement.split import Split

_MOST_UNGRADED = 0.1
"""Failures may fall on the hard cases, so a comparison that lacks more than this is not made."""


class _Ungraded(Exception):
    """The judge failed on too many cases."""


@dataclass
class Search:
    store: Workspace
    evidence: Evidence
    cases: Split
    judge: Judge
    may_correct: bool
    listener: Listener
    calls: int = 0
    attempts: list[Attempt] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)

    @property
    def best(self) -> Candidate:
        """The rubric's present text, unless a candidate beats it."""
        base, cases = Draft("the present text", self.evidence.version.rubric), self.cases.open
        raw = [case.uncorrected for case in cases]
        present = score(base, cases, raw, may_correct=self.may_correct)
        return max([present, *self.candidates], key=lambda candidate: candidate.merit)

    async def consider(self, draft: Draft) -> None:
        text = draft.rubric.text_fingerprint
        if any(text == other.draft.rubric.text_fingerprint for other in self.candidates):
            self.attempts.append(Attempt(name=draft.name, rejected="It repeats an earlier one."))
            return
        try:
            before, after = await self._judge(draft.rubric, self.cases.open, f"Trying {draft.name}")
        except _Ungraded as fault:
            self.attempts.append(Attempt(name=draft.name, rejected=str(fault)))
            return
        candidate = score(draft, before, after, may_correct=self.may_correct)
        self.candidates.append(candidate)
        self.attempts.append(Attempt(name=draft.name, gain=candidate.proof.gain))

    async def reword(
        self, model: ChatModel, marked: Sequence[Example], attempts: Sequence[range]
    ) -> None:
        """Each range of attempts is a round, which starts from the best text so far."""
        most = longest_allowed(self.evidence.version.rubric)
        for round_ in attempts:
            start = self.best
            if not any(case.gap for case in start.cases):
                self.listener.notice("No open case is misjudged, so there is nothing to reword.")
                return
            for attempt in round_:
                self.listener.progress("Proposing", attempt - round_.start, len(round_))
                await self._reword_once(model, start, marked, attempt, most)
            self.listener.progress("Proposing", len(round_), len(round_))
            if self.best.draft.name == start.draft.name:
                return

    async def conclude(self, *, or_correction_alone: bool) -> Change:
        """Test the best candidate, even a poor one: the user asked what it would do."""
        best = self.best
        if or_correction_alone and not best.draft.by and (best.corrected or not self.candidates):
            chosen = Attempt(name="correction alone", gain=best.proof.gain, chosen=True)
            change = correct(self.evidence)
            return replace(change, attempts=(*self.attempts, chosen), calls=self.calls)
        if not self.candidates:
            why = "".join(f"\n  {one.name}: {one.rejected}" for one in self.attempts)
            raise EvenhandError(f"No candidate could be tested, so nothing has changed.{why}")
        return await self._prove(max(self.candidates, key=lambda candidate: candidate.merit))

    async def _reword_once(
        self, model: ChatModel, start: Candidate, marked: Sequence[Example], attempt: int, most: int
    ) -> None:
        name, was = f"wording {attempt + 1}", start.draft
        ask = ask_for_wording(was.rubric, start.cases, marked, attempt=attempt, most=most)
        answer = await model.ask(ask)
        self.calls += 1 if answer.prompt == ask.prompt else CALLS_TO_PROPOSE
        if answer.value is None:
            self.attempts.append(Attempt(name=name, rejected=answer.error))
            return
        by = tuple(dict.fromkeys((*was.by, Lever.WORDING)))
        await self.consider(Draft(name, answer.value.rubric, by, was.edits + answer.value.edits))

    async def _prove(self, winner: Candidate) -> Change:
        draft, rubric = winner.draft, winner.draft.rubric.replace(correction=None)
        if winner.corrected:
            rubric = with_correction(rubric, winner.cases, self.judge.name)
        try:
            before, after = await self._judge(rubric, self.cases.sealed, "Testing on sealed cases")
        except _Ungraded as fault:
            raise EvenhandError(
                f"The sealed cases gave no verdict, so nothing has changed. {fault}"
            ) from None
        return Change(
            rubric=rubric,
            by=(*draft.by, *[Lever.CORRECTION] * (rubric.correction is not None)),
            edits=draft.edits,
            attempts=tuple(replace(one, chosen=one.name == draft.name) for one in self.attempts),
            regrades=tuple(
                old.regraded(new.under(rubric.correction))
                for old, new in zip(before, after, strict=True)
            ),
            ungraded=len(self.cases.sealed) - len(after),
            looks=0,
            calls=self.calls,
        )

    async def _judge(
        self, rubric: Rubric, cases: Sequence[GradedCase], task: str
    ) -> tuple[list[GradedCase], list[GradedCase]]:
        """The cases that this rubric could grade: as they were, and as they now are."""
        # Asked just as the run asked, so that the rubric is all that differs.
        form = form_of(self.evidence.run.plan, self.evidence.version.rubric)
        questions = [question_about(case.response, rubric, form, case.repeat) for case in cases]
        self.calls += len(questions)
        asked = await judge_all(
            self.store, self.judge, questions, listener=self.listener, task=task
        )
        answers = [answer.judgement for answer in asked]
        pairs = [(c, new) for c, a in zip(cases, answers, strict=True) if (new := c.rejudged(a))]
        if (failed := len(cases) - len(pairs)) > _MOST_UNGRADED * len(cases):
            cause = next(answer.error or answer.skipped for answer in answers if not answer.grade)
            raise _Ungraded(f"The judge failed on {failed:,} of {len(cases):,} cases: {cause}")
        return [old for old, _ in pairs], [new for _, new in pairs]
