"""Closing a round: everyone's grades, the figures, and what to discuss."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from evenhand.domain.conversation import Scope, Turn
from evenhand.domain.criterion import names_for, scale_of
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.rating import FileRating, Occasion, Rating
from evenhand.domain.round import Kind, Round, RoundGrade, RoundItem
from evenhand.domain.scale import Scale
from evenhand.domain.wording import listed
from evenhand.formats.transcript import is_conversation
from evenhand.stats.agreement import Agreement, Opinion, measure_agreement, opinions
from evenhand.store import ratings, responses, rounds, rubrics, sightings
from evenhand.workflows.grading.agreement import case_labels, groups_of
from evenhand.workflows.grading.round_queue import open_round
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.raters.round_overview import (
    RoundOverview,
    closed_round,
    overview_of,
    round_overview,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ComparedItem:
    position: int
    case: str
    criterion: str
    scale: Scale
    utterance: str
    response: str
    scope: Scope
    turns: tuple[Turn, ...]
    """Where there is more to the conversation than that."""
    grades: tuple[Opinion, ...]
    range: int
    """In a newcomer's round, it takes in the agreed grade."""
    intended: int | None
    discussed: bool
    """Before this round."""
    agreed: int | None
    note: str | None

    @property
    def replaced(self) -> bool:
        """In a newcomer's round: whether the agreed grade has changed since it closed."""
        return self.agreed != self.intended


@dataclass(frozen=True, slots=True, kw_only=True)
class LeftOut:
    """A rater of whom a round's figures have fewer grades than it asked for."""

    rater: str
    graded: int
    items: int

    def __str__(self) -> str:
        return f"{self.rater} ({self.graded:,} of {self.items:,})"


@dataclass(frozen=True, kw_only=True)
class RoundResult(RoundOverview):
    fresh: Agreement
    """Of the blind grades on responses that the team had not discussed."""
    discussed: Agreement
    agenda: tuple[ComparedItem, ...]
    """Divergent items, the widest first. For a newcomer, every difference."""
    compared: tuple[ComparedItem, ...]
    """Every item."""
    left_out: tuple[LeftOut, ...]
    """Counting blind grades of fresh responses; in a round with none of those, all grades."""
    not_blind: dict[str, int]
    """By rater, the grades given after seeing another's."""

    def flattery(self, rater: str) -> str | None:
        """Why a newcomer's score may be too kind."""
        if not (seen := self.not_blind.get(rater)):
            return None
        return f"{rater} had seen grades for {seen:,} of them, so this may show only memory."

    @property
    def divergence(self) -> str:
        """What puts grades on the agenda, to follow "grades"."""
        narrow = any(item.scale.span == 1 for item in self.compared)
        if not self.has_neighbours:
            return "that differ"
        return "more than one point apart" + " or, on pass/fail, different" * narrow

    def gaps(self, rater: str) -> list[int]:
        """A newcomer's grade minus the one that was agreed when the round closed."""
        return [gap for gap, _ in self._against_agreed(rater)]

    def near(self, rater: str) -> int:
        """On how many of those items the two do not diverge."""
        return sum(abs(gap) < scale.divergent_range for gap, scale in self._against_agreed(rater))

    def _against_agreed(self, rater: str) -> list[tuple[int, Scale]]:
        return [
            (opinion.grade - item.intended, item.scale)
            for item in self.compared
            for opinion in item.grades
            if item.intended is not None and opinion.rater == rater
        ]

    @property
    def has_neighbours(self) -> bool:
        """Whether "within one" means anything on some item's scale."""
        return any(item.scale.span > 1 for item in self.compared)


def close_round(
    round: int | None = None, *, unfinished: bool = False, workspace: WorkspaceLike = None
) -> RoundResult:
    """Reveal a round's grades. Only with `unfinished` does it close before everyone is done."""
    with opened(workspace, create=False) as store:
        with store.writing() as db:
            current = open_round(db, round)
            _refuse_early(overview_of(db, current), unfinished)
            items = _with_discussed(db, rounds.items(db, current.id))
            if current.kind is Kind.NEWCOMER:
                agreed = rounds.agreed(db)
                items = [
                    replace(i, intended=agreed[i.response_key, i.criterion].grade) for i in items
                ]
            rounds.set_items(db, current.id, items)
            _publish(db, current, items)
            rounds.close(db, current.id)
        return round_result(current.id, workspace=store)


def show_round(
    round: int | None = None, *, workspace: WorkspaceLike = None
) -> RoundOverview | RoundResult:
    """Who has finished an open round, or a closed round's grades."""
    with opened(workspace, create=False) as store:
        overview = round_overview(round, workspace=store)
        return round_result(overview.round, workspace=store) if overview.closed_at else overview


