"""Gathering what the advice on stopping depends on."""

from itertools import takewhile

from sqlalchemy import Connection

from evenhand.domain.alignment import Targets
from evenhand.domain.proof import ProofVerdict
from evenhand.domain.stopping import Advice, advise
from evenhand.stats.alignment import measure_alignment
from evenhand.stats.ceiling import Ceiling, human_ceiling
from evenhand.store import proposals, ratings, seals
from evenhand.workflows.refinement.candidates import proof_of
from evenhand.workflows.refinement.evidence import Evidence, units_of
from evenhand.workflows.refinement.split import looks_at


def advice_on(db: Connection, evidence: Evidence, targets: Targets, flat: int = 0) -> Advice:
    """`flat` counts rounds without a gain that the kept proposals do not show."""
    sealed = seals.sides(db, evidence.criterion)
    testers = [case for case in evidence.cases if sealed.get(case.unit)]
    unmet = [case for case in evidence.cases if case.unit not in sealed]
    fresh = len(unmet) >= len(evidence.cases) / 2
    ceiling = ceiling_of(db, evidence)
    return advise(
        measure_alignment([case.pair for case in evidence.cases], targets),
        at_ceiling=bool(ceiling and ceiling.reached),
        looks=0 if fresh else looks_at(db, evidence.criterion, testers),
        flat=max(flat, _flat_proposals(db, evidence)),
    )


def ceiling_of(db: Connection, evidence: Evidence) -> Ceiling | None:
    grades = {case.key: case.grade for case in evidence.cases}
    return human_ceiling(
        ratings.blind_grades(db, evidence.criterion), grades, evidence.version.rubric.scale
    )


def _flat_proposals(db: Connection, evidence: Evidence) -> int:
    """How many different proposals in a row proved no gain, since cases were last added."""
    units = set(units_of(evidence.cases))
    changes = (kept.change for kept in reversed(proposals.on_criterion(db, evidence.criterion)))
    flat = takewhile(
        lambda change: (
            units.issubset(change.known_units)
            and proof_of(change.regrades).verdict is not ProofVerdict.BETTER
        ),
        changes,
    )
    return len({change.rubric.fingerprint for change in flat})
