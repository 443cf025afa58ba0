import json
import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import inspect
from typer.testing import CliRunner

from evenhand.cli.app import app
from evenhand.store.backends import backend_for
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.settings import load_settings
from tests.support.judge_server import judge_server  # noqa: F401
from tests.support.postgres import postgres  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

_SETTINGS = ("EVENHAND_", "OPENAI_", "AZURE_", "ANTHROPIC_", "DIRECTLINE_", "COPILOT_STUDIO_")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test sees the developer's keys, settings or workspace."""
    for name in list(os.environ):
        if name.startswith(_SETTINGS) and name != "EVENHAND_CACHE":
            monkeypatch.delenv(name)
    for name in ("FORCE_COLOR", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.chdir(tmp_path)


def pytest_configure():
    # Tests start many processes. Each would compile every library anew, and take twice as long.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # A shell's background job ignores Ctrl-C, and so would the processes that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_generate_tests(metafunc):
    """The store's and the workflows' tests run on both databases, as do those marked so."""
    test = metafunc.definition
    folder = test.path.relative_to(Path(__file__).parent).parts[0]
    stores = {"workspace", "cli", "judge_server"} & set(metafunc.fixturenames)
    if test.get_closest_marker("postgres_only"):
        metafunc.parametrize("database", ["postgres"], indirect=True)
    elif test.get_closest_marker("sqlite_only"):
        return
    elif test.get_closest_marker("both_databases") or (stores and folder in ("store", "workflows")):
        metafunc.parametrize("database", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(autouse=True)
def database(request, own_folder, monkeypatch):
    """The URL of this test's own Postgres workspace, which is then the default; else None."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield None
        return
    with request.getfixturevalue("postgres").workspace() as url:
        monkeypatch.setenv("EVENHAND_WORKSPACE", url)
        yield url


def pytest_sessionfinish(session):
    """In CI nothing is missing, so a skip means that a test did not run when it should have."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI, a skipped test is a failure.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def words(self):
        """Both streams, with line wrapping undone."""
        return " ".join(f"{self.out} {self.err}".split())


@pytest.fixture
def cli():
    def run(*arguments, input=None):
        done = CliRunner().invoke(
            app, list(map(str, arguments)), input, catch_exceptions=False, prog_name="evenhand"
        )
        return Finished(done.exit_code, done.stdout, done.stderr)

    return run


@pytest.fixture
def workspace(tmp_path, database):
    """The workspace that `cli` uses too."""
    with Workspace(database or tmp_path / ".evenhand") as store:
        yield store


@pytest.fixture
def dump():
    """Every row of the workspace that `cli` uses, by table."""

    def dump():
        engine = backend_for(load_settings().workspace).connect()
        with engine.connect() as db:
            rows = {
                name: sorted(db.exec_driver_sql(f'SELECT * FROM "{name}"'), key=repr)
                for name in inspect(db).get_table_names()
            }
        engine.dispose()
        return rows

    return dump


@pytest.fixture
def wait_until():
    def wait_until(condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the condition never came true"
            time.sleep(0.05)

    return wait_until
