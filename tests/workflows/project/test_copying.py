import time

import pytest

from evenhand.domain.events import Listener
from evenhand.store import workers
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.copying import copy
from evenhand.workflows.runs.workers.handover import workers_alive
from tests.support.postgres import PASSWORD
from tests.support.sets import cases, write_csv, write_rubric

pytestmark = pytest.mark.sqlite_only
ALIGN = ["align", "cases.csv", "--rubric", "gear.yaml", "--judge", "openai:m", "--json"]


@pytest.fixture
def filled(cli, judge_server):
    rows = cases([5, 4, 3], [5, 2, 3])
    rows[0] |= {"response": "nul \0 and \uffff0 and 中文", "human_reason": "Très bien"}
    write_rubric()
    write_csv("cases.csv", rows)
    cli(*ALIGN)
    cli("rerun")
    return cli("report", "--json").json


def test_a_workspace_goes_to_postgres_and_back_whole(filled, cli, postgres, dump, monkeypatch):
    original = dump()
    with postgres.workspace(migrated=False) as url:
        there = cli("copy", "--to", url)
        assert "2 runs, 3 human grades" in there.words
        assert PASSWORD not in there.words
        assert cli("report", "--workspace", url, "--json").json == filled
        assert cli("copy", "--workspace", url, "--to", "backup").code == 0
        assert cli(*ALIGN, "--workspace", url).json["run"] == 3
    monkeypatch.setenv("EVENHAND_WORKSPACE", "backup")
    assert dump() == original


def test_a_slow_copy_outlasts_the_limit_on_idle_transactions_and_takes_no_worker(postgres):
    class Slow(Listener):
        def progress(self, task, done, total):
            time.sleep(2.5 * (done == 1))

    limit = "?options=-c+idle_in_transaction_session_timeout%3D2s"
    with postgres.workspace() as source, postgres.workspace() as target:
        with Workspace(source) as store, store.writing() as db:
            workers.beat(db, "alive")
        copy(target + limit, workspace=source + limit, listener=Slow())
        with Workspace(target) as store:
            assert workers_alive(store) == 0


def test_a_copy_never_overwrites(filled, cli):
    assert cli("copy", "--to", "backup").code == 0
    for target in ("backup", ".evenhand"):
        assert "already holds data" in cli("copy", "--to", target).err


def test_an_unreachable_database_is_explained_without_its_password(cli, postgres):
    for url in (postgres.url("absent"), postgres.url("postgres").replace("0451", "0452")):
        done = cli("runs", "--workspace", url)
        assert done.code == 2
        assert "Check that the server is up" in done.err
        assert "not-for-logs" not in done.err
