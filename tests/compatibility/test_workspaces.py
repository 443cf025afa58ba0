"""What each released format stored opens whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from evenhand.store import schema
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.signing_in import Browser, with_password
from tests.compatibility.record import WORKSPACES
from tests.compatibility.tour import ask, filled_in
from tests.support.accounts import PASSWORD
from tests.support.refining import Script

FORMATS = sorted(folder.name for folder in WORKSPACES.iterdir())
EMPTY = {"attempts", "jobs", "paced_calls", "workers", "seals", "validations"}
"""These hold nothing for longer than some minutes, or are filled in format 0001 alone."""
GROWING = {"rubric list --archived.rubrics", "user record.changes"}
"""Releases add built-in rubrics, and commands add to the record."""


@pytest.fixture(params=FORMATS)
def old(request):
    """A copy, as the default workspace, with the files that were exported from it."""
    return Path(shutil.copytree(WORKSPACES / request.param, ".evenhand"))


def lost(then, now, stored, path=""):
    """Where a reading differs. Our own wording may change, but no text that was stored."""
    if isinstance(then, dict) and isinstance(now, dict):
        if then.get("refined_on") and not now["refined_on"]:
            # A validation is now measured without the cases that its rubric learned from.
            fresh = {"cases": then["cases"] - then["refined_on"], "left_out": then["refined_on"]}
            then = {key: then[key] for key in ("rubric", "judge", "model", "measured_on")} | fresh
        for key in then:
            yield from lost(then[key], now.get(key, ...), stored, f"{path}.{key}")
    elif path in GROWING:
        for one in then:
            if all(list(lost(one, other, stored)) for other in now):
                yield path, one, None
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, pair in enumerate(zip(then, now, strict=True)):
            yield from lost(*pair, stored, f"{path}[{place}]")
    elif isinstance(then, str) and isinstance(now, str) and then.encode() not in stored:
        return
    elif now != (pytest.approx(then) if isinstance(then, float) else then):
        yield path, then, now


def test_this_format_has_a_workspace():
    assert schema.REVISION in FORMATS


@pytest.mark.both_databases
def test_it_reads_as_it_did(old, database):
    stored = (old / "evenhand.db").read_bytes()
    if database:
        ask(f"copy --workspace {old} --to {database}")
    readings = json.loads((old / "readings.json").read_text()).items()
    losses = [
        one for command, then in readings for one in lost(then, ask(command), stored, command)
    ]
    assert not losses, losses


def test_every_row_is_kept_and_can_be_decoded(old):
    with closing(sqlite3.connect(old / "evenhand.db")) as db:
        names = [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'")
        ]
        before = {
            name: db.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0] for name in names
        }
    with Workspace(old) as store, store.reading() as db:
        tables = schema.all_tables().tables
        after = {name: len(db.execute(table.select()).all()) for name, table in tables.items()}
    del before["alembic_version"]
    assert {name: after.get(name) for name in before} == before
    assert {name for name, rows in before.items() if not rows} <= EMPTY


def test_grades_still_find_their_responses_and_files_their_versions(old, judge_server):
    judge_server.script = Script()
    ungraded = (old / "cases.csv").read_text("utf-8").replace("human_", "former_")
    Path("cases.csv").write_text(ungraded, "utf-8")
    report = ask(f"align cases.csv --rubric {old}/exported.yaml --judge openai:m")
    assert report["alignment"]["gear"]["cases"] == 60
    assert report["rubrics"]["gear"]["version"] == "gear@2"
    exported = ask(f"align {old}/results.csv --rubric gear@1 --judge recorded")
    assert exported["alignment"]["gear"]["cases"] == 60


def test_a_workbook_sent_out_then_can_come_back_now(old):
    (workbook,) = old.glob("*.xlsx")
    ask(f"calibrate collect {filled_in(workbook)}")
    assert ask("calibrate close")


def test_a_password_still_signs_in(old):
    with Workspace(old) as store:
        assert with_password(store, "Dee", PASSWORD, Browser("127.0.0.1", "A test"))
