"""Installs the last commit as strangers would, outside the checkout, and uses each install.

    uv run --group test python -m scripts.check_installs [--python PYTHON] [WAY...]

Needs git, uv and Postgres's programs. The first time, it downloads the embedded judge.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.accounts import caller
from tests.support.judge_server import JudgeServer

ROOT = Path(__file__).parents[1]
WAYS = ["pip-wheel", "pip-git", "uv-wheel", "uv-git", "uv-lowest"]
NEEDS_EXTRA = {
    "azure": "align cases.csv --judge azure:m",
    "copilot-studio": "test live-cases.csv --judge openai:m --agent copilot-studio",
    "postgres": "runs --workspace postgresql://{stand_in}/none",
    "server": "user add Ann",
}
_OURS = re.compile("EVENHAND_(?!CACHE)|PYTHON")
TEST_TOOLS = ["httpx", "hypothesis", "openpyxl", "pytest"]
TESTS_OF_EXTRAS = [
    "tests/judges/hosted/test_providers.py",
    "tests/agents/test_copilot_studio.py",
    "tests/workflows/runs/workers/test_worker.py::test_a_rate_limit_holds_across_workers",
    "tests/web/test_provider.py::test_an_id_token_that_is_not_for_this_sign_in_is_refused",
    "tests/web/test_serving.py::test_the_public_url_gives_the_host_the_cookie_and_the_links",
]


class Install:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        self.env = {name: value for name, value in os.environ.items() if not _OURS.match(name)}
        self.env |= {
            "PATH": f"{self.programs}{os.pathsep}{os.environ['PATH']}",
            "VIRTUAL_ENV": str(folder / "venv"),
            "PIP_COMPILE": "false",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }

    def run(self, *command: object, status: int = 0, cwd: Path | None = None, **env: str) -> str:
        print("  ", *command, flush=True)
        own = self.programs / str(command[0])
        done = subprocess.run(
            [own if command[0] in ("evenhand", "pip", "pytest") else command[0], *command[1:]],
            cwd=cwd or self.folder,
            env=self.env | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        if done.returncode != status:
            sys.exit(f"{done.stdout}\nThat gave status {done.returncode}, not {status}.")
        return done.stdout


def check(way: str, python: str, folder: Path) -> None:
    install, clone = Install(folder), folder / "clone"
    tool, _, kind = way.partition("-")
    install.run("git", "clone", ROOT, clone)
    venv = [python, "-m", "venv"] if tool == "pip" else ["uv", "venv", "--python", python]
    install.run(*venv, "venv")
    source = f"git+{clone.as_uri()}" if kind == "git" else str(clone)
    if kind == "wheel":
        install.run("uv", "build", clone, "--out-dir", "dist")
        source = str(next((folder / "dist").glob("*.whl")))
    pip = ["pip"] if tool == "pip" else ["uv", "pip"]
    resolution = {"UV_RESOLUTION": "lowest-direct"} if kind == "lowest" else {}
    install.run(*pip, "install", source, **resolution)

    install.run("evenhand", "init")
    printed = install.run("evenhand", "align", "cases.csv", "--case", "boot-fit")
    expect("Exact" in printed, printed)
    install.run("evenhand", "export", "--to", "results.xlsx")
    look_at_the_web_app(install)
    with JudgeServer() as stand_in:
        for extra, command in NEEDS_EXTRA.items():
            words = command.format(stand_in=stand_in.url.removeprefix("http://")).split()
            told = install.run("evenhand", *words, status=2, **stand_in.env, **pointed_at(stand_in))
            advice = re.search(rf"needs the {extra} extra\..*[Rr]un: (.*)", told)
            expect(advice, told)
            install.run(*shlex.split(advice[1].replace("\\", "/")), cwd=clone, **resolution)
    install.run(*pip, "install", *TEST_TOOLS)
    # Those left out expect the command for a checkout.
    chosen = [*TESTS_OF_EXTRAS, "-k", "not missing_extra"]
    tested = install.run("pytest", "-q", *chosen, cwd=clone, CI="true")
    print("  ", tested.splitlines()[-1])


def pointed_at(stand_in: JudgeServer) -> dict[str, str]:
    return {
        "EVENHAND_AZURE_CREDENTIAL": "cli",
        "COPILOT_STUDIO_URL": stand_in.url,
        "COPILOT_STUDIO_TOKEN": "none",
    }


def look_at_the_web_app(install: Install) -> None:
    command = [install.programs / "evenhand", "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=install.folder, env=install.env, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"http://\S+", told := server.stderr.readline())
            expect(address, told)
            with caller(address[0], {"Accept": "text/html"}) as browser:
                for path in ("/", "/runs/1/grade/0", "/static/evenhand.css"):
                    browser.get(path).raise_for_status()
        finally:
            server.terminate()


def expect(found: object, printed: str) -> None:
    if not found:
        sys.exit(f"{printed}\nThat is not what a user should see.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="*", help=f"Default: {' '.join(WAYS)}", metavar="WAY")
    parser.add_argument("--python", default=sys.executable)
    asked = parser.parse_args()
    if unknown := set(asked.ways) - set(WAYS):
        parser.error(f"there is no way named {unknown.pop()}")
    for way in asked.ways or WAYS:
        print(way, flush=True)
        with tempfile.TemporaryDirectory(prefix="evenhand-install-") as folder:
            check(way, asked.python, Path(folder))
    print("Every install works.")


if __name__ == "__main__":
    main()
