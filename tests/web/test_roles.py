"""Walks every route, so that a new one cannot be left open, unrecorded, or telling a rater."""

import io
import pkgutil
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from importlib import import_module
from typing import NamedTuple

import pytest
from fastapi.routing import iter_route_contexts

from evenhand.domain.roles import Role
from evenhand.store.workspace import Workspace
from evenhand.web import api, pages
from evenhand.web.app import create_app
from evenhand.web.request_limits import Allowances
from evenhand.web.site import Site
from evenhand.web.visit import Requires
from evenhand.workflows.accounts.change_record import read_record
from evenhand.workflows.project.settings import Settings
from evenhand.workflows.raters.round_setup import start_round
from evenhand.workflows.sets.keeping import add_sample
from evenhand.workflows.trust.spot_checks import spot_check
from tests.support.accounts import caller, member
from tests.support.grading import mark_example, save_grade
from tests.support.pages import unstamped
from tests.support.sets import cases, write_csv
from tests.support.team import JUDGE_SAYS, by_case, grade_round, hold_round, judged_run
from tests.support.web import serving

OPEN_TO_ALL = {
    "/health",
    "/join",
    "/sign-in",
    "/sign-in/provider",
    "/sign-in/callback",
    "/api/v1/openapi.json",
}
SECRETS = [JUDGE_SAYS.replace("'", "&#39;"), JUDGE_SAYS, "So says Ann", "So says Bo"]
HTML = {"Accept": "text/html"}


class Route(NamedTuple):
    method: str
    path: str
    roles: list

    def url(self, number=1):
        return re.sub(r"\{[^}]*\}", str(number), self.path)


def site_on(store):
    settings = Settings(judge="recorded")
    return Site(store=store, settings=settings, allowances=Allowances(burst=10**6))


def declared(dependant):
    own = [dependant.call.role] if isinstance(dependant.call, Requires) else []
    return own + [role for inner in dependant.dependencies for role in declared(inner)]


def routes_of(app):
    found = [one for one in iter_route_contexts(app.routes) if one.path != "/static"]
    return [
        Route(method, one.path, declared(one.dependant) if hasattr(one, "dependant") else [])
        for one in found
        for method in sorted(one.methods or ["GET"])
    ]


@pytest.fixture
def site(workspace):
    return site_on(workspace)


@pytest.fixture
def routes(site):
    return routes_of(create_app(site))


@pytest.fixture
def graded(cli, workspace):
    """The judge, Ann and Bo have graded: in a run, a closed round and an open one with Cy."""
    judged_run(cli, [1, 2, 3, 4, 5] * 2)
    for position in range(10):
        save_grade(1, position, position % 5 + 1, rater="Ann", reason="So says Ann.")
    mark_example(1, 3, "good")  # a mark shows once one has graded, which Cy does not here
    start_round(["Ann", "Bo"], cases=["c1", "c2", "c3"])
    hold_round(Ann=by_case, Bo=lambda item: 5)
    start_round(["Ann", "Bo", "Cy"], cases=["c2", "c3", "c4", "c5"])
    grade_round(Ann=by_case, Bo=lambda item: 5)
    spot_check(1, size=10)
    add_sample()


def test_the_walk_finds_every_route_of_every_module(routes):
    written = {
        (method, route.path)
        for package in (pages, api)
        for module in pkgutil.iter_modules(package.__path__)
        for route in import_module(f"{package.__name__}.{module.name}").router.routes
        for method in route.methods
    }
    assert len(written) > 100
    assert written == {(route.method, route.path) for route in routes}


def test_every_route_says_who_may_use_it(routes):
    assert [route for route in routes if len(route.roles) != 1] == []
    assert {route.path for route in routes if route.roles == [None]} == OPEN_TO_ALL
    assert all(route.roles == [Role.ADMIN] for route in routes if route.path.startswith("/users"))


def test_a_route_that_says_nothing_would_be_found(site):
    app = create_app(site)
    app.get("/forgotten")(lambda: None)
    assert Route("GET", "/forgotten", []) in routes_of(app)


@pytest.mark.parametrize("role", [None, *Role])
def test_each_role_gets_what_it_may_and_no_more(address, workspace, routes, graded, role):
    member(workspace, "Root", "admin")
    wrong = []
    with caller(address, member(workspace, "Cy", role) if role else None) as client:
        for route in sorted(routes, key=lambda route: route.method != "GET"):
            (needed,) = route.roles
            before = read_record(1, workspace=workspace)
            answer = client.request(route.method, route.url())
            if needed is not None and not (role and role.includes(needed)):
                right = answer.status_code == (403 if role else 401)
            else:
                is_off = (route.method, route.path) == ("POST", "/name")
                right = answer.status_code < 500 and is_off == (answer.status_code in (401, 403))
            if not right:
                wrong.append((route, answer.status_code))
            now = read_record(1, workspace=workspace)
            if role and route.method not in ("GET", "HEAD") and now == before:
                wrong.append((route, "not recorded"))
    assert wrong == []


