"""Who is grading, and how the workspace spells their name."""

import getpass
from collections.abc import Sequence

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.grading import rater_name
from evenhand.store import grading
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.project.settings import load_settings


def current_rater(named: str | None = None) -> str:
    """The name given, else the configured one, else the login name."""
    if (name := load_settings().overridden(rater=named).rater) is not None:
        return rater_name(name)
    if (name := login_name()) is None:
        raise EvenhandError(Fix("Say who is grading", rater="NAME"))
    return rater_name(name)


def login_name() -> str | None:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):  # which of them depends on the system and the Python
        return None


def known_spelling(rater: str, *, workspace: WorkspaceLike = None) -> str:
    """The name as this workspace already has it, so that "ann" goes on with Ann's grades."""
    with opened(workspace, create=False) as store, store.reading() as db:
        return spelled_as_in(grading.raters(db), rater)


def spelled_as_in(names: Sequence[str], rater: str) -> str:
    name = rater_name(rater)
    if name in names:
        return name
    return next((known for known in names if known.casefold() == name.casefold()), name)
