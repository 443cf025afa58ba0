"""Many raters grading at once on a real server process, while a run goes on."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from evenhand.workflows.results.inspection import explain
from tests.support.accounts import caller, member, server_process
from tests.support.judge_server import JudgeServer
from tests.support.sets import cases


@dataclass
class Outcome:
    statuses: Counter
    """Of every answer to a rater."""
    save_seconds: list
    seconds: float
    sent: Counter
    stored: Counter
    judged_meanwhile: int
    run: dict
    log: str


def grade_together(workspace, location, log, *, raters, grades_each, run_size, judge_seconds):
    """All grade the same responses of the run. Its last calls are held until they are done."""
    maker = member(workspace, "Maker", "maker")
    team = {f"Rater {n}": member(workspace, f"Rater {n}") for n in range(raters)}
    asked_once, started, done = threading.Event(), threading.Event(), threading.Event()
    together = threading.Barrier(raters)

    def judge(request):
        asked_once.set()
        started.wait(600)
        if request.response.startswith(f"Answer {run_size},"):
            done.wait(600)
        time.sleep(0 if done.is_set() else judge_seconds)
        return 4

    def rate(name):
        with caller(address, team[name]) as client:
            together.wait()
            started.set()
            return [_grade(client, name, position) for position in range(grades_each)]

    with JudgeServer(judge) as service:
        env = service.env | {"EVENHAND_JUDGE": "openai:m", "EVENHAND_WORKSPACE": str(location)}
        with server_process(env=env, log=log) as (_, address), caller(address, maker) as api:
            asked = {"cases": cases([4] * run_size), "rubric": "relevance", "mode": "refinement"}
            api.post("/api/v1/runs", json=asked).raise_for_status()
            assert asked_once.wait(600), "the run never called its judge"
            start = time.perf_counter()
            with ThreadPoolExecutor(raters) as pool:
                steps = [step for own in pool.map(rate, team) for step in own]
            seconds = time.perf_counter() - start
            pending = api.get("/api/v1/runs/1").json()["pending"]
            done.set()
            while (run := api.get("/api/v1/runs/1").json())["running"]:
                time.sleep(0.2)
    stored = Counter(
        (rating.rater, position, rating.grade, rating.reason)
        for position in range(grades_each)
        for rating in explain(f"c{position + 1}", workspace=workspace).details[0].ratings
    )
    return Outcome(
        statuses=Counter(status for statuses, _, _ in steps for status in statuses),
        save_seconds=sorted(took for _, took, _ in steps),
        seconds=seconds,
        sent=Counter(sent for _, _, sent in steps),
        stored=stored,
        judged_meanwhile=run_size - pending,
        run=run,
        log=log.read_text(),
    )


def _grade(client, name, position):
    path = f"/runs/1/grade/{position}"
    sheet = client.get(path, headers={"Accept": "text/html"})
    grade, reason = (int(name.split()[1]) + position) % 5 + 1, f"{name} on {position}"
    start = time.perf_counter()
    saved = client.post(path, data={"grade": grade, "reason": reason})
    took = time.perf_counter() - start
    return (sheet.status_code, saved.status_code), took, (name, position, grade, reason)
