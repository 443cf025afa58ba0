"""Adds what is new to the snapshots, and with --workspace keeps one for this stored format.

    uv run --group test python -m tests.compatibility.record [--workspace]

It never removes a line or replaces a workspace.
"""

import contextlib
import json
import os
import shutil
import sqlite3
import sys
import tempfile
from pathlib import Path

from evenhand.store.schema import REVISION
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.signing_in import Browser, join_with_password
from evenhand.workflows.sets.keeping import add_sample
from tests.compatibility import surface
from tests.compatibility.tour import ask, tour
from tests.support.accounts import PASSWORD, invited
from tests.support.judge_server import JudgeServer

WORKSPACES = Path(__file__).resolve().with_name("workspaces")
READINGS = [
    *(f"report {run}" for run in (1, 2, 3, 4, 5, 9)),
    *("runs", "explain c1 --run 1", "explain talk --run 2", "examples list 1", "proposal list"),
    *("rubric list --archived", "rubric show gear@2", "calibrate show 1", "calibrate reference"),
    *("user list", "user record", "explain t1 --run 5", "failures 6", "trend policy"),
]


def keep_workspace(store):
    add_sample(workspace=store)
    join_with_password(store, invited(store, "Dee"), PASSWORD, Browser("127.0.0.1", "A test"))
    folder = WORKSPACES / REVISION
    folder.mkdir(parents=True)
    lines = (f"{json.dumps(command)}: {json.dumps(ask(command))}" for command in READINGS)
    (folder / "readings.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    with contextlib.closing(sqlite3.connect(".evenhand/evenhand.db")) as db:
        db.execute("VACUUM INTO ?", [str(folder / "evenhand.db")])
    for file in ("exported.yaml", "results.csv", "cases.csv", sorted(Path("check").iterdir())[1]):
        shutil.copy(file, folder)


def main():
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        JudgeServer() as judge,
    ):
        os.environ |= judge.env | {"EVENHAND_WORKSPACE": ".evenhand", "LOGNAME": "lead"}
        printed = tour(judge)
        with Workspace(".evenhand") as store:
            for name, lines in {
                "python": surface.python_api(),
                "commands": surface.command_line(),
                "routes": surface.routes(store),
                "json": surface.json_keys(printed),
            }.items():
                text = "\n".join(sorted(lines | surface.recorded(name)))
                (surface.SNAPSHOTS / f"{name}.txt").write_text(f"{text}\n", "utf-8")
            if "--workspace" in sys.argv:
                keep_workspace(store)


if __name__ == "__main__":
    main()
