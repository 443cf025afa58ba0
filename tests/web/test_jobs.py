"""Long work can be seen, stopped and recovered."""

import threading

import pytest

from evenhand.domain.errors import EvenhandError
from evenhand.web.jobs import Jobs
from tests.support.sets import cases, write_csv, write_rubric


@pytest.mark.both_databases
def test_another_server_learns_how_a_job_ended(workspace):
    def fail(job):
        flowing.wait(60)
        raise EvenhandError("The judge refused.")

    flowing, started = threading.Event(), threading.Event()
    job = Jobs(workspace).start("refine-1", lambda job: started.set() or fail(job))
    assert started.wait(60)
    assert Jobs(workspace).get("refine-1").running
    flowing.set()
    assert job.ended.wait(60)
    assert Jobs(workspace).get("refine-1").error == "The judge refused."
    assert Jobs(workspace).start("refine-1", lambda job: 1).ended.wait(60)
    assert Jobs(workspace).get("refine-1") is None


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_job_that_never_ended_says_so_after_a_restart(workspace):
    def die(job):
        raise SystemExit

    assert Jobs(workspace).start("probe-1", die).ended.wait(60)
    assert "The server stopped" in Jobs(workspace).get("probe-1").error


def test_a_probe_with_a_hanging_judge_can_be_cancelled(page, cli, judge_server):
    file = write_csv("c.csv", cases([4] * 12))
    cli("test", file, "--rubric", write_rubric(), "--judge", "openai:m")
    flowing = threading.Event()
    judge_server.script = lambda request: flowing.wait(120) and 5
    try:
        page.goto("/runs/1/trust/probe")
        page.get_by_role("button", name="Start the probe").click()
        page.get_by_role("button", name="Cancel").click()
        page.get_by_text("It was cancelled.").wait_for()
        assert page.get_by_role("button", name="Start the probe").is_visible()
    finally:
        flowing.set()
