"""Opening a round, and changing it before its grades are in."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix
from evenhand.domain.grading import each
from evenhand.domain.round import Kind, Round, RoundItem, span_the_scale
from evenhand.domain.rubric import Rubric, RubricVersion
from evenhand.domain.wording import counted, listed
from evenhand.formats.column_map import MapLike
from evenhand.store import responses, rounds, runs, sightings
from evenhand.store import rubrics as stored_rubrics
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading.round_queue import member, open_round
from evenhand.workflows.project.input_files import cases_from
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.project.settings import load_settings
from evenhand.workflows.raters.calibration import FEWEST_FRESH_ITEMS
from evenhand.workflows.raters.pool import (
    Pool,
    latest_pool,
    latest_versions,
    pool_of_file,
    pool_of_round,
    pool_of_run,
)
from evenhand.workflows.raters.round_overview import (
    RoundOverview,
    closed_round,
    overview_of,
)
from evenhand.workflows.raters.team import active, enrolled, present_team
from evenhand.workflows.rubrics.resolve import content, find_rubric

USUAL_SIZE = {Kind.CALIBRATION: 8, Kind.CHECK: 12, Kind.NEWCOMER: 15}
MOST_RESPONSES = 1_000
MOST_RATERS = 200

_RubricLike = str | Path | RubricVersion | Rubric
_Rubrics = _RubricLike | Sequence[_RubricLike] | None
"""Text may name a file, so a browser's text goes through `find_named` first."""


