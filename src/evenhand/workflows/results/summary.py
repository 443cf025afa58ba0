"""A run's figures and filtered lists: worked out once, then kept in step with each new grade."""

import threading
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from evenhand.domain.alignment import Targets
from evenhand.domain.rating import HumanGrade
from evenhand.domain.result import Result
from evenhand.domain.spot_check import frame_fingerprint, frame_of
from evenhand.stats.ceiling import human_ceiling
from evenhand.store import paging, progress, ratings, runs, samples
from evenhand.store.workspace import Workspace, WorkspaceError
from evenhand.workflows.results import validation
from evenhand.workflows.results.agreement_tally import AgreementTally
from evenhand.workflows.results.by_rubric import versions_by_name
from evenhand.workflows.results.heading import RunHeading
from evenhand.workflows.results.memo import Memory
from evenhand.workflows.results.report import build_report

EVERYTHING = "all"
_MOST_GRADES_FOLLOWED = 2000
"""After a larger import it is quicker to start afresh."""


class Summary:
    def __init__(self, store: Workspace, number: int, targets: Targets) -> None:
        with store.reading() as db:
            self._latest = ratings.latest_id(db)
            self._run = runs.get(db, number)
            self._versions = versions_by_name(db, self._run)
        whole = build_report(store, number, targets)
        self.report = replace(whole, results=[], consistency=[])
        self._targets = targets
        self._lock = threading.Lock()
        self._lists: defaultdict[tuple[str | None, str], list[int]] = defaultdict(list)
        self._tallies = self._index(whole.results)
        self._frames = {
            name: frame_fingerprint(frame_of(one for one in whole.results if one.rubric == name))
            for name in self._tallies
        }

    def positions(self, rubric: str | None, kind: str) -> Sequence[int]:
        """Of the results of one rubric, or of all. `kind` is "all", an outcome, or one of
        `Judged.lists`."""
        return self._lists.get((rubric, kind), ())

    def catch_up(self, store: Workspace) -> bool:
        """Take in the grades given since. False if that takes the whole run."""
        with self._lock:
            with store.reading() as db:
                latest = ratings.latest_id(db)
                if not all(tally.is_settled for tally in self._tallies.values()):
                    return latest == self._latest
                if latest - self._latest > _MOST_GRADES_FOLLOWED:
                    return False
                graded = progress.graded_between(db, self._latest, latest)
                if any(self._touches_sample(db, name, graded) for name in self._tallies):
                    return False
                changed = [self._follow(db, name, graded) for name in self._tallies]
            self._latest = latest
            self._review_trust(store, record=any(changed))
        return True

    def _touches_sample(self, db: Connection, name: str, graded: Mapping[str, set[str]]) -> bool:
        """An estimate from spot checks rests on every result."""
        criterion = self._criterion(name)
        return criterion in graded and any(
            not graded[criterion].isdisjoint(sample.response_keys)
            for sample in samples.of_frame(db, criterion, self._frames[name])
        )

    def _follow(self, db: Connection, name: str, graded: Mapping[str, set[str]]) -> bool:
        tally, criterion, report = self._tallies[name], self._criterion(name), self.report
        keys = {key for key in graded.get(criterion, ()) if key in tally.cases}
        if not keys:
            return False
        for key, human in ratings.current(db, criterion, keys).items():
            self._regrade(name, key, human)
        ceilings = dict(report.ceiling)
        if any(key in tally.shared for key in keys):
            ceilings.pop(name, None)
            if ceiling := human_ceiling(ratings.current(db, criterion, tally.shared), tally.shared):
                ceilings[name] = ceiling
        self.report = replace(
            report,
            rubrics=report.rubrics | {name: tally.figures(report.rubrics[name])},
            alignment=report.alignment | {name: tally.alignment(self._targets)},
            ceiling=ceilings,
        )
        return True

    def _regrade(self, name: str, key: str, human: HumanGrade) -> None:
        tally = self._tallies[name]
        before = tally.cases[key]
        tally.regrade(key, human)
        for rubric in (name, None):
            for kind in before.lists:
                listed = self._lists[rubric, kind]
                del listed[bisect_left(listed, before.position)]
            for kind in tally.cases[key].lists:
                insort(self._lists[rubric, kind], before.position)

    def _review_trust(self, store: Workspace, *, record: bool) -> None:
        """It also changes when another run measures the judge."""
        report, models = self.report, self.report.usage.models
        if record:
            with suppress(WorkspaceError):
                validation.record_validations(
                    store, self._run, report.alignment, models, recount=False
                )
        with store.reading() as db:
            trust = {
                name: validation.trust_of(
                    db, self._run, self._versions[name], (), models, frame=self._frames[name]
                )
                for name in report.trust
            }
        self.report = replace(report, trust=trust)

    def _criterion(self, name: str) -> str:
        return self._versions[name].rubric.criterion_key

    def _index(self, results: Sequence[Result]) -> dict[str, AgreementTally]:
        by_rubric = defaultdict(list)
        for result in results:
            by_rubric[result.rubric].append(result)
            for rubric in {None, result.rubric}:
                for kind in filter(None, (EVERYTHING, result.outcome)):
                    self._lists[rubric, kind].append(result.position)
        tallies = {name: AgreementTally(own) for name, own in by_rubric.items() if name}
        for name, tally in tallies.items():
            for case in tally.cases.values():
                for kind in case.lists:
                    self._lists[name, kind].append(case.position)
                    self._lists[None, kind].append(case.position)
        for listed in self._lists.values():
            listed.sort()
        return tallies


_summaries: Memory[Summary] = Memory(50)


def summary_of(store: Workspace, run: RunHeading, targets: Targets) -> Summary:
    known = _summaries.recall(store, run, targets)
    if known and known.catch_up(store):
        return known
    return _summaries.keep(store, run, Summary(store, run.id, targets), targets)


def results_at(store: Workspace, run: RunHeading, positions: Sequence[int]) -> list[Result]:
    with store.reading() as db:
        return paging.results_at(db, runs.get(db, run.id), positions)
