"""Gathering what the advice on stopping depends on."""

from collections.abc import Collection, Iterable
from itertools import takewhile
from statistics import median_low

from sqlalchemy import Connection

from evenhand.domain.alignment import Alignment, Targets
from evenhand.domain.proof import ProofVerdict
from evenhand.domain.stopping import Advice, advise
from evenhand.domain.units import unit_of
from evenhand.stats.alignment import measure_alignment
from evenhand.stats.ceiling import Ceiling, human_ceiling
from evenhand.stats.proof import proof_of
from evenhand.store import looks, proposals, ratings, responses
from evenhand.workflows.refinement.evidence import Evidence


def advice_on(db: Connection, evidence: Evidence, targets: Targets, flat: int = 0) -> Advice:
    """`flat` counts rounds without a gain that the kept proposals do not show."""
    keys, ceiling = [case.key for case in evidence.cases], ceiling_of(db, evidence)
    return advice_from(db, evidence.criterion, keys, alignment_of(evidence, targets), ceiling, flat)


def advice_from(
    db: Connection,
    criterion: str,
    response_keys: Collection[str],
    alignment: Alignment,
    ceiling: Ceiling | None,
    flat: int,
) -> Advice:
    return advise(
        alignment,
        at_ceiling=bool(ceiling and ceiling.as_good_as_a_rater),
        looks=changes_tested(db, criterion, response_keys),
        flat=max(flat, _flat_proposals(db, criterion, response_keys)),
    )


def alignment_of(evidence: Evidence, targets: Targets) -> Alignment:
    pairs = [case.pair for case in evidence.cases]
    return measure_alignment(
        pairs, targets, scale=evidence.scale, passing_grade=evidence.passing_grade
    )


def ceiling_of(db: Connection, evidence: Evidence) -> Ceiling | None:
    grades = {case.key: case.grade for case in evidence.cases}
    return human_ceiling(ratings.blind_grades(db, evidence.criterion), grades, evidence.scale)


def changes_tested(db: Connection, criterion: str, response_keys: Iterable[str]) -> int:
    """By the middle case, so that as many fresh cases again start the count anew."""
    counts = looks.counts(db, criterion)
    return median_low(counts.get(key, 0) for key in response_keys)


def _flat_proposals(db: Connection, criterion: str, response_keys: Iterable[str]) -> int:
    """How many different proposals in a row proved no gain, since cases were last added."""
    changes = (kept.change for kept in reversed(proposals.on_criterion(db, criterion)))
    flat = list(takewhile(lambda one: proof_of(one).verdict is not ProofVerdict.BETTER, changes))
    stored = responses.load(db, response_keys) if flat else {}
    units = {unit_of(response, key) for key, response in stored.items()}
    since = takewhile(lambda change: units.issubset(change.known_units), flat)
    return len({change.rubric.fingerprint for change in since})
