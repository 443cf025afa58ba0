"""Drawing random samples of a run, and saying how far their grading has come."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import Listener
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.fix import Fix
from evenhand.domain.rating import FileRating, Occasion, Rating
from evenhand.domain.result import Result
from evenhand.domain.run import Run
from evenhand.domain.run_figures import count
from evenhand.domain.spot_check import (
    USUAL_SIZE,
    HumanPassRate,
    Sample,
    first_drawn,
    frame_fingerprint,
    frame_of,
)
from evenhand.stats.prediction_powered import checks_needed
from evenhand.stats.sampling import stratified_sample
from evenhand.store import ratings, results, runs, samples
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading import blindness
from evenhand.workflows.grading.ratings_file import tie_to_run
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.project.settings import Share
from evenhand.workflows.results.by_rubric import Graded, graded_parts, parts_of
from evenhand.workflows.results.human_pass_rate import estimate, load_checks
from evenhand.workflows.results.report import RunReport

_USUAL_MARGINS = (0.15, 0.1, 0.05)


@dataclass(frozen=True, slots=True)
class Precision:
    margin: float
    """Half the width of the pass rate's interval."""
    spot_checks: int


@dataclass(frozen=True, slots=True, kw_only=True)
class RubricSpotCheck:
    responses: int
    sample: tuple[str, ...]
    """Case ids, in the order in which to grade them."""
    graded: int
    """Blind, and as part of the sample."""
    judge: float | None
    human: HumanPassRate | None
    obstacle: str | None
    """Why `human` is None."""
    needed: tuple[Precision, ...]
    """For the worst case until there is an estimate, and from then on for this judge."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SpotCheck:
    run: int
    rubrics: dict[str, RubricSpotCheck]


@dataclass(frozen=True, slots=True)
class Sampled:
    """One rubric's part of a run, with the samples that serve it."""

    part: Graded
    frame: dict[str, Result]
    samples: list[Sample]

    @classmethod
    def load(cls, db: Connection, part: Graded) -> "Sampled":
        frame = frame_of(part.results)
        return cls(part, frame, samples.of_frame(db, part.criterion, frame_fingerprint(frame)))

    @property
    def sample_ids(self) -> dict[str, int]:
        return first_drawn(self.samples)

    def add(self, db: Connection, run: Run, keys: Sequence[str]) -> Sample:
        frame = frame_fingerprint(self.frame)
        self.samples.append(samples.add(db, run.id, self.part.criterion, frame, keys))
        return self.samples[-1]


def spot_check(
    run: int | None = None,
    *,
    size: int | None = None,
    margin: float | str | None = None,
    seed: int = 0,
    rubric: str | None = None,
    workspace: WorkspaceLike = None,
) -> SpotCheck:
    """Draw a random sample for each rubric, unless it has one, and say where it stands.

    `size`, or else `margin` (0.05 for 5 points either way), enlarges a sample that is too small.
    Nothing is ever drawn again, so that no one can try samples until one suits.
    """
    margin = _checked_margin(size, margin)
    with opened(workspace, create=False) as store, store.writing() as db:
        found = runs.get(db, run)
        if pending := results.tally(db, found.id)[1]:
            raise EvenhandError(
                f"Run {found.id} has {pending:,} still to do, so a sample would not stand for it.",
                Fix("Finish it", resume=True),
            )
        standing, every = {}, [frame_of(part.results) for part in graded_parts(db, found)]
        for part in graded_parts(db, found, rubric):
            sampled = Sampled.load(db, part)
            wanted = size or (0 if sampled.samples else USUAL_SIZE)
            if margin:
                needed = _standing(db, sampled, margin).needed
                wanted = next(one.spot_checks for one in needed if one.margin == margin)
            _enlarge(db, found, sampled, every, wanted, seed)
            standing[part.name] = _standing(db, sampled, margin)
        return SpotCheck(run=found.id, rubrics=standing)