def start_round(
    raters: Sequence[str] = (),
    *,
    check: bool = False,
    source: int | str | Path | Round | None = None,
    rubrics: _Rubrics = None,
    cases: Sequence[str] = (),
    size: int | None = None,
    map: MapLike = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> RoundOverview:
    """Open a calibration round or, with `check`, a reliability check.

    `source` is a run, a file of cases with responses, or a round whose own source to use again.
    Unless `cases` names them, the responses are ones that the team has not discussed: spanning the
    scale for calibration, drawn at random for a check. The raters default to the present team, and
    the rubrics to the latest versions of the run's.
    """
    kind = Kind.CHECK if check else Kind.CALIBRATION
    source = Path(source) if isinstance(source, str) else source
    with opened(workspace, create=isinstance(source, Path)) as store:
        found, size = _found(store, rubrics), _size(kind, size)
        with store.reading() as db:
            team = _team(db, raters or present_team(db), kind)
        if isinstance(source, Path):
            settings = load_settings()
            found, file = (
                found or _found(store, settings.rubric),
                cases_from(source, map, settings),
            )
        with store.writing() as db:
            versions = _stored(db, found)
            if isinstance(source, Path):
                pool = pool_of_file(db, file, versions, listener)
            elif isinstance(source, Round):
                pool = pool_of_round(db, source)
            else:
                pool = latest_pool(db) if source is None else pool_of_run(db, runs.get(db, source))
            if not (versions := versions or latest_versions(db, pool.versions)):
                raise EvenhandError(f"{pool.name} has no rubric.", Fix("Name one", rubric=True))
            round = rounds.add(db, kind, team, pool.run)
            rounds.set_pool(db, round.id, pool.file)
            keys = pool.named(each(cases)) or _choose(db, pool, round, versions[0], size)
            if _size(kind, len(keys)) < FEWEST_FRESH_ITEMS:
                listener.notice(
                    f"This round has {counted(len(keys), 'response')}. It takes "
                    f"{FEWEST_FRESH_ITEMS} fresh ones to show that the team is calibrated."
                )
            rounds.set_items(db, round.id, pool.items(keys, versions))
            return overview_of(db, round)


def repeat_round(
    round: int | None = None, *, raters: Sequence[str] = (), workspace: WorkspaceLike = None
) -> RoundOverview:
    """Open a round on a closed round's responses, with today's rubrics."""
    with opened(workspace, create=False) as store, store.writing() as db:
        earlier = closed_round(db, round)
        items = rounds.items(db, earlier.id)
        kind = Kind.NEWCOMER if earlier.kind is Kind.NEWCOMER else Kind.CALIBRATION
        team = _team(db, raters or active(db, earlier.raters), kind)
        again = rounds.add(db, kind, team, earlier.run_id, earlier.id)
        rounds.set_pool(db, again.id, rounds.pool(db, earlier.id))
        rounds.set_items(db, again.id, _with_latest_rubrics(db, items))
        return overview_of(db, again)


def start_newcomer(
    rater: str,
    *,
    rubrics: _Rubrics = None,
    size: int | None = None,
    workspace: WorkspaceLike = None,
) -> RoundOverview:
    """Open a round in which one rater grades the reference set: up to `size` of each criterion."""
    most = _size(Kind.NEWCOMER, size)
    with opened(workspace, create=False) as store:
        criteria = {content(one).criterion_key for one in _found(store, rubrics)}
        with store.writing() as db:
            round = rounds.add(db, Kind.NEWCOMER, enrolled(db, [rater]))
            by_criterion: dict[str, list[RoundItem]] = {}
            for (key, criterion), agreed in rounds.agreed(db).items():
                if agreed.rubric_version_id and (not criteria or criterion in criteria):
                    item = RoundItem(
                        position=0,
                        response_key=key,
                        criterion=criterion,
                        rubric_version_id=agreed.rubric_version_id,
                        intended=agreed.grade,
                    )
                    by_criterion.setdefault(criterion, []).append(item)
            if not by_criterion:
                raise EvenhandError(
                    "The reference set is empty.",
                    Fix("Close a calibration round, then record agreed grades", "calibrate agree"),
                )
            random = Random(round.id)
            drawn = (i for c in by_criterion.values() for i in random.sample(c, min(most, len(c))))
            items = [replace(item, position=place) for place, item in enumerate(drawn)]
            rounds.set_items(db, round.id, _with_latest_rubrics(db, items))
            return overview_of(db, round)


def change_round(
    round: int | None = None,
    *,
    add: Sequence[str] = (),
    drop: Sequence[str] = (),
    raters: Sequence[str] = (),
    drop_raters: Sequence[str] = (),
    workspace: WorkspaceLike = None,
) -> RoundOverview:
    """Add or drop cases or raters. A graded response stays, as do a dropped rater's grades."""
    with opened(workspace, create=False) as store, store.writing() as db:
        current = open_round(db, round)
        items = rounds.items(db, current.id)
        added = _added(db, current, items, each(add)) if add else []
        items = _without(db, current, items, each(drop)) + added
        _size(current.kind, len({item.response_key for item in items}))
        rounds.set_items(db, current.id, items)
        leaving = {member(current, rater) for rater in each(drop_raters)}
        team = [r for r in (*current.raters, *enrolled(db, each(raters))) if r not in leaving]
        _refuse_size(team := list(dict.fromkeys(team)), current.kind)
        rounds.set_raters(db, current.id, team)
        return overview_of(db, rounds.get(db, current.id))


def cancel_round(round: int | None = None, *, workspace: WorkspaceLike = None) -> RoundOverview:
    """Remove an open round in which no one has graded."""
    with opened(workspace, create=False) as store, store.writing() as db:
        overview = overview_of(db, open_round(db, round))
        if rounds.grades(db, overview.round):
            raise EvenhandError(
                f"Round {overview.round} already has grades, which cancelling would lose.",
                Fix("Close it", "calibrate close", overview.round, unfinished=True),
            )
        rounds.remove(db, overview.round)
        return overview


def _found(store: Workspace, named: _Rubrics) -> list[Rubric | RubricVersion]:
    rubrics = [named] if isinstance(named, _RubricLike) else named or ()
    return [find_rubric(store, one) if isinstance(one, str | Path) else one for one in rubrics]


def _stored(db: Connection, found: Sequence[Rubric | RubricVersion]) -> list[RubricVersion]:
    if len({content(one).criterion_name for one in found}) < len(found):
        raise EvenhandError("Two of these rubrics grade the same criterion. Name only one of them.")
    return [
        one
        if isinstance(one, RubricVersion)
        else stored_rubrics.with_content(db, one) or stored_rubrics.add_version(db, one)
        for one in found
    ]


def _with_latest_rubrics(db: Connection, items: Sequence[RoundItem]) -> list[RoundItem]:
    used = stored_rubrics.by_id(db, (item.rubric_version_id for item in items))
    latest = {v.rubric.criterion_key: v.id for v in latest_versions(db, used.values())}
    return [
        replace(item, rubric_version_id=latest.get(item.criterion, item.rubric_version_id))
        for item in items
    ]


def _team(db: Connection, raters: Sequence[str], kind: Kind) -> list[str]:
    _refuse_size(team := enrolled(db, each(raters)), kind)
    return team


def _refuse_size(team: Sequence[str], kind: Kind) -> None:
    if len(team) > MOST_RATERS:
        raise EvenhandError(f"A round may have up to {MOST_RATERS} raters. Split the team.")
    if len(team) < (1 if kind is Kind.NEWCOMER else 2):
        fewest = "one rater" if kind is Kind.NEWCOMER else "two raters"
        raise EvenhandError(
            f"A round takes {fewest} or more.", Fix("Name them", rater=("Ann", "Bo"))
        )


def _size(kind: Kind, size: int | None) -> int:
    if size is not None and not 1 <= size <= MOST_RESPONSES:
        raise EvenhandError(f"A round takes from 1 to {MOST_RESPONSES:,} responses, not {size:,}.")
    return size or USUAL_SIZE[kind]


def _choose(db: Connection, pool: Pool, round: Round, lead: RubricVersion, size: int) -> list[str]:
    discussed = rounds.discussed_responses(db)
    seen = {key for rater in round.raters for key, _ in sightings.everything_seen(db, rater)}
    fresh = [key for key in pool.keys.values() if key not in discussed]
    if not fresh:
        raise EvenhandError(
            f"The team has discussed every response of {pool.name.lower()}.",
            Fix("Bring new responses, or grade the same ones again", "calibrate again"),
        )
    unseen = [key for key in fresh if key not in seen]
    keys, random = unseen if len(unseen) >= size else fresh, Random(round.id)
    if round.kind is Kind.CHECK:
        return random.sample(keys, min(size, len(keys)))
    criterion = lead.rubric.criterion_key
    candidates = [pool.candidate(key, criterion) for key in keys]
    return span_the_scale(candidates, size, random, lead.rubric.scale)


def _added(
    db: Connection, round: Round, items: Sequence[RoundItem], cases: Sequence[str]
) -> list[RoundItem]:
    if round.kind is Kind.NEWCOMER:
        raise EvenhandError("A newcomer grades the reference set, so no case can be added.")
    pool, present = pool_of_round(db, round), {i.response_key for i in items}
    versions = stored_rubrics.by_id(db, (item.rubric_version_id for item in items))
    keys = [key for key in pool.named(cases) if key not in present]
    return pool.items(keys, list(versions.values()), start=items[-1].position + 1)


def _without(
    db: Connection, round: Round, items: Sequence[RoundItem], cases: Sequence[str]
) -> list[RoundItem]:
    texts = responses.load(db, {item.response_key for item in items})
    if unknown := set(cases) - {response.case for response in texts.values()}:
        raise EvenhandError(
            f"Round {round.id} has no case {listed(map(repr, sorted(unknown)))}.",
            Fix("List its cases", "calibrate show", round.id),
        )
    dropped = {item.position for item in items if texts[item.response_key].case in cases}
    if any(grade.position in dropped for grade in rounds.grades(db, round.id)):
        raise EvenhandError("Someone has already graded that response, so it stays in the round.")
    return [item for item in items if item.position not in dropped]
