"""Real worker processes on a real Postgres, and what they survive."""

import json
import os
import subprocess
import sys
import threading
from itertools import pairwise
from pathlib import Path

import pytest

from evenhand.web.site import Site
from evenhand.workflows.project.settings import Settings
from evenhand.workflows.runs.workers.handover import is_with_workers, workers_alive
from tests.support.accounts import caller
from tests.support.judge_server import KEY, Completion
from tests.support.postgres import PASSWORD
from tests.support.sets import cases, write_csv, write_rubric
from tests.support.web import serving

pytestmark = pytest.mark.postgres_only
CASES = 48
AT_ONCE = 3
RUN = ["test", "cases.csv", "--rubric", "gear.yaml", "--judge", "openai:m", "--queue", "--json"]


class Team:
    def __init__(self, judge, workspace, wait_until):
        self.judge, self.workspace, self.wait_until = judge, workspace, wait_until
        self.processes = []
        self.flowing = threading.Event()
        self.flowing.set()
        judge.script = lambda request: self.flowing.wait(120) and 5
        write_rubric()
        write_csv("cases.csv", cases([5] * CASES))

    def start(self, *arguments, keys=True):
        env = {k: v for k, v in os.environ.items() if keys or not k.startswith("OPENAI_")}
        with Path(f"{len(self.processes)}.log").open("w") as log:
            command = [sys.executable, "-m", "evenhand", *map(str, arguments)]
            process = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=log)
        process.log = Path(log.name)
        self.processes.append(process)
        return process

    def workers(self, count, keys=True):
        started = [self.start("worker", keys=keys) for _ in range(count)]
        self.wait_until(lambda: all("Worker ready" in w.log.read_text() for w in started))
        return started

    def submit(self, *flags):
        return self.start(*RUN, "--concurrency", AT_ONCE, *flags, keys=False)

    def hold_in_mid_run(self, workers):
        """Start a run, and return once each worker has its calls in flight."""
        self.flowing.clear()
        submitter = self.submit()
        self.wait_until(lambda: len(self.judge.requests) == workers * AT_ONCE)
        return submitter

    def assert_graded_once(self, submitter, repeats):
        report = json.loads(submitter.communicate(timeout=150)[0] or submitter.log.read_text())
        assert (submitter.returncode, report["run"]) == (0, 1)
        assert [r["grade"] for r in report["results"]] == [5] * CASES
        assert report["usage"]["judged"] == CASES
        assert CASES <= len(self.judge.requests) <= CASES + repeats


@pytest.fixture
def team(judge_server, workspace, wait_until):
    team = Team(judge_server, workspace, wait_until)
    yield team
    team.flowing.set()
    for process in team.processes:
        process.kill()
        process.communicate()


def test_a_killed_workers_batches_go_to_the_other(team):
    doomed, survivor = team.workers(2)
    submitter = team.hold_in_mid_run(workers=2)
    doomed.kill()
    team.flowing.set()
    team.assert_graded_once(submitter, repeats=AT_ONCE)
    log = survivor.log.read_text()
    assert all(json.loads(line)["level"] for line in log.splitlines())
    assert not any(text in log for text in (KEY, PASSWORD, "Answer 1"))


def test_a_run_outlives_its_submitter_and_a_stopping_worker_repeats_nothing(team):
    leaving, _ = team.workers(2)
    team.hold_in_mid_run(workers=2).kill()
    leaving.terminate()
    team.wait_until(lambda: "Worker stopping" in leaving.log.read_text())
    team.flowing.set()
    team.wait_until(lambda: len(team.judge.requests) > 4 * AT_ONCE)
    team.flowing.clear()
    assert leaving.wait(60) == 0
    assert workers_alive(team.workspace) == 1
    submitter = team.submit("--resume")
    team.wait_until(lambda: "Finishing run 1" in submitter.log.read_text())
    team.flowing.set()
    team.assert_graded_once(submitter, repeats=0)


def test_a_run_outlives_a_crash_of_postgres(team, postgres):
    (worker,) = team.workers(1)
    submitter = team.hold_in_mid_run(workers=1)
    postgres.stop()
    try:
        team.flowing.set()
        team.wait_until(lambda: "Cannot use the workspace" in worker.log.read_text())
    finally:
        postgres.start()
    team.assert_graded_once(submitter, repeats=2 * AT_ONCE)
    assert PASSWORD not in worker.log.read_text() + submitter.log.read_text()