def test_a_rater_gets_no_more_of_a_testing_run_than_its_sample(address, workspace, cli):
    write_csv("cases.csv", [row | {"ai_grade": 4} for row in cases([4] * 12)])
    assert cli("test", "cases.csv", "--rubric", "relevance", "--judge", "recorded").code == 0
    spot_check(1, size=10)
    keys = member(workspace, "Cy")
    with caller(address, keys | HTML) as client:
        for path in ("runs/1/queue", "runs/1/grade/0", "api/v1/runs/1/queue"):
            assert client.get(f"/{path}").status_code == 403
        assert client.post("/runs/1/grade/0", data={"grade": 3}).status_code == 403
        assert client.put("/api/v1/runs/1/queue/0", json={"grade": 3}).status_code == 403
        opened = [client.get(f"/runs/1/spot-check/{n}").status_code for n in range(12)]
    assert sorted(opened) == [200] * 10 + [404] * 2


def contents(answer):
    if not answer.content.startswith(b"PK"):
        return f"{answer.status_code} {answer.headers.get('location')} {answer.text}"
    with zipfile.ZipFile(io.BytesIO(answer.content)) as book:
        parts = [name for name in book.namelist() if not name.startswith("docProps")]
        return "".join(book.read(name).decode() for name in parts)


def all_that_is_shown(store, keys, routes):
    """Every answer: before grading, to each way of grading, and after."""
    reads = [url for r in routes if r.method == "GET" for n in (1, 2) for url in [r.url(n)]] + [
        "/raters/rounds/2/grade/1",
        "/runs/1/grade/2",
        "/runs/1/grade/3",
        "/runs/1/spot-check/2",
    ]
    reads = [url for url in dict.fromkeys(reads) if url != "/account"]  # it lists times of use
    writes = [r for r in routes if r.method in ("POST", "PUT") and "{position}" in r.path]
    with serving(site_on(store)) as address, caller(address, keys | HTML) as client:
        shown = {f"first {url}": contents(client.get(url)) for url in reads}
        for route in writes:
            body = {"json" if route.method == "PUT" else "data": {"grade": 3}}
            for url in (route.url(1), route.url(2)):
                shown[f"{route.method} {url}"] = contents(client.request(route.method, url, **body))
        shown |= {f"then {url}": contents(client.get(url)) for url in reads}
    return {what: unstamped(text).replace(address, "") for what, text in shown.items()}


def with_other_grades(workspace, folder):
    """A copy in which every grade, verdict and mark is another."""
    with closing(sqlite3.connect(workspace.backend.folder / "evenhand.db")) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    shutil.copytree(workspace.backend.folder, folder)
    with closing(sqlite3.connect(folder / "evenhand.db")) as db, db:
        for table in ("results", "ratings", "human_grades", "round_grades"):
            assert db.execute(f"UPDATE {table} SET grade = grade % 5 + 1").rowcount
        db.execute("UPDATE results SET raw_grade = grade")
        db.execute("UPDATE results SET outcome = iif(outcome = 'passed', 'failed', 'passed')")
        db.execute("UPDATE human_grades SET disputed = NOT disputed")
        db.execute("UPDATE marks SET label = 'bad'")
    return Workspace(folder)


@pytest.mark.parametrize("role", ["rater", "maker"])
def test_nothing_shown_to_a_rater_depends_on_anothers_grade(
    workspace, routes, graded, tmp_path, role
):
    """A maker is told, which shows that the test can tell."""
    keys = member(workspace, "Cy", role)
    if role == "maker":
        routes = [route for route in routes if route.path.startswith("/api/")]
    with with_other_grades(workspace, tmp_path / "other") as other:
        otherwise = all_that_is_shown(other, keys, routes)
    shown = all_that_is_shown(workspace, keys, routes)
    telling = [what for what, text in shown.items() if any(one in text for one in SECRETS)]
    differing = [what for what in shown if shown[what] != otherwise[what]]
    if role == "maker":
        assert "first /api/v1/runs/1/results" in set(telling) & set(differing)
        return
    assert (telling, differing) == ([], [])
    for reached in ("runs/1/grade/1", "raters/rounds/2/workbook", "api/v1/runs/1/queue"):
        assert "Answer 2." in shown[f"then /{reached}"]
