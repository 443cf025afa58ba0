"""Parts of a page that give away a case's grade are shown only on request, and that is noted."""

from evenhand.web.run_frame import run_of
from evenhand.web.visit import Visit
from evenhand.workflows.grading.blindness import note_seen
from evenhand.workflows.results.viewing import would_spoil
from evenhand.workflows.trust.viewing import Disclosed


def disclose(visit: Visit, disclosed: Disclosed) -> None:
    for run, results in disclosed.items():
        note_seen(run, results, rater=visit.name, workspace=visit.store)


def disclose_if_harmless(visit: Visit, disclosed: Disclosed) -> bool:
    """False if the person could still grade one of them blind, and so must be asked first."""
    for run, results in disclosed.items():
        if would_spoil(visit.store, run_of(visit, run), results, visit.name):
            return False
    disclose(visit, disclosed)
    return True
