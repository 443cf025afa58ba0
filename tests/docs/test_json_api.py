import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from evenhand.workflows.results.inspection import explain
from tests.support.manual import ROOT, blocks
from tests.support.web import address, client, site  # noqa: F401

PAGE = "docs/json-api.md"


@pytest.mark.skipif(not all(map(shutil.which, ("bash", "curl", "jq"))), reason="No curl or jq")
def test_its_script_gates_a_release_and_posts_grades(address, workspace):  # noqa: F811
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "EVENHAND_PUBLIC_URL": address, "no_proxy": "*"}
    script = "".join(blocks(PAGE, "sh"))
    done = subprocess.run(["bash", "-ec", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    (detail,) = explain("c1", workspace=workspace).details
    assert {(one.rater, one.grade) for one in detail.ratings} == {("ci", 4), ("Bo", 5)}


def test_it_names_every_key_that_a_request_may_have(client):  # noqa: F811
    described = client.get("/api/v1/openapi.json").json()
    routes = [route for path in described["paths"].values() for route in path.values()]
    keys = {one["name"] for route in routes for one in route.get("parameters", ())}
    for name in re.findall(r"schemas/(\w+)", str([route.get("requestBody") for route in routes])):
        keys |= described["components"]["schemas"][name]["properties"].keys()
    assert "max_cost" in keys
    assert keys - set(re.findall(r'[`"{](\w+)', (ROOT / PAGE).read_text("utf-8"))) == set()


def test_it_lists_every_route(client):  # noqa: F811
    listed = re.findall(r"^\| `([A-Z]+) (\S+)`", (ROOT / PAGE).read_text("utf-8"), re.MULTILINE)
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    assert {(method.lower(), f"/api/v1{path}") for method, path in listed} == {
        (method, path) for path in paths for method in paths[path]
    }
