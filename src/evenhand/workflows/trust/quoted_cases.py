"""The cases whose grades a probe, the HTML report or a comparison gives away."""

from itertools import product

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.domain.result import Result
from evenhand.store import results, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading.blindness import Shown, of_cases, of_matrices, of_results
from evenhand.workflows.results.by_rubric import versions_by_name
from evenhand.workflows.results.comparison import Comparison
from evenhand.workflows.results.slices import given_away
from evenhand.workflows.results.trend import Trend
from evenhand.workflows.trust.dossier import Dossier


def quoted_by_probes(store: Workspace, dossier: Dossier) -> Shown:
    """A probe may have sampled another run, with other names."""
    shown: Shown = set()
    for name, (number, probe) in dossier.probes.items():
        with store.reading() as db:
            versions = versions_by_name(db, runs.get(db, number))
        wanted = dossier.rubrics[name].fingerprint
        names = [n for n, version in versions.items() if version.rubric.fingerprint == wanted]
        shown |= of_cases(store, number, product(probe.quoted_cases, names))
    return shown


def quoted_by_report(store: Workspace, dossier: Dossier) -> Shown:
    run = dossier.report.run
    worst = of_results(store, run, dossier.worst)
    worst |= of_cases(store, run, given_away(dossier.report.slices))
    return worst | of_matrices(store, run) | quoted_by_probes(store, dossier)


def quoted_by_trend(store: Workspace, trend: Trend) -> Shown:
    """The pass rate of a very small run all but lists its grades."""
    shown: Shown = set()
    for point in (one for one in trend.points if one.cases < FEWEST_CASES):
        with store.reading() as db:
            every = list(results.of_run(db, runs.get(db, point.run), texts=False))
        own = (one for one in every if one.rubric in (trend.rubric, point.version))
        shown |= of_results(store, point.run, own)
    return shown


def quoted_by_comparison(store: Workspace, comparison: Comparison) -> tuple[Shown, list[Result]]:
    """With the second run's results of the cases that changed most, which go by its names."""
    changed = (*comparison.fell_most, *comparison.rose_most)
    if not changed:
        return set(), []
    with store.reading() as db:
        old, new = (runs.get(db, n) for n in (comparison.before, comparison.after))
        listed = {(case.case, case.rubric) for case in changed}
        after = [r for r in results.of_run(db, new) if (r.case, r.rubric) in listed]
        by_id, old_names = old.plan.has_ids and new.plan.has_ids, versions_by_name(db, old)

        def key(result: Result) -> str:
            return result.case if by_id else result.utterance

        # Where the first run lacks a rubric of that name, any of its rubrics may be the match.
        wanted = {(key(r), r.rubric if r.rubric in old_names else None) for r in after}
        before = [
            r for r in results.of_run(db, old) if {(key(r), r.rubric), (key(r), None)} & wanted
        ]
    return of_results(store, old.id, before) | of_results(store, new.id, after), after
