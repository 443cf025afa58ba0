"""Going through the web app's pages as a person would, without a browser."""

import html
import re
import time
from pathlib import Path

from evenhand.domain.rubric import Rubric
from evenhand.workflows.rubrics.saving import save_rubric
from tests.support.sets import as_told, write_csv


def words(answer):
    """What a page says, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


def value_of(answer, name):
    return html.unescape(re.search(rf'name="{name}"[^>]*? value="([^"]*)"', answer.text)[1])


def upload(client, rows, name="Trips"):
    content = Path(write_csv("upload.csv", rows)).read_bytes()
    return client.post("/sets", data={"name": name}, files={"file": ("upload.csv", content)})


def start(client, **choices):
    usual = {"set": 1, "mode": "refinement", "rubric": "relevance", "judge": "openai:m"}
    return client.post("/runs/new", data=usual | choices)


def when_over(client, run=1):
    deadline = time.monotonic() + 90
    while "data-live" in (answer := client.get(f"/runs/{run}")).text:
        assert time.monotonic() < deadline, "the run never ended"
        time.sleep(0.05)
    return answer


def explaining(request):
    grade = as_told(request)
    if "rationale" in request.schema["properties"] and "grade" in request.schema["properties"]:
        return {"rationale": "The judge's own thought.", "grade": grade}
    return grade


def finished_run(client, judge_server, workspace, rows, script=explaining, **choices):
    """Run 1, on the rubric "gear". The judge gives what `tests.support.sets.cases` tells it to."""
    judge_server.script = script
    save_rubric(Rubric(name="gear", description="Gives fitting advice."), workspace=workspace)
    upload(client, rows).raise_for_status()
    start(client, **{"rubric": "gear"} | choices).raise_for_status()
    return when_over(client)


def grade(client, position, grade, run=1, **more):
    """As the sheet's script does."""
    return client.post(
        f"/runs/{run}/grade/{position}",
        data={"grade": grade, **more},
        headers={"Accept": "application/json"},
    )


def listed_cases(answer):
    return re.findall(r'href="/runs/\d+/cases/\d+"><b><bdi>(.*?)</bdi>', answer.text)


def revealed(client, address):
    """A page, for someone who says yes to seeing its grades."""
    return client.post("/reveal", data={"next": address})


def unstamped(text):
    """Without the stamp that makes each copy of a form differ."""
    return re.sub(r'name="_page" value="[^"]*"', "", text)
