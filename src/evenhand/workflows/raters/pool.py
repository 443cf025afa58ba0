"""The responses of a run that a round can be made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.round import Candidate, RoundItem
from evenhand.domain.rubric import Rubric, RubricVersion
from evenhand.domain.run import Run
from evenhand.domain.wording import listed
from evenhand.store import results, rubrics, runs
from evenhand.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Pool:
    run: int
    keys: dict[str, str]
    """Each case's response; of repeats, the first."""
    known: dict[tuple[str, str], Candidate]
    """By response key and criterion."""

    def named(self, cases: Iterable[str]) -> list[str]:
        wanted = list(dict.fromkeys(case.strip() for case in cases))
        if unknown := [repr(case) for case in wanted if case not in self.keys]:
            raise EvenhandError(
                f"Run {self.run} has no response for case {listed(unknown)}. "
                f"Its ids are like {listed(map(repr, self.keys), 3)}."
            )
        return [self.keys[case] for case in wanted]

    def candidate(self, key: str, criterion: str) -> Candidate:
        return self.known.get((key, criterion)) or Candidate(key, None, False)

    def items(
        self, keys: Sequence[str], versions: Sequence[RubricVersion], start: int = 0
    ) -> list[RoundItem]:
        """Rubric by rubric, so that a rater holds one in mind at a time."""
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


def unjudged_run(store: Workspace, file: Path, found: Sequence[Rubric | RubricVersion]) -> int:
    """Store a file's responses as a run that asks no model, for a team that has no judge yet."""
    from evenhand.workflows.runs.verbs import align

    named = [one.label if isinstance(one, RubricVersion) else one for one in found]
    report = align(file, named or None, judge="recorded", agent="none", workspace=store)
    if not report.counts.checked:
        with store.writing() as db:
            runs.mark_unjudged(db, report.run)
    return report.run


def pool_of(db: Connection, run: Run) -> Pool:
    names = results.rubric_names(db, run)
    criteria = {names[v.id]: v.rubric.criterion_key for v in runs.rubric_versions(db, run).values()}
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
    return Pool(run.id, keys, known)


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
