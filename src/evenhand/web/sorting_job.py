"""Sorting a run's failures as a background job."""

from evenhand.judges.registry import is_chat_model
from evenhand.web.jobs import Job
from evenhand.web.site import Site
from evenhand.workflows.failures.verbs import failures


def sorters(site: Site) -> list[str]:
    return list(filter(is_chat_model, site.judges))


def sorting_job(site: Site, run: int) -> Job | None:
    return site.jobs.get(f"failures-{run}")


def start_sorting(site: Site, run: int, judge: str | None) -> None:
    site.jobs.start(
        f"failures-{run}",
        lambda job: failures(run, judge=judge, workspace=site.store, listener=job),
    )
