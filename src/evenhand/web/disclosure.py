"""How a page shows another's grade: it asks first if that would cost a blind grade, and records it.

Describe the grades with `workflows.grading.blindness`. Then call `disclose` before a whole page or
a download, or `may_show` for a part, in whose place the template puts `forms.kept_back`.
"""

from urllib.parse import unquote

from fastapi import Response

from evenhand.domain.fingerprint import fingerprint
from evenhand.web.errors import path_and_query
from evenhand.web.identity import is_for_api
from evenhand.web.visit import Visit
from evenhand.workflows.grading import blindness
from evenhand.workflows.grading.blindness import Shown
from evenhand.workflows.results.heading import RunHeading

_ONE_PAGE, _ONE_RUN = "evenhand-reveal", "evenhand-revealed"
_SECONDS_TO_ARRIVE = 60


class MustAsk(Exception):
    """Carries the question, which is the answer to the request."""

    def __init__(self, page: Response) -> None:
        self.page = page


def disclose(visit: Visit, shown: Shown, run: RunHeading | None = None, **context: object) -> None:
    """Raises MustAsk in place of a page. `context` is for ask.html.

    A program is not asked, and nor is a button: its form says what it will show.
    """
    request = visit.request
    is_page = request.method == "GET" and "text/html" in request.headers.get("accept", "")
    if is_for_api(request) or not is_page:
        blindness.record(visit.store, visit.name, shown)
    elif not may_show(visit, shown, run):
        stake = len({key for key, _ in blindness.at_stake(visit.store, visit.name, shown)})
        raise MustAsk(visit.page("ask.html", 200, run=run, stake=stake, **context))


def may_show(visit: Visit, shown: Shown, run: RunHeading | None = None) -> bool:
    """False if the person could still grade one of them blind, and has not asked to see them."""
    for_run = run and visit.request.cookies.get(_ONE_RUN) == _consent(visit, run.created_at)
    if for_run or was_asked_for(visit) or not blindness.at_stake(visit.store, visit.name, shown):
        blindness.record(visit.store, visit.name, shown)
        return True
    return False


def was_asked_for(visit: Visit) -> bool:
    here = unquote(path_and_query(visit.request))
    return visit.request.cookies.get(_ONE_PAGE) == _consent(visit, here)


def allow(visit: Visit, address: str, run: RunHeading | None = None) -> Response:
    """Go to a page and show its grades; with `run`, all the run's until the browser closes."""
    response = visit.redirect(address)
    if run:
        consent = _consent(visit, run.created_at)
        response.set_cookie(
            _ONE_RUN, consent, path=f"/runs/{run.id}", httponly=True, samesite="lax"
        )
    else:
        consent = _consent(visit, unquote(address.partition("#")[0]))
        response.set_cookie(_ONE_PAGE, consent, _SECONDS_TO_ARRIVE, httponly=True, samesite="lax")
    return response


def _consent(visit: Visit, topic: object) -> str:
    """It does not pass to the next person at this browser, or to another workspace's run."""
    return fingerprint(visit.name, str(topic))
