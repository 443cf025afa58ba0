"""Carrying out runs for the web app: by the workers if there are any, else in a thread."""

from collections.abc import Callable

from evenhand.domain.events import Listener
from evenhand.domain.run import Plan, Run, Status
from evenhand.web.jobs import Job
from evenhand.web.site import Site
from evenhand.workflows.judging.cost import stopped_at_limit
from evenhand.workflows.project.event_loop import run_blocking
from evenhand.workflows.results.heading import RunHeading
from evenhand.workflows.runs.duplicating import stored_run
from evenhand.workflows.runs.execution import Callees, execute_all, still_going
from evenhand.workflows.runs.launching import Ready, callees_of, submit
from evenhand.workflows.runs.reopening import is_going, reopen
from evenhand.workflows.runs.workers.handover import hand_over, workers_alive


def start(site: Site, prepare: Callable[[Listener, bool], Ready]) -> int:
    """Check and store a new run, set it going, and return its number.

    `prepare` is told whether this process will make the calls, and so needs the keys.
    """
    job = Job()
    if workers_alive(site.store) and _can_queue((ready := prepare(job, False)).blueprint.plan):
        run = submit(site.store, ready, job)
        _queue(site, run, job)
    else:
        ready = prepare(job, True)
        run = submit(site.store, ready, job)
        _carry_out(site, run, ready.callees, job)
    return run.id


def resume(site: Site, heading: RunHeading) -> None:
    """Do what a run still owes, its errors included. One that met its cost limit goes past it."""
    if is_live(site, heading):
        raise still_going(heading.id)
    job = Job()
    run = stored_run(site.store, heading.id)
    limit = site.settings.max_cost if stopped_at_limit(run) else run.plan.max_cost
    if workers_alive(site.store) and _can_queue(run.plan):
        _queue(site, reopen(site.store, run, for_workers=True, max_cost=limit), job)
    else:
        callees = callees_of(run.plan, site.settings, job)
        _carry_out(site, reopen(site.store, run, for_workers=False, max_cost=limit), callees, job)


def job_of(site: Site, number: int) -> Job | None:
    """This server's latest work on the run. There is none after a restart."""
    return site.jobs.get(_key(number))


def is_live(site: Site, run: RunHeading) -> bool:
    job = job_of(site, run.id)
    if job and job.running:
        return True
    return run.status is Status.UNFINISHED and is_going(site.store, run.id)


def _can_queue(plan: Plan) -> bool:
    """A stored address has lost any key that was in it, so only this process can call it."""
    return plan.replay or "://" not in (plan.agent or "")


def _queue(site: Site, run: Run, job: Job) -> None:
    site.jobs.start_unrecorded(_key(run.id), lambda _: hand_over(site.store, run), job)


def _carry_out(site: Site, run: Run, callees: Callees, job: Job) -> None:
    site.jobs.start_unrecorded(
        _key(run.id), lambda job: run_blocking(execute_all(site.store, run, callees, job)), job
    )


def _key(number: int) -> str:
    return f"run-{number}"
