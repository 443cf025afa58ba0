"""The server as an operator meets it: a real process, its log, its limits and its faults."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from evenhand.domain.errors import EvenhandError
from evenhand.store.workspace import Workspace
from evenhand.web.request_limits import Allowances
from evenhand.web.serving import serve
from evenhand.web.site import Site
from evenhand.workflows.project.settings import Settings
from tests.support.accounts import PASSWORD, caller, invited, join, member, server_process
from tests.support.crowd import grade_together
from tests.support.judge_server import KEY
from tests.support.postgres import PASSWORD as DATABASE_PASSWORD
from tests.support.sets import cases
from tests.support.web import serving

PUBLIC = "https://evenhand.example"
UNLISTED_HOST = "127.0.0.2"  # refused as any other is, yet harmless if it were not


@pytest.mark.both_databases
def test_thirty_raters_grading_during_a_run_lose_nothing_and_see_no_error(workspace, database):
    outcome = grade_together(
        workspace,
        database or workspace.name,
        Path("server.log"),
        raters=30,
        grades_each=3,
        run_size=200,
        judge_seconds=0.05,
    )
    assert outcome.statuses == {200: 180}
    assert outcome.stored == outcome.sent
    assert 0 < outcome.judged_meanwhile < 200
    assert outcome.run["counts"] == {"passed": 0, "failed": 200, "error": 0, "skipped": 0}
    assert {json.loads(line)["level"] for line in outcome.log.splitlines()} == {"info"}


def test_sigterm_in_mid_run_stops_cleanly_and_the_log_holds_no_secret(
    workspace, judge_server, wait_until, cli
):
    released = threading.Event()
    judge_server.script = lambda request: ("worth 5" in request.response or released.wait(90)) and 5
    code, keys = invited(workspace, "Ann"), member(workspace, "ci", "maker")
    asked = {"cases": cases([5, 5, 1]), "rubric": "relevance", "mode": "refinement"}
    with server_process(env={"EVENHAND_JUDGE": "openai:m"}) as (process, address):
        with caller(address) as browser, caller(address, keys) as script:
            browser.get("/join", params={"code": code})
            join(browser, code)
            browser.get(f"/join/{code}")
            script.post("/api/v1/runs", json=asked)
            wait_until(lambda: script.get("/api/v1/runs/1").json()["pending"] == 1)
            browser.post("/runs/1/grade/0", data={"grade": 2, "reason": "My own reason."})
        process.terminate()
        assert process.wait(60) == 0
    released.set()
    log = Path("server.log").read_text()
    lines = [json.loads(line) for line in log.splitlines()]
    assert lines[-1]["message"] == "Server stopped"
    assert ("Ann", 200) in {(line.get("user"), line.get("status")) for line in lines}
    assert "/api/v1/runs/{run}" in {line.get("route") for line in lines}
    secrets = [code, PASSWORD, KEY, "Answer 1", "My own", *(key[-40:] for key in keys.values())]
    assert [secret for secret in secrets if secret in log] == []
    assert cli("report", "--json").json["counts"]["passed"] == 2


def test_one_person_alone_loads_none_of_the_server_extra(workspace):
    script = """
import sys, urllib.request
sys.modules.update(dict.fromkeys(["argon2", "authlib", "dbos", "psycopg"]))
import threading, os
from evenhand.web.serving import serve

def look(address):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        print([opener.open(address + path).status for path in ("/", "/health", "/api/v1/me")])
    finally:
        sys.stdout.flush()
        os._exit(0)

serve(port=0, announce=lambda address: threading.Thread(target=look, args=[address]).start())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "[200, 200, 200]", done.stderr


def test_serving_others_needs_both_a_user_and_a_public_url(workspace):
    for exposed in ({"host": UNLISTED_HOST}, {"public_url": PUBLIC}):
        with pytest.raises(EvenhandError, match="evenhand user add"):
            serve(port=0, **exposed)
    invited(workspace, "Ann")
    with pytest.raises(EvenhandError, match="--public-url"):
        serve(UNLISTED_HOST, 0)


def test_the_public_url_gives_the_host_the_cookie_and_the_links(workspace):
    code = invited(workspace, "Root", "admin")
    site = Site(store=workspace, settings=Settings(), public_url=PUBLIC)
    with serving(site) as address, caller(address, {"Origin": PUBLIC}) as client:
        cookie = join(client, code).headers.get_list("Set-Cookie")[-1]
        assert cookie.startswith("__Host-evenhand-session=")
        assert {"Secure", "HttpOnly", "SameSite=lax"} <= set(cookie.split("; "))
        client.headers.update({"Cookie": cookie.partition(";")[0], "Host": "evenhand.example"})
        page = client.post("/users", data={"name": "Bo", "role": "rater"})
        assert f"{PUBLIC}/join?code=" in page.text
        assert client.get("/", headers={"Host": "other.example"}).status_code == 400
        assert client.get("/health", headers={"Host": "other.example"}).status_code == 200


def test_past_the_rate_one_user_is_refused_and_the_others_are_not(workspace):
    site = Site(store=workspace, settings=Settings(), allowances=Allowances(0.001, burst=2))
    ann, bo = member(workspace, "Ann"), member(workspace, "Bo")
    with serving(site) as address, caller(address) as client:
        for keys, status in ((ann, 200), (bo, 200), (None, 401)):
            answers = [client.get("/api/v1/me", headers=keys) for _ in range(3)]
            assert [answer.status_code for answer in answers] == [status, status, 429]
            assert answers[-1].headers["Retry-After"] == "1"


def test_a_strangers_large_body_is_not_read(client, workspace):
    invited(workspace, "Ann")
    assert client.post("/sign-in", data={"name": "x" * 70_000}).status_code == 401


def test_a_database_that_goes_away_is_reported_without_its_address_and_comes_back(postgres):
    with postgres.workspace() as url, Workspace(url) as store:
        keys = member(store, "Ann") | {"Accept": "text/html"}
        with serving(Site(store=store, settings=Settings())) as at, caller(at, keys) as client:
            postgres.stop()
            try:
                down = [client.get(path) for path in ("/health", "/", "/api/v1/me")]
            finally:
                postgres.start()
            assert [answer.status_code for answer in down] == [503] * 3
            hidden = (DATABASE_PASSWORD, str(postgres.port))
            assert not any(secret in answer.text for answer in down for secret in hidden)
            assert client.get("/health").json() == {"status": "ok", "workers": 0}
            assert client.get("/").status_code == 200