def test_a_rate_limit_holds_across_workers(team):
    workers = team.workers(2)
    team.assert_graded_once(team.submit("--rpm", 600), repeats=0)
    assert all("Batch done" in worker.log.read_text() for worker in workers)
    with team.workspace.reading() as db:
        starts = sorted(db.exec_driver_sql("SELECT starts_at FROM paced_calls").scalars())
    assert len(starts) == CASES
    assert min(later - earlier for earlier, later in pairwise(starts)) > 0.099


def test_with_no_worker_the_command_says_so_and_a_run_can_be_cancelled(team, cli):
    team.flowing.clear()
    submitter = team.submit()
    team.wait_until(lambda: "No worker is alive" in submitter.log.read_text())
    (worker,) = team.workers(1)
    team.wait_until(lambda: len(team.judge.requests) == AT_ONCE)
    assert cli("cancel", 1).code == 0
    report = json.loads(submitter.communicate(timeout=60)[0])
    assert (submitter.returncode, report["status"], report["pending"]) == (3, "cancelled", CASES)
    team.wait_until(lambda: worker.log.read_text().count("Batch done") == 2)
    assert len(team.judge.requests) == AT_ONCE
    resumer = team.submit("--resume")
    team.wait_until(lambda: len(team.judge.requests) == 2 * AT_ONCE)
    refused = cli(*(word for word in RUN if word != "--queue"), "--resume")
    assert (refused.code, "still going" in refused.words) == (2, True)
    team.flowing.set()
    team.assert_graded_once(resumer, repeats=AT_ONCE)


def test_a_run_that_is_resumed_before_its_workers_see_the_cancellation_still_ends(team):
    team.workers(1)
    team.hold_in_mid_run(workers=1).kill()
    with serving(Site(store=team.workspace, settings=Settings())) as at, caller(at) as api:
        assert api.post("/api/v1/runs/1/cancel").status_code == 200
        assert api.post("/api/v1/runs/1/resume").status_code == 202
        team.flowing.set()
        team.wait_until(lambda: api.get("/api/v1/runs/1").json()["status"] == "finished")
        assert api.get("/api/v1/runs/1").json()["counts"]["passed"] == CASES


def test_a_worker_without_the_key_stops_the_run_with_one_message(team):
    team.workers(1, keys=False)
    submitter = team.submit()
    assert submitter.wait(60) == 2
    assert submitter.log.read_text().count("OPENAI_API_KEY") == 1


def test_the_web_app_hands_over_a_run_that_was_interrupted_before_workers_came(team):
    team.flowing.clear()
    alone = team.start(*(word for word in RUN if word != "--queue"))
    team.wait_until(lambda: team.judge.requests)
    alone.kill()
    (worker,) = team.workers(1)
    with serving(Site(store=team.workspace, settings=Settings())) as at, caller(at) as api:
        assert not api.get("/api/v1/runs/1").json()["running"]
        assert api.post("/api/v1/runs/1/resume").status_code == 202
        team.wait_until(lambda: is_with_workers(team.workspace, 1))
        assert "still going" in api.post("/api/v1/runs/1/resume").json()["error"]
        team.flowing.set()
        team.wait_until(lambda: not api.get("/api/v1/runs/1").json()["running"])
        assert api.get("/api/v1/runs/1").json()["counts"]["passed"] == CASES
    assert "Batch done" in worker.log.read_text()


def test_a_folder_cannot_have_workers(team, cli):
    done = cli(*RUN, "--workspace", "folder")
    assert done.code == 2
    assert "postgresql://" in done.err
    assert not Path("folder").exists()


def test_a_worker_keeps_to_a_cost_limit_and_takes_a_new_one_on_resuming(team):
    Path("evenhand.toml").write_text('[prices."openai:m"]\ninput = 0\noutput = 25_000\n')
    team.judge.script = lambda request: Completion('{"grade": 5}', output_tokens=40)  # $1
    team.workers(1)
    stopped = team.submit("--max-cost", 5.5)
    report = json.loads(stopped.communicate(timeout=150)[0])
    assert (stopped.returncode, report["cost"]["usd"], len(team.judge.requests)) == (3, 5, 5)
    team.assert_graded_once(team.submit("--resume"), repeats=0)
