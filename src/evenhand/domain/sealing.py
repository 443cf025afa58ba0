"""Which graded cases are kept back from a refinement, to test it on."""

from collections.abc import Mapping

from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.response import Response

SEALED_SHARE = 0.4
WORN_AFTER = 5
"""Looks at the same sealed cases. By five, the chance that noise has passed once is up to 23%."""


def unit_of(response: Response, response_key: str) -> str:
    """What is sealed as a whole: a group, else a case, whatever the agent answers it next time.

    It is stored, so the recipe must never change.
    """
    if response.group is not None:
        return fingerprint("group", response.group)
    if response_key in (response.key, response.key_beside(response.key)):
        return fingerprint("case", response.case, response.utterance.strip())
    # The id is only a position, which sorting the sheet would change.
    return response_key


def seal(sizes: Mapping[str, int], settled: Mapping[str, bool]) -> dict[str, bool]:
    """Whether each new unit is sealed, so that the sealed share of the cases stays near 40%.

    Settled units never change sides. New ones go in the order of their fingerprints, which owes
    nothing to their grades.
    """
    total = sum(size for unit, size in sizes.items() if unit in settled)
    sealed = sum(size for unit, size in sizes.items() if settled.get(unit))
    sides = {}
    for unit in sorted(sizes.keys() - settled.keys()):
        total += sizes[unit]
        sides[unit] = sealed + sizes[unit] / 2 < SEALED_SHARE * total
        sealed += sizes[unit] * sides[unit]
    return sides