def spot_check_status(
    run: int | None = None, *, rubric: str | None = None, workspace: WorkspaceLike = None
) -> SpotCheck:
    """Like `spot_check`, but it draws nothing."""
    with opened(workspace, create=False) as store, store.reading() as db:
        found = runs.get(db, run)
        parts = graded_parts(db, found, rubric)
        return SpotCheck(
            run=found.id, rubrics={p.name: _standing(db, Sampled.load(db, p)) for p in parts}
        )


def status_of(store: Workspace, report: RunReport) -> dict[str, RubricSpotCheck]:
    """The same, from results already loaded."""
    with store.reading() as db:
        parts = parts_of(db, runs.get(db, report.run), report.results)
        graded = (part for part in parts if report.rubrics[part.name].grades)
        return {part.name: _standing(db, Sampled.load(db, part)) for part in graded}


def import_spot_checks(
    store: Workspace, run: Run, given: Sequence[FileRating], listener: Listener
) -> int:
    """Add grades that the user vouches for as a random sample. Returns how many were new."""
    by_criterion: defaultdict[str, list[Rating]] = defaultdict(list)
    for rating in tie_to_run(store, run, given, listener):
        by_criterion[rating.criterion].append(rating)
    added = 0
    with store.writing() as db:
        for part in graded_parts(db, run):
            sampled = Sampled.load(db, part)
            tied = [r for r in by_criterion[part.criterion] if r.response_key in sampled.frame]
            known = sampled.sample_ids
            if new := list(
                dict.fromkeys(r.response_key for r in tied if r.response_key not in known)
            ):
                known |= dict.fromkeys(new, sampled.add(db, run, new).id)
            checks = (
                replace(r, occasion=Occasion.SPOT_CHECK, occasion_id=known[r.response_key])
                for r in blindness.imported(db, tied)
            )
            added += ratings.add_unless_known(db, checks)
    return added


def _checked_margin(size: int | None, margin: float | str | None) -> float | None:
    if size is not None and size < 1:
        raise EvenhandError("The size must be 1 or more.")
    if margin is None:
        return None
    if size is not None:
        raise EvenhandError("Give a size or a margin, not both.")
    with suppress(ValidationError):
        if 0 < (share := TypeAdapter[float](Share).validate_python(margin)) < 0.5:
            return share
    raise EvenhandError("The margin must be above 0 and under 50%, such as 0.05 or 5%.")


def _enlarge(
    db: Connection,
    run: Run,
    sampled: Sampled,
    frames: Sequence[dict[str, Result]],
    size: int,
    seed: int,
) -> None:
    """Its strata are the grades on all rubrics, so that each draws the same responses."""
    taken = sampled.sample_ids
    # In the order of the keys, so that sorting the file changes nothing.
    left = sorted(key for key in sampled.frame if key not in taken)
    if size <= len(taken) or not left:
        return
    own_seed = int(fingerprint(seed, left)[:8], 16)
    grades = [
        tuple(-1 if (one := f.get(key)) is None or one.grade is None else one.grade for f in frames)
        for key in left
    ]
    ranks = {together: rank for rank, together in enumerate(sorted(set(grades)))}
    strata = [ranks[together] for together in grades]
    sampled.add(db, run, [left[n] for n in stratified_sample(strata, size - len(taken), own_seed)])


def _standing(db: Connection, sampled: Sampled, margin: float | None = None) -> RubricSpotCheck:
    checks = load_checks(db, sampled.part.criterion, sampled.samples)
    estimated = estimate(db, sampled.part.criterion, sampled.frame, checks)
    human, unexplained = estimated.rate, estimated.unexplained
    # The rate within the interval that would take the most checks.
    rate = min(max(0.5, human.interval[0]), human.interval[1]) if human else 0.5
    responses = len(sampled.frame)
    return RubricSpotCheck(
        responses=responses,
        sample=tuple(sampled.frame[key].case for key in sampled.sample_ids),
        graded=len(checks.blind),
        judge=count(sampled.part.results).pass_rate,
        human=human,
        obstacle=estimated.obstacle,
        needed=tuple(
            Precision(one, checks_needed(one, responses, rate=rate, unexplained=unexplained))
            for one in sorted({*_USUAL_MARGINS, *([margin] if margin else [])}, reverse=True)
        ),
    )
