"""The CPU time of each page in a large run, just after a new grade and then again.

    uv run --group test python -m benchmarks.pages [--cases 20000]

Every case has a recorded judge's grade and the grades of four raters. A new grade empties the
server's memo, so the first figure is the most that a page costs.
"""

import argparse
import csv
import gc
import random
import time
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from starlette.testclient import TestClient

import evenhand
from evenhand.store.workspace import Workspace
from evenhand.web.app import create_app
from evenhand.web.site import Site
from evenhand.workflows.project.settings import Settings

RATERS = ("Bo", "Cy", "Di", "Ed")
MOST_SECONDS = 1
PAGES = {
    "The next case to grade": "/runs/1/grade/50",
    "Own grades": "/runs/1/queue",
    "Home": "/",
    "Runs": "/runs",
    "Overview": "/runs/1",
    "Full view": "/runs/1/full",
    "One case": "/runs/1/cases/50",
    "Slices": "/runs/1/slices?column=topic",
    "Trust": "/runs/1/trust",
    "Worth a look": "/runs/1/trust/looks",
    "Refine": "/runs/1/refine",
    "History": "/rubric/history?name=relevance",
    "Raters": "/raters",
    "Raters' agreement": "/raters/agreement",
    "Raters' drift": "/raters/drift",
}


def write_files(size: int) -> None:
    draw = random.Random(0)

    def near(grade: int, gaps: list[int]) -> int:
        return min(5, max(1, grade + draw.choice(gaps)))

    with (
        Path("cases.csv").open("w", newline="") as one,
        Path("grades.csv").open("w", newline="") as other,
    ):
        cases, grades = csv.writer(one), csv.writer(other)
        cases.writerow(["id", "utterance", "response", "ai_grade", "ai_rationale", "topic"])
        grades.writerow(["case", "rater", "grade"])
        for n in range(size):
            worth, response = draw.randint(1, 5), f"Answer {n}. " + "Take boots and a map. " * 20
            judged = near(worth, [-1, 0, 0, 1, 1, 2])
            cases.writerow([n, f"Question {n}?", response, judged, "Sound. " * 20, f"t{n % 9}"])
            grades.writerows([n, rater, near(worth, [-1, 0, 0, 0, 1])] for rater in RATERS)


def cpu_of(client: TestClient, path: str, form: dict[str, int] | None = None) -> float:
    started = time.process_time()
    answer = client.post(path, data=form) if form else client.get(path)
    if answer.status_code >= 400:
        raise SystemExit(f"{path} did not give its page: {answer.status_code}")
    return time.process_time() - started


def measure(store: Workspace, times: int, pages: dict[str, str] = PAGES) -> None:
    app = create_app(Site(store=store, settings=Settings(rater="Ann")))
    client = TestClient(app, "http://localhost", headers={"Accept": "text/html"})
    client.post("/runs/1/reveal")
    client.follow_redirects, saves = False, []
    print("| Page | After a new grade, s | Again, s |\n|---|--:|--:|")
    for name, path in pages.items():
        firsts = []
        for _ in range(times):
            saves.append(cpu_of(client, f"/runs/1/grade/{100 + len(saves)}", {"grade": 3}))
            firsts.append(cpu_of(client, path))
        missed = " (missed)" * (median(firsts) > MOST_SECONDS)
        print(f"| {name} | {median(firsts):.2f}{missed} | {cpu_of(client, path):.2f} |", flush=True)
    print(f"| Saving a grade | {median(saves):.2f} | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--times", type=int, default=3)
    options = parser.parse_args()
    gc.set_threshold(20_000)  # as the command does
    with TemporaryDirectory() as folder, chdir(folder):
        write_files(options.cases)
        evenhand.align("cases.csv", "relevance", judge="recorded", ratings="grades.csv")
        with Workspace(".evenhand") as store:
            measure(store, options.times)


if __name__ == "__main__":
    main()
