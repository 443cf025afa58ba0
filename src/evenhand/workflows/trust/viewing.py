"""What pages need beside the figures: which results they give away."""

from collections.abc import Mapping

from evenhand.domain.probe import RubricProbe
from evenhand.domain.result import Result
from evenhand.store import results, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.by_rubric import versions_by_name
from evenhand.workflows.results.comparison import Comparison

Disclosed = dict[int, list[Result]]
"""By run, the results whose grades a page shows."""


def disclosed_by_probes(
    store: Workspace, probed: Mapping[str, tuple[int, RubricProbe]], run: int
) -> Disclosed:
    """`probed` is a dossier's. A probe may have sampled another run, with other names."""
    disclosed: Disclosed = {}
    with store.reading() as db:
        versions = versions_by_name(db, runs.get(db, run))
        for name, (number, probe) in probed.items():
            if not (cases := probe.quoted_cases):
                continue
            source, wanted = runs.get(db, number), versions[name].rubric.fingerprint
            names = [
                n for n, v in versions_by_name(db, source).items() if v.rubric.fingerprint == wanted
            ]
            disclosed.setdefault(number, []).extend(
                r for r in results.of_run(db, source) if r.case in cases and r.rubric in names
            )
    return disclosed


def disclosed_by_changes(store: Workspace, comparison: Comparison) -> Disclosed:
    """The cases that changed most are named as the second run names them."""
    changed = (*comparison.fell_most, *comparison.rose_most)
    if not changed:
        return {}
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
    return {old.id: before, new.id: after}
