"""The responses that a round can be made from: a run's, or a file's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from evenhand.domain.case import CaseSet
from evenhand.domain.errors import EvenhandError, InputError, Problem
from evenhand.domain.events import Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.round import Candidate, Kind, Round, RoundItem
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Mode, Plan, Run
from evenhand.domain.wording import counted, listed
from evenhand.formats.graded_wording import wording_of
from evenhand.store import ratings, results, rounds, rubrics, runs
from evenhand.store.results import Gradable
from evenhand.store.rounds import Pooled
from evenhand.workflows.grading import blindness
from evenhand.workflows.grading.ratings_file import tie_to
from evenhand.workflows.runs.storing import recorded_response, store_responses

_NOTHING_IS_ASKED = Plan(mode=Mode.REFINEMENT, judge="", passing_grade=0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Pool:
    run: int | None
    file: Sequence[Pooled] = ()
    versions: Sequence[RubricVersion]
    """The rubrics that it has been graded on."""
    keys: dict[str, str]
    """Each case's response; of repeats, the first."""
    known: dict[tuple[str, str], Candidate]
    """By response key and criterion."""

    @property
    def name(self) -> str:
        return f"Run {self.run}" if self.run else "The file"

    def named(self, cases: Iterable[str]) -> list[str]:
        wanted = list(dict.fromkeys(case.strip() for case in cases))
        if unknown := [repr(case) for case in wanted if case not in self.keys]:
            raise EvenhandError(
                f"{self.name} has no response for case {listed(unknown)}. "
                f"Its ids are like {listed(map(repr, self.keys), 3)}."
            )
        return [self.keys[case] for case in wanted]

    def candidate(self, key: str, criterion: str) -> Candidate:
        return self.known.get((key, criterion)) or Candidate(key, None, False)

    def items(
        self, keys: Sequence[str], versions: Sequence[RubricVersion], start: int = 0
    ) -> list[RoundItem]:
        pairs = ((version, key) for version in versions for key in keys)
        return [
            RoundItem(
                position=position,
                response_key=key,
                criterion=version.rubric.criterion_key,
                rubric_version_id=version.id,
                intended=self.candidate(key, version.rubric.criterion_key).grade,
            )
            for position, (version, key) in enumerate(pairs, start)
        ]


def latest_pool(db: Connection) -> Pool:
    """The latest run's, unless a round has been made from a file since."""
    last, run = last_from_a_file(db), next(iter(runs.recent(db, 1)), None)
    if last and (run is None or run.created_at < last.opened_at):
        return pool_of_round(db, last)
    return pool_of_run(db, runs.get(db))


def last_from_a_file(db: Connection) -> Round | None:
    found = [one for one in rounds.every(db) if one.kind is not Kind.NEWCOMER and not one.run_id]
    return found[-1] if found else None


def pool_of_round(db: Connection, round: Round) -> Pool:
    if round.run_id:
        return pool_of_run(db, runs.get(db, round.run_id))
    used = rubrics.by_id(db, (item.rubric_version_id for item in rounds.items(db, round.id)))
    return _of_file(db, rounds.pool(db, round.id), list(used.values()))


def pool_of_file(
    db: Connection, cases: CaseSet, versions: Sequence[RubricVersion], listener: Listener
) -> Pool:
    """Stores its responses and its human grades. It makes no run, so no one grades them there."""
    given = [r for case in cases.cases if (r := recorded_response(case, _NOTHING_IS_ASKED))]
    if not (given or cases.problems):
        fix = Fix("Add a `response` column, or take the responses from a run", run=True)
        raise InputError(cases.name, [Problem("", Remark("no case has a response.", fix))])
    if cases.problems:
        raise InputError(cases.name, cases.problems)
    if cases.reading:
        listener.reading(cases.reading)
    for notice in cases.notices:
        listener.notice(notice)
    if lacking := len(cases.cases) - len(given):
        listener.notice(f"Left out {counted(lacking, 'case')} with no response.")
    keys = store_responses(db, given, cases.has_ids)
    gradable = {
        case: [Gradable(key, version.rubric.criterion_key, version.id) for version in versions]
        for case, key in keys.items()
    }
    contents = {
        keys[r.case]: (wording_of(r.text), r.fingerprint, r.whole_fingerprint) for r in given
    }
    tied = tie_to(gradable, contents, cases.ratings, listener)
    ratings.add_unless_known(db, blindness.imported(db, tied))
    recorded = {case.id: int(one.grade) for case in cases.cases for one in case.recorded_grades[:1]}
    return _of_file(db, [Pooled(c, key, recorded.get(c)) for c, key in keys.items()], versions)


def _of_file(db: Connection, file: Sequence[Pooled], versions: Sequence[RubricVersion]) -> Pool:
    keys, known = {one.case_id: one.response_key for one in file}, {}
    for rubric in (version.rubric for version in versions):
        by_people = ratings.current(db, rubric.criterion_key, keys.values())
        for _, key, recorded in file:
            judged = recorded if len(versions) == 1 and recorded in rubric.scale else None
            human = by_people.get(key)
            grade, disputed = (human.grade, human.disputed) if human else (judged, False)
            contested = disputed or judged not in (None, grade)
            known[key, rubric.criterion_key] = Candidate(key, grade, contested)
    return Pool(run=None, file=file, versions=versions, keys=keys, known=known)


def pool_of_run(db: Connection, run: Run) -> Pool:
    names, versions = results.rubric_names(db, run), list(runs.rubric_versions(db, run).values())
    criteria = {names[v.id]: v.rubric.criterion_key for v in versions}
    keys: dict[str, str] = {}
    known = {}
    for result in results.of_run(db, run):
        key = result.response_key
        if key and keys.setdefault(result.case, key) == key and result.rubric:
            grade = result.grade if result.human_grade is None else result.human_grade
            contested = result.disputed or result.grade not in (None, grade)
            known[key, criteria[result.rubric]] = Candidate(key, grade, contested)
    if not keys:
        raise EvenhandError(
            f"Run {run.id} has no responses to grade.", Fix("Name another", run=True)
        )
    return Pool(run=run.id, versions=versions, keys=keys, known=known)


def latest_versions(db: Connection, versions: Iterable[RubricVersion]) -> list[RubricVersion]:
    """Today's text of these rubrics, one for each criterion, unless the scale has since changed."""
    found = ((version, rubrics.find(db, version.rubric.name) or version) for version in versions)
    latest = (new if new.rubric.scale == old.rubric.scale else old for old, new in found)
    return list({version.rubric.criterion_key: version for version in latest}.values())


def in_use(db: Connection, version: RubricVersion) -> bool:
    """Whether its rubric is neither archived nor on another scale by now."""
    latest = rubrics.find(db, version.rubric.name) or version
    same_scale = latest.rubric.scale == version.rubric.scale
    return same_scale and not rubrics.is_archived(db, version.rubric.name)
