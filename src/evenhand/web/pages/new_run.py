"""Starting a run. Judges and agents are the server's: a browser only picks among them."""

import re
from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT
from evenhand.domain.run import Mode
from evenhand.domain.scale import HIGHEST, LOWEST, ONE_TO_FIVE
from evenhand.domain.stored_set import StoredSet
from evenhand.judges.registry import is_chat_model
from evenhand.web import running
from evenhand.web.forms import picked, texts_of, whole_number
from evenhand.web.site import Site
from evenhand.web.visit import MakerVisit, Submitted, Visit
from evenhand.workflows.project.settings import MOST_REPEATS
from evenhand.workflows.rubrics.browsing import list_rubrics
from evenhand.workflows.rubrics.resolve import content, find_own_rubrics
from evenhand.workflows.runs.estimate import Estimate, estimate
from evenhand.workflows.runs.from_set import CONFIGURED, Choices, prepare_set
from evenhand.workflows.sets.keeping import list_sets

router = APIRouter()

_MOST_PRICED_AT_ONCE = 500
"""A larger set's cost is fetched after the page has loaded."""


@router.get("/runs/new")
def ask(visit: MakerVisit) -> Response:
    return _form(visit, dict(visit.request.query_params))


@router.post("/runs/new")
def start(visit: MakerVisit, form: Submitted) -> Response:
    site, typed = visit.site, texts_of(form)
    try:
        sets = _sets(visit)
        stored = sets[picked(typed.get("set"), sets, "a set")]
        choices = _choices(site, typed)
        number = running.start(
            site,
            lambda job, here: prepare_set(site.store, stored, choices, site.settings, job, here),
        )
    except EvenhandError as fault:
        return _form(visit, typed, str(fault))
    return visit.redirect(f"/runs/{number}")


def _choices(site: Site, typed: dict[str, str]) -> Choices:
    agents, agent, passing = site.agents, typed.get("agent"), typed.get("passing_grade")
    return Choices(
        mode=Mode(picked(typed.get("mode"), list(Mode), "a mode")),
        rubric=typed.get("rubric") or None,
        instructions=typed.get("validation_instructions", "").strip() or None,
        judge=picked(typed.get("judge"), _judges(site), "a judge"),
        agent=agents[picked(agent, agents, "an agent")] if agent else None,
        passing_grade=whole_number(passing, LOWEST, HIGHEST, "The passing grade")
        if passing
        else None,
        repeat=whole_number(typed["repeat"], 1, MOST_REPEATS, "The number of repeats")
        if typed.get("repeat")
        else None,
        sample=whole_number(typed["sample"], 1, 10**9, "The size of the sample")
        if typed.get("sample")
        else None,
        reasons=bool(typed["reasons"]) if "reasons" in typed else None,
        max_cost=_dollars(typed.get("max_cost", "")),
    )


def _dollars(typed: str) -> float | None:
    if not (text := typed.strip().removeprefix("$")):
        return None
    if not re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,6}", text):
        raise EvenhandError("The cost limit is an amount in dollars, such as 5 or 0.50.")
    return float(text)


def _estimate(
    site: Site, sets: dict[str, StoredSet], typed: dict[str, str]
) -> Estimate | str | None:
    """Of the run that the form describes, or why there is none. None if it is left for later."""
    typed = {"judge": site.judges[0]} | typed
    stored = sets.get(typed.get("set", "")) or next(iter(sets.values()))
    try:
        choices = _choices(site, typed)
        if not is_chat_model(choices.judge):
            return "This judge is free."
        if stored.size > _MOST_PRICED_AT_ONCE and "cost" not in typed:
            return None
        ready = prepare_set(site.store, stored, choices, site.settings, SILENT, False)
        return estimate(site.store, ready)
    except EvenhandError as fault:
        return str(fault)


def _judges(site: Site) -> list[str]:
    return list(dict.fromkeys([*site.judges, "recorded"]))


def _sets(visit: Visit) -> dict[str, StoredSet]:
    return {str(stored.id): stored for stored in list_sets(workspace=visit.store)}


def _usual(site: Site, stored: list[str]) -> dict[str, str]:
    """What a command would do with no flags. A rubric that is stored is used at its latest."""
    settings = site.settings
    rubric = CONFIGURED if settings.rubric else next(iter(stored), "")
    with suppress(EvenhandError):  # it is reported if the run is started
        names = [content(one).name for one in find_own_rubrics(site.store, settings.rubric)]
        rubric = names[0] if len(names) == 1 and names[0] in stored else rubric
    agents = (name for name, agent in site.agents.items() if agent == settings.agent)
    return {
        "mode": Mode.REFINEMENT.value,
        "rubric": rubric,
        "agent": next(agents, ""),
        "repeat": str(settings.repeat),
        "reasons": "yes" if settings.reasons else "",
    }


def _form(visit: Visit, typed: dict[str, str], error: str | None = None) -> Response:
    rubrics = list_rubrics(workspace=visit.store).rubrics
    usual = _usual(visit.site, [one.name for one in rubrics if one.source == "stored"])
    sets, hosted = _sets(visit), any(map(is_chat_model, visit.site.judges))
    priced = hosted and sets and not error
    return visit.page(
        "runs/new.html",
        400 if error else 200,
        typed=usual | typed,
        sets=sets,
        hosted=hosted,
        estimate=_estimate(visit.site, sets, usual | typed) if priced else None,
        rubrics=rubrics,
        configured=(CONFIGURED, [Path(one).name for one in visit.site.settings.rubric]),
        judges=_judges(visit.site),
        agents=list(visit.site.agents),
        scales=list(dict.fromkeys([ONE_TO_FIVE, *(one.scale for one in rubrics)])),
        most_repeats=MOST_REPEATS,
        error=error,
    )