def round_result(round: int | None = None, *, workspace: WorkspaceLike = None) -> RoundResult:
    """Of a closed round, with the grades agreed since."""
    with opened(workspace, create=False) as store, store.reading() as db:
        current = closed_round(db, round)
        items, grades = rounds.items(db, current.id), rounds.grades(db, current.id)
        compared = _compared(db, current, items, grades)
        newcomer = current.kind is Kind.NEWCOMER
        agenda = (
            item
            for item in compared
            if item.range >= (1 if newcomer else item.scale.divergent_range)
        )
        return RoundResult(
            **vars(overview_of(db, current)),
            fresh=round_agreement(db, items, grades, discussed=False),
            discussed=round_agreement(db, items, grades, discussed=True),
            agenda=tuple(sorted(agenda, key=lambda item: -item.range)),
            compared=compared,
            left_out=left_out(current, items, grades),
            not_blind=dict(Counter(one.rater for one in grades if not one.blind)),
        )


def _refuse_early(overview: RoundOverview, unfinished: bool) -> None:
    if not any(overview.graded.values()):
        raise EvenhandError(
            f"No one has graded in round {overview.round} yet.",
            Fix("Drop it", "calibrate cancel", overview.round),
        )
    if overview.waiting_for and not unfinished:
        behind = (f"{r} ({overview.graded[r]} of {overview.items})" for r in overview.waiting_for)
        raise EvenhandError(
            f"Round {overview.round} is waiting for {listed(behind)}.",
            Fix("Wait, or close it all the same", unfinished=True),
        )


def _with_discussed(db: Connection, items: Sequence[RoundItem]) -> list[RoundItem]:
    """A response that serves as an example in the rubric is no more fresh than a discussed one."""
    discussed = rounds.discussed_responses(db)
    texts = responses.load(db, {item.response_key for item in items})
    examples = {
        text.strip()
        for version in rubrics.by_id(db, (item.rubric_version_id for item in items)).values()
        for text in (
            *(example.response for example in version.rubric.examples),
            *(own.example for own in version.rubric.grades.values() if own.example),
        )
    }
    discussed |= {key for key, response in texts.items() if response.text.strip() in examples}
    return [replace(item, discussed=item.response_key in discussed) for item in items]


def _publish(db: Connection, round: Round, items: Sequence[RoundItem]) -> None:
    at = {item.position: item for item in items}
    published = [
        Rating(
            response_key=at[one.position].response_key,
            criterion=at[one.position].criterion,
            rubric_version_id=at[one.position].rubric_version_id,
            rater=one.rater,
            grade=one.grade,
            reason=one.reason,
            blind=one.blind,
            occasion=Occasion.ROUND,
            occasion_id=round.id,
            created_at=one.created_at,
        )
        for one in rounds.grades(db, round.id)
    ]
    ratings.add(db, published)
    for rater in round.raters:
        sightings.record(db, rater, ((item.response_key, item.criterion) for item in items))


def _compared(
    db: Connection, round: Round, items: Sequence[RoundItem], grades: Sequence[RoundGrade]
) -> tuple[ComparedItem, ...]:
    keys = {item.response_key for item in items}
    texts, labels, agreed = responses.load(db, keys), case_labels(db, keys), rounds.agreed(db)
    versions = rubrics.by_id(db, (item.rubric_version_id for item in items))
    given = defaultdict(list)
    for one in grades:
        given[one.position].append(Opinion(one.rater, one.grade, one.reason))
    compared, names = [], names_for(item.criterion for item in items)
    for item in items:
        settled = agreed.get((item.response_key, item.criterion))
        numbers = [opinion.grade for opinion in given[item.position]]
        if item.intended is not None and round.kind is Kind.NEWCOMER:
            numbers.append(item.intended)
        rubric, response = versions[item.rubric_version_id].rubric, texts[item.response_key]
        compared.append(
            ComparedItem(
                position=item.position,
                case=labels[item.response_key],
                criterion=names[item.criterion],
                scale=scale_of(item.criterion),
                utterance=rubric.asked_in(response),
                response=response.text,
                scope=rubric.scope,
                turns=response.conversation if is_conversation(response) else (),
                grades=opinions(given[item.position]),
                range=max(numbers, default=0) - min(numbers, default=0),
                intended=item.intended,
                discussed=item.discussed,
                agreed=settled.grade if settled else None,
                note=settled.reason if settled else None,
            )
        )
    return tuple(compared)


def round_agreement(
    db: Connection, items: Sequence[RoundItem], grades: Sequence[RoundGrade], *, discussed: bool
) -> Agreement:
    """On the discussed responses, which no one can grade blind, or on the fresh ones."""
    chosen = {item.position: item for item in items if item.discussed == discussed}
    labels = case_labels(db, (item.response_key for item in chosen.values()))
    given = [one for one in grades if one.position in chosen]
    rows = [
        FileRating(labels[item.response_key], one.rater, one.grade, item.criterion, one.reason)
        for one in given
        if (item := chosen[one.position]) and (one.blind or discussed)
    ]
    measured = measure_agreement(rows, groups=groups_of(db, labels))
    return replace(measured, not_blind=len(given) - len(rows))


def left_out(
    round: Round, items: Sequence[RoundItem], grades: Sequence[RoundGrade]
) -> tuple[LeftOut, ...]:
    fresh = {item.position for item in items if not item.discussed}
    asked = fresh or {item.position for item in items}
    given = Counter(
        one.rater for one in grades if one.position in asked and (one.blind or not fresh)
    )
    return tuple(
        LeftOut(rater=rater, graded=given[rater], items=len(asked))
        for rater in round.raters
        if given[rater] < len(asked)
    )
